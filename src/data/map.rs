//! A two-dimensional map of a data set: its first two principal components.

use super::RowSet;
use crate::math::summary::{add_scaled, dot, norm, spread, widen};
use crate::math::{Draws, Purpose};

/// The map is for the eye, so a few hundred rows and a rough convergence will do.
const MAX_ROWS: usize = 300;
const ITERATIONS: usize = 20;

#[derive(Clone, Debug)]
pub struct Map {
    mean: Vec<f64>,
    axes: [Vec<f64>; 2],
    /// Where the rows that made the map lie on it.
    pub landmarks: Vec<(f64, f64)>,
}

impl Map {
    pub fn of(data: &impl RowSet) -> Self {
        let mut rows: Vec<_> = spread(data.count(), MAX_ROWS).map(|row| widen(&data.values(row))).collect();
        let mut mean = vec![0.0; data.columns()];
        rows.iter().for_each(|row| add_scaled(&mut mean, 1.0 / rows.len() as f64, row));
        rows.iter_mut().for_each(|row| add_scaled(row, -1.0, &mean));
        let first = leading_axis(&rows, &vec![0.0; mean.len()], 0);
        let second = leading_axis(&rows, &first, 1);
        let landmarks = rows.iter().map(|row| (dot(row, &first), dot(row, &second))).collect();
        Self { mean, axes: [first, second], landmarks }
    }

    pub fn place(&self, row: &[f32]) -> (f64, f64) {
        let mut centred = widen(row);
        add_scaled(&mut centred, -1.0, &self.mean);
        (dot(&centred, &self.axes[0]), dot(&centred, &self.axes[1]))
    }
}

/// Power iteration, at right angles to `avoid`. Where the data has no such direction, any will do.
fn leading_axis(rows: &[Vec<f64>], avoid: &[f64], index: usize) -> Vec<f64> {
    let draws = Draws::new(0, 0, Purpose::Measure).at(index);
    let mut next: Vec<f64> = (0..avoid.len()).map(|column| draws.at(column).normal()).collect();
    let mut axis = vec![0.0; avoid.len()];
    for _ in 0..ITERATIONS {
        let overlap = dot(&next, avoid);
        add_scaled(&mut next, -overlap, avoid);
        let length = norm(&next);
        if length.is_nan() || length < 1e-9 {
            break;
        }
        axis = next.iter().map(|component| component / length).collect();
        next.fill(0.0);
        rows.iter().for_each(|row| add_scaled(&mut next, dot(row, &axis), row));
    }
    axis
}
