//! A continuous model's exact answers: in closed form where there is one, and otherwise by the midpoint rule.
//! The exact rule trains on these sums, so the grids are part of the format.

use super::Exact;
use crate::math::{Bins, Draws};
use crate::model::continuous::{Continuous, Differentiable, Points, Position};
use crate::model::{Diverged, Model};

const NODES_ON_A_LINE: usize = 2000;
const NODES_ON_A_SIDE: usize = 144;
/// More than this share of the mass in the outermost cells means that some has left the grid.
const MAX_AT_THE_EDGE: f64 = 1e-3;
/// Every other node alone gives a far worse answer than all of them, so this is a generous limit on how
/// much its share of the mass may differ from a half.
const MAX_IMBALANCE: f64 = 0.1;

pub struct Quadrature {
    pub nodes: Vec<Position>,
    /// They sum to 1.
    pub masses: Vec<f64>,
    pub log_z: f64,
    /// The distance between neighbouring nodes.
    pub spacing: f64,
    /// The mass neither leaves the grid nor slips between its nodes.
    pub is_sound: bool,
}

impl Continuous {
    pub fn quadrature(&self, theta: &[f64]) -> Quadrature {
        let planar = self.dimensions > 1;
        let bins = Bins::new(
            self.energy_function().window(theta),
            self.states().unwrap_or(if planar { NODES_ON_A_SIDE } else { NODES_ON_A_LINE }),
        );
        let rows: Vec<f64> = if planar { bins.centres().collect() } else { vec![0.0] };
        let nodes: Vec<Position> = rows.iter().flat_map(|&y| bins.centres().map(move |x| [x, y])).collect();
        let mut masses: Vec<f64> = nodes.iter().map(|&x| self.energy_function().energy(theta, x)).collect();
        let least = masses.iter().copied().fold(f64::INFINITY, f64::min);
        masses.iter_mut().for_each(|mass| *mass = libm::exp(least - *mass));
        let total: f64 = masses.iter().sum();
        masses.iter_mut().for_each(|mass| *mass /= total);

        let share = |counts: &dyn Fn(usize, usize) -> bool| -> f64 {
            masses
                .iter()
                .enumerate()
                .filter(|(node, _)| counts(node % bins.count, node / bins.count))
                .map(|(_, mass)| mass)
                .sum()
        };
        let is_edge = |index: usize| index == 0 || index + 1 == bins.count;
        let is_balanced =
            |counts: &dyn Fn(usize, usize) -> bool| (share(counts) - 0.5).abs() <= MAX_IMBALANCE;
        let is_sound = self.states().is_some()
            || share(&|column, row| is_edge(column) || planar && is_edge(row)) <= MAX_AT_THE_EDGE
                && is_balanced(&|column, row| (column + row).is_multiple_of(2))
                && is_balanced(&|column, _| column.is_multiple_of(2))
                && (!planar || is_balanced(&|_, row| row.is_multiple_of(2)));
        let log_z = libm::log(total) - least + self.dimensions as f64 * libm::log(bins.width());
        Quadrature { nodes, masses, log_z, spacing: bins.width(), is_sound }
    }

    /// `None` if the grid cannot hold the mass.
    pub fn log_z(&self, theta: &[f64]) -> Option<f64> {
        let by_quadrature =
            || Some(self.quadrature(theta)).filter(|grid| grid.is_sound).map(|grid| grid.log_z);
        self.energy_function().closed_form(theta).map(|(log_z, _)| log_z).or_else(by_quadrature)
    }

    /// Independent draws: a cell of the grid by its mass, and then a uniform point within it.
    pub fn samples(&self, theta: &[f64], count: usize, draws: Draws) -> Result<Points, Diverged> {
        let mut grid = Some(self.quadrature(theta)).filter(|grid| grid.is_sound).ok_or(Diverged::OffGrid)?;
        (1..grid.masses.len()).for_each(|node| grid.masses[node] += grid.masses[node - 1]);
        let spacing = if self.states().is_some() { 0.0 } else { grid.spacing };
        let sample = |draws: Draws| {
            let node =
                grid.masses.partition_point(|&below| below < draws.uniform()).min(grid.nodes.len() - 1);
            [0, 1].map(|axis| grid.nodes[node][axis] + spacing * (draws.at(axis).uniform() - 0.5))
        };
        Ok(Points::new(self.dimensions, (0..count).map(|index| sample(draws.at(index)))))
    }

    /// The mean of -dE/dθ under weighted points.
    pub fn mean_statistics(
        &self,
        theta: &[f64],
        points: impl IntoIterator<Item = (Position, f64)>,
    ) -> Vec<f64> {
        let mut statistics = vec![0.0; theta.len()];
        points
            .into_iter()
            .for_each(|(x, mass)| self.energy_function().add_statistics(theta, x, mass, &mut statistics));
        statistics
    }
}

impl Exact for Continuous {
    fn exact_cost(&self) -> f64 {
        use crate::model::continuous::EnergyKind::{Gaussian, Mixture};
        let nodes = match (&self.kind, self.dimensions) {
            (Gaussian(_) | Mixture(_), _) => 1,
            (_, 1) => self.states().unwrap_or(NODES_ON_A_LINE),
            _ => NODES_ON_A_SIDE * NODES_ON_A_SIDE,
        };
        nodes as f64 * self.sweep_cost()
    }

    fn expected_statistics(&self, theta: &[f64]) -> Result<Vec<f64>, Diverged> {
        if let Some((_, statistics)) = self.energy_function().closed_form(theta) {
            return Ok(statistics);
        }
        let grid = Some(self.quadrature(theta)).filter(|grid| grid.is_sound).ok_or(Diverged::OffGrid)?;
        Ok(self.mean_statistics(theta, grid.nodes.into_iter().zip(grid.masses)))
    }
}
