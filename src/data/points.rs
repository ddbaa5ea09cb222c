//! Small sets of points on a line or in a plane. Their noise is the same whatever the experiment's seed.

use super::{Dataset, Density, RealMatrix};
use crate::math::{Draws, Purpose};
use std::f64::consts::{PI, TAU};

const CREDIT: &str = "Generated here (MIT licence).";

/// A curve is blurred by setting this many bumps along it.
const BUMPS_ON_A_CURVE: usize = 200;

fn noise(row: usize) -> Draws {
    Draws::new(0, 0, Purpose::Generate).at(row)
}

/// So many normal points about each centre.
pub fn clusters(centres: &[f64], counts: &[usize], sd: f64) -> Dataset {
    let clusters = centres.iter().map(|&centre| [centre, 0.0]).collect();
    let centres = centres.iter().zip(counts).flat_map(|(&centre, &count)| std::iter::repeat_n(centre, count));
    let values =
        centres.enumerate().map(|(row, centre)| (centre + sd * noise(row).normal()) as f32).collect();
    let mut data = Dataset::new("Clusters", RealMatrix { columns: 1, values }).with_credit(CREDIT);
    data.clusters = clusters;
    data
}

/// Two thin lines that cross at the origin.
pub fn cross(count: usize) -> Dataset {
    let point = |row: usize| {
        let (along, across) = (1.5 * noise(row).at(0).normal(), 0.15 * noise(row).at(1).normal());
        let (sin, cos) = libm::sincos(if row.is_multiple_of(2) { 0.5 } else { 2.0 });
        [(along * cos - across * sin) as f32, (along * sin + across * cos) as f32]
    };
    Dataset::new("A cross", RealMatrix { columns: 2, values: (0..count).flat_map(point).collect() })
        .with_credit(CREDIT)
}

/// So many training points, and as many held out.
fn drawn_from(title: &str, density: Density, count: usize) -> Dataset {
    let rows = |part: usize| {
        let point = |row: usize| density.sample((row as f64 + 0.5) / count as f64, noise(row).at(part));
        RealMatrix { columns: 2, values: (0..count).flat_map(point).map(|x| x as f32).collect() }
    };
    let mut data = Dataset::new(title, rows(0)).with_test(rows(1)).with_credit(CREDIT);
    data.density = Some(density);
    data
}

fn polar(radius: f64, angle: f64) -> [f64; 2] {
    [radius * libm::cos(angle), radius * libm::sin(angle)]
}

/// A cluster for each weight, evenly spaced round a circle, anticlockwise from the right.
pub fn ring(weights: &[f64], radius: f64, sd: f64, count: usize) -> Dataset {
    let centres: Vec<_> =
        (0..weights.len()).map(|index| polar(radius, TAU * index as f64 / weights.len() as f64)).collect();
    let weights = weights.iter().map(|weight| weight / weights.iter().sum::<f64>()).collect();
    let mut data =
        drawn_from("A ring of clusters", Density::Bumps { centres: centres.clone(), weights, sd }, count);
    data.clusters = centres;
    data
}

/// `curve` maps 0 to 1 onto the plane.
fn blurred(title: &str, curve: fn(f64) -> [f64; 2], sd: f64, count: usize) -> Dataset {
    let centres =
        (0..BUMPS_ON_A_CURVE).map(|bump| curve((bump as f64 + 0.5) / BUMPS_ON_A_CURVE as f64)).collect();
    let weights = vec![1.0 / BUMPS_ON_A_CURVE as f64; BUMPS_ON_A_CURVE];
    drawn_from(title, Density::Bumps { centres, weights, sd }, count)
}

/// Two half circles of radius 2, each with one end inside the other.
pub fn moons(sd: f64, count: usize) -> Dataset {
    let curve = |along: f64| {
        let ([x, y], side) = (polar(2.0, TAU * along), if along < 0.5 { 1.0 } else { -1.0 });
        [x - side, y - side / 2.0]
    };
    blurred("Moons", curve, sd, count)
}

/// One and a half turns, out to radius 3. The root spaces the points about evenly along it.
pub fn spiral(sd: f64, count: usize) -> Dataset {
    blurred("A spiral", |along| polar(3.0 * along.sqrt(), 3.0 * PI * along.sqrt()), sd, count)
}

pub fn checkerboard(count: usize) -> Dataset {
    drawn_from("A checkerboard", Density::Checkerboard, count)
}
