//! Models of one or two real numbers, small enough to plot and to integrate on a grid.

mod energy;
mod exponential;
mod gaussian;
mod mixture;
mod points;
mod product;

pub use energy::Energy;
pub use exponential::{Exponential, Feature};
pub use gaussian::Gaussian;
pub use mixture::Mixture;
pub use points::{Differentiable, Points, Position, position, positions};
pub use product::Product;

use super::{Diverged, Model};
use crate::data::RealMatrix;
use crate::math::Draws;

#[derive(Clone, Debug)]
pub enum EnergyKind {
    Gaussian(Gaussian),
    Exponential(Exponential),
    Mixture(Mixture),
    Product(Product),
}

#[derive(Clone, Debug)]
pub struct Continuous {
    pub kind: EnergyKind,
    pub dimensions: usize,
    /// The data's mean and standard deviation, to place the first parameters.
    pub data_scale: (Position, f64),
}

/// θ, ready for evaluating the energy.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    pub theta: Vec<f64>,
    /// A Gaussian's mean and standard deviation.
    pub normal: (f64, f64),
}

impl Continuous {
    pub fn energy_function(&self) -> &dyn Energy {
        match &self.kind {
            EnergyKind::Gaussian(energy) => energy,
            EnergyKind::Exponential(energy) => energy,
            EnergyKind::Mixture(energy) => energy,
            EnergyKind::Product(energy) => energy,
        }
    }

    pub fn gaussian(&self) -> Option<&Gaussian> {
        if let EnergyKind::Gaussian(gaussian) = &self.kind { Some(gaussian) } else { None }
    }

    pub fn loaded(&self, theta: &[f32]) -> Result<Loaded, Diverged> {
        let mut at = Loaded::default();
        self.load(theta, &mut at).map(|()| at)
    }

    pub fn energy_at(&self, at: &Loaded, x: Position) -> f64 {
        self.energy_function().energy(&at.theta, x)
    }
}

impl Differentiable for Continuous {
    fn energies(&self, at: &Loaded, points: &Points) -> Vec<f64> {
        points.positions().map(|x| self.energy_at(at, x)).collect()
    }

    fn gradients(&self, at: &Loaded, points: &Points) -> Points {
        Points::new(
            self.dimensions,
            points.positions().map(|x| self.energy_function().gradient(&at.theta, x)),
        )
    }

    fn states(&self) -> Option<usize> {
        if let EnergyKind::Exponential(family) = &self.kind { family.states } else { None }
    }
}

impl Model for Continuous {
    type Rows = RealMatrix;
    type Weights = Loaded;
    type Particles = Points;

    fn units(&self) -> usize {
        self.dimensions
    }

    fn parameter_count(&self) -> usize {
        self.energy_function().parameter_count()
    }

    /// None is a bias, so weight decay acts on all.
    fn weight_count(&self) -> usize {
        self.parameter_count()
    }

    fn sweep_cost(&self) -> f64 {
        (100 + 50 * self.parameter_count()) as f64
    }

    fn load(&self, theta: &[f32], into: &mut Loaded) -> Result<(), Diverged> {
        into.theta.clear();
        into.theta.extend(theta.iter().map(|&value| f64::from(value)));
        into.normal = self.gaussian().map(|gaussian| gaussian.moments(&into.theta)).unwrap_or_default();
        self.energy_function().check(&into.theta)
    }

    fn clamp(&self, _: &Loaded, data: &RealMatrix, rows: &[u32], _: Draws, into: &mut Points) {
        into.dimensions = self.dimensions;
        into.coordinates.clear();
        into.coordinates.extend(rows.iter().flat_map(|&row| data.row(row as usize)).map(|&x| f64::from(x)));
    }

    fn count(&self, particles: &Points) -> usize {
        particles.count()
    }

    fn visible(&self, particles: &Points, index: usize) -> Vec<f32> {
        particles.point(index).iter().map(|&x| x as f32).collect()
    }

    fn energy(&self, at: &Loaded, particles: &mut Points, into: &mut [f64]) {
        into.copy_from_slice(&self.energies(at, particles));
    }

    fn add_statistics(&self, at: &Loaded, particles: &mut Points, scale: f32, into: &mut [f32]) {
        let mut sums = vec![0.0; into.len()];
        for x in particles.positions() {
            self.energy_function().add_statistics(&at.theta, x, scale.into(), &mut sums);
        }
        into.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum as f32);
    }

    fn exchange(&self, a: &mut Points, b: &mut Points, indices: &[usize]) {
        indices.iter().for_each(|&index| a.point_mut(index).swap_with_slice(b.point_mut(index)));
    }
}
