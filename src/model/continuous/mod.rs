//! Models of one or two real numbers, small enough to plot and to integrate on a grid.

mod energy;
mod exponential;
mod gaussian;
mod mixture;
mod neural;
mod points;
mod product;

pub use energy::{Energy, Grid, GridUse, usual_side};
pub use exponential::{Exponential, Feature};
pub use gaussian::Gaussian;
pub use mixture::Mixture;
pub use neural::{Layer, Neural};
pub use points::{Differentiable, Points, Position, position, positions};
pub use product::Product;

use super::{Diverged, Model, NOISE_SPREAD};
use crate::data::RealMatrix;
use crate::math::{Draws, normal};

#[derive(Clone, Debug)]
pub enum EnergyKind {
    Gaussian(Gaussian),
    Exponential(Exponential),
    Mixture(Mixture),
    Product(Product),
    Neural(Neural),
}

#[derive(Clone, Debug)]
pub struct Continuous {
    pub kind: EnergyKind,
    pub dimensions: usize,
    /// The data's mean and standard deviation, to place the first parameters.
    pub data_scale: (Position, f64),
    /// Each column's own standard deviation, for noise.
    pub column_sds: Position,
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
            EnergyKind::Neural(energy) => energy,
        }
    }

    pub fn gaussian(&self) -> Option<&Gaussian> {
        if let EnergyKind::Gaussian(gaussian) = &self.kind { Some(gaussian) } else { None }
    }

    pub fn loaded(&self, theta: &[f32]) -> Result<Loaded, Diverged> {
        let mut at = Loaded::default();
        self.load(theta, &mut at).map(|()| at)
    }

    /// Normal, with each column's mean and `spread` times its standard deviation.
    pub fn noise_point(&self, spread: f64, draws: Draws) -> Position {
        [0, 1].map(|axis| self.data_scale.0[axis] + spread * self.column_sds[axis] * draws.at(axis).normal())
    }

    /// The logarithm of that noise's density.
    pub fn log_noise_density(&self, spread: f64, x: Position) -> f64 {
        let along = |axis: usize| {
            normal::log_density(x[axis] - self.data_scale.0[axis], spread * self.column_sds[axis])
        };
        (0..self.dimensions).map(along).sum()
    }

    pub fn energy_at(&self, at: &Loaded, x: Position) -> f64 {
        self.energy_function().energy(&at.theta, x)
    }
}

impl Differentiable for Continuous {
    fn energies(&self, at: &Loaded, points: &Points) -> Vec<f64> {
        self.energy_function().energies(&at.theta, points)
    }

    fn gradients(&self, at: &Loaded, points: &Points) -> Points {
        self.energy_function().gradients(&at.theta, points)
    }

    /// A network works in single precision, so its noise can too, at a third of the cost.
    fn noise(&self, like: &Points, draws: impl Fn(usize) -> Draws) -> Points {
        let EnergyKind::Neural(_) = self.kind else { return like.normal_like(draws) };
        let mut noise = like.clone();
        for (index, point) in noise.iter_mut().enumerate() {
            let [first, second] = draws(index).normal_pair();
            (point[point.len() - 1], point[0]) = (second.into(), first.into());
        }
        noise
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

    fn weight_count(&self) -> usize {
        self.energy_function().weight_count()
    }

    fn sweep_cost(&self) -> f64 {
        self.energy_function().cost()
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

    fn restart(&self, particles: &mut Points, indices: &[usize], draws: Draws) {
        for &index in indices {
            let x = match self.states() {
                Some(states) => [draws.at(index).below(states) as f64 - (states - 1) as f64 / 2.0, 0.0],
                None => self.noise_point(NOISE_SPREAD, draws.at(index)),
            };
            particles.point_mut(index).copy_from_slice(&x[..self.dimensions]);
        }
    }

    /// A formula's chains may go anywhere: its runs end when a parameter overflows, as released links do.
    fn check_particles(&self, particles: &Points) -> Result<(), Diverged> {
        match &self.kind {
            EnergyKind::Neural(neural) if !particles.positions().all(|x| neural.is_within_reach(x)) => {
                Err(Diverged::ChainsBlewUp)
            }
            _ => Ok(()),
        }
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
        self.energy_function().add_batch_statistics(
            &at.theta,
            particles,
            &vec![scale.into(); particles.count()],
            &mut sums,
        );
        into.iter_mut().zip(sums).for_each(|(total, sum)| *total += sum as f32);
    }

    fn exchange(&self, a: &mut Points, b: &mut Points, indices: &[usize]) {
        indices.iter().for_each(|&index| a.point_mut(index).swap_with_slice(b.point_mut(index)));
    }
}
