//! A continuous model's exact answers: in closed form where there is one, and otherwise by the midpoint rule.
//! The exact rule trains on these sums, so the grids are part of the format.

use super::Exact;
use crate::math::{Bins, Draws};
use crate::model::continuous::{
    Continuous, Differentiable, EnergyKind, Grid, GridUse, Points, Position, position, usual_side,
};
use crate::model::{Diverged, Model};

/// More than this share of the mass in the outermost cells means that some has left the grid.
const MAX_AT_THE_EDGE: f64 = 1e-3;
/// Every other node alone gives a far worse answer than all of them, so this is a generous limit on how
/// much its share of the mass may differ from a half.
const MAX_IMBALANCE: f64 = 0.1;

/// Below this, exp is exactly 0.
const UNDERFLOW: f64 = -746.0;

pub struct Quadrature {
    pub nodes: Points,
    /// They sum to 1.
    pub masses: Vec<f64>,
    pub log_z: f64,
    /// The distance between neighbouring nodes.
    pub spacing: f64,
}

impl Continuous {
    /// On the first of the model's grids that is sound.
    pub fn quadrature(&self, theta: &[f64], grid_use: GridUse) -> Result<Quadrature, Diverged> {
        let mut found = Err(Diverged::OffGrid);
        for grid in self.energy_function().grids(theta, self.dimensions, grid_use) {
            found = found.or_else(|_| self.integrate(theta, grid));
        }
        found
    }

    /// Fails if the mass leaves the grid, or slips between its nodes.
    fn integrate(&self, theta: &[f64], Grid { bins, origin }: Grid) -> Result<Quadrature, Diverged> {
        let (planar, bins) =
            (self.dimensions > 1, Bins { count: self.states().unwrap_or(bins.count), ..bins });
        let rows: Vec<f64> = if planar { bins.centres().collect() } else { vec![0.0] };
        let nodes = rows.iter().flat_map(|&y| bins.centres().map(move |x| [x + origin[0], y + origin[1]]));
        let nodes = Points::new(self.dimensions, nodes);
        let mut masses = self.energy_function().energies(theta, &nodes);
        let least = masses.iter().copied().fold(f64::INFINITY, f64::min);
        masses
            .iter_mut()
            .for_each(|mass| *mass = if least - *mass < UNDERFLOW { 0.0 } else { libm::exp(least - *mass) });
        let total: f64 = masses.iter().sum();
        masses.iter_mut().for_each(|mass| *mass /= total);

        // The mass at the edge, and then in every other node, column and row.
        let (mut edge, mut halves) = (0.0, [0.0; 3]);
        for (row, masses) in masses.chunks(bins.count).enumerate() {
            let is_edge = |index: usize| index == 0 || index + 1 == bins.count;
            for (column, &mass) in masses.iter().enumerate().filter(|(_, mass)| **mass != 0.0) {
                edge += if is_edge(column) || planar && is_edge(row) { mass } else { 0.0 };
                for (half, index) in halves.iter_mut().zip([column + row, column, row]) {
                    *half += if index.is_multiple_of(2) { mass } else { 0.0 };
                }
            }
        }
        let is_balanced =
            halves[..2 + usize::from(planar)].iter().all(|half| (half - 0.5).abs() <= MAX_IMBALANCE);
        match (self.states(), edge <= MAX_AT_THE_EDGE, is_balanced) {
            (None, false, _) => Err(Diverged::OffGrid),
            (None, _, false) => Err(Diverged::TooSharp),
            _ => {
                let log_z = libm::log(total) - least + self.dimensions as f64 * libm::log(bins.width());
                Ok(Quadrature { nodes, masses, log_z, spacing: bins.width() })
            }
        }
    }

    pub fn log_z(&self, theta: &[f64]) -> Result<f64, Diverged> {
        match self.energy_function().closed_form(theta) {
            Some((log_z, _)) => Ok(log_z),
            None => Ok(self.quadrature(theta, GridUse::Measuring)?.log_z),
        }
    }

    /// Independent draws: a cell of the grid by its mass, and then a uniform point within it.
    pub fn samples(&self, theta: &[f64], count: usize, draws: Draws) -> Result<Points, Diverged> {
        let mut grid = self.quadrature(theta, GridUse::Measuring)?;
        (1..grid.masses.len()).for_each(|node| grid.masses[node] += grid.masses[node - 1]);
        let spacing = if self.states().is_some() { 0.0 } else { grid.spacing };
        let sample = |draws: Draws| {
            let node =
                grid.masses.partition_point(|&below| below < draws.uniform()).min(grid.nodes.count() - 1);
            [0, 1].map(|axis| {
                position(grid.nodes.point(node))[axis] + spacing * (draws.at(axis).uniform() - 0.5)
            })
        };
        Ok(Points::new(self.dimensions, (0..count).map(|index| sample(draws.at(index)))))
    }

    /// The mean of -dE/dθ under weighted points.
    pub fn mean_statistics(
        &self,
        theta: &[f64],
        points: impl IntoIterator<Item = (Position, f64)>,
    ) -> Vec<f64> {
        let (points, masses): (Vec<_>, Vec<_>) = points.into_iter().unzip();
        self.weighted_statistics(theta, &Points::new(self.dimensions, points), &masses)
    }

    fn weighted_statistics(&self, theta: &[f64], points: &Points, masses: &[f64]) -> Vec<f64> {
        let mut statistics = vec![0.0; theta.len()];
        self.energy_function().add_batch_statistics(theta, points, masses, &mut statistics);
        statistics
    }
}

impl Exact for Continuous {
    fn exact_cost(&self) -> f64 {
        let side = self.states().unwrap_or(usual_side(self.dimensions));
        let nodes = match (&self.kind, self.dimensions) {
            (EnergyKind::Gaussian(_) | EnergyKind::Mixture(_), _) => 1,
            (_, 1) => side,
            _ => side * side,
        };
        nodes as f64 * self.sweep_cost()
    }

    fn expected_statistics(&self, theta: &[f64]) -> Result<Vec<f64>, Diverged> {
        if let Some((_, statistics)) = self.energy_function().closed_form(theta) {
            return Ok(statistics);
        }
        let grid = self.quadrature(theta, GridUse::Training)?;
        Ok(self.weighted_statistics(theta, &grid.nodes, &grid.masses))
    }
}
