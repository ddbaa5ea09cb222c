//! Batches of points, and what a sampler may ask about them.

use crate::data::RealMatrix;
use crate::math::Draws;
use crate::model::Model;

/// A point on a line or in a plane. The second coordinate is 0 on a line.
pub type Position = [f64; 2];

pub fn position<T: Copy + Into<f64>>(coordinates: &[T]) -> Position {
    [coordinates[0].into(), coordinates.get(1).map_or(0.0, |&y| y.into())]
}

pub fn positions(data: &RealMatrix) -> impl Iterator<Item = Position> + Clone {
    data.values.chunks_exact(data.columns).map(position)
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct Points {
    pub dimensions: usize,
    /// Point after point.
    pub coordinates: Vec<f64>,
}

impl Points {
    pub fn new(dimensions: usize, positions: impl IntoIterator<Item = Position>) -> Self {
        let mut coordinates = Vec::new();
        for [x, y] in positions {
            coordinates.push(x);
            if dimensions > 1 {
                coordinates.push(y);
            }
        }
        Self { dimensions, coordinates }
    }

    /// A standard normal point for each of these. `draws` gives each point's stream.
    pub fn normal_like(&self, draws: impl Fn(usize) -> Draws) -> Self {
        let mut noise = self.clone();
        for (index, point) in noise.iter_mut().enumerate() {
            let draws = draws(index);
            point.iter_mut().enumerate().for_each(|(axis, x)| *x = draws.at(axis).normal());
        }
        noise
    }

    pub fn count(&self) -> usize {
        self.coordinates.len() / self.dimensions.max(1)
    }

    pub fn point(&self, index: usize) -> &[f64] {
        &self.coordinates[index * self.dimensions..][..self.dimensions]
    }

    pub fn point_mut(&mut self, index: usize) -> &mut [f64] {
        &mut self.coordinates[index * self.dimensions..][..self.dimensions]
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut [f64]> {
        self.coordinates.chunks_exact_mut(self.dimensions.max(1))
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> + Clone {
        self.coordinates.chunks_exact(self.dimensions.max(1)).map(position)
    }

    /// `self + scale * other`.
    #[must_use]
    pub fn plus(&self, scale: f64, other: &Self) -> Self {
        let sums = self.coordinates.iter().zip(&other.coordinates).map(|(x, other)| x + scale * other);
        Self { dimensions: self.dimensions, coordinates: sums.collect() }
    }
}

/// A model of real numbers that evaluates its energy and ∇E on a whole batch at once.
pub trait Differentiable: Model<Particles = Points> {
    fn energies(&self, at: &Self::Weights, points: &Points) -> Vec<f64>;

    /// With respect to the points.
    fn gradients(&self, at: &Self::Weights, points: &Points) -> Points;

    /// Standard normal noise for a sampler's proposals. `draws` gives each point's stream.
    fn noise(&self, like: &Points, draws: impl Fn(usize) -> Draws) -> Points {
        like.normal_like(draws)
    }

    /// How many values x can take, if it is discrete. They are 1 apart and centred on 0.
    fn states(&self) -> Option<usize>;
}
