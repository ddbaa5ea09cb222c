//! Baselines from one Gaussian with a full covariance: its likelihood, and its linear prediction of hidden cells.

use super::scores::{Prediction, PredictionScore, log_scales, subsample};
use crate::data::RowSet;
use crate::math::summary::add_scaled;
use crate::model::rbm::extended::{Examples, Extended};
use nalgebra::{DMatrix, DVector};
use std::f64::consts::TAU;

/// It is fitted at once, and each prediction solves its own system, so its size is limited.
const MAX_COLUMNS: usize = 128;
const MAX_ROWS: usize = 10_000;
/// As a share of each column's variance, so that repeated columns have a solution.
const RIDGE: f64 = 1e-6;

pub struct FullGaussian<'a> {
    model: &'a Extended,
    covariance: DMatrix<f64>,
}

/// Each visible unit minus its mean, and 0 where it is missing.
fn deviations(model: &Extended, units: &[f32]) -> Vec<f64> {
    let deviation = |(unit, mean): (&f32, &f32)| if unit.is_nan() { 0.0 } else { f64::from(unit - mean) };
    units[..model.visible].iter().zip(&model.means).map(deviation).collect()
}

impl<'a> FullGaussian<'a> {
    /// `None` if the columns are too many, or the rows too few to determine it.
    pub fn fit(model: &'a Extended, training: &Examples) -> Option<Self> {
        let size = Some(model.visible).filter(|&size| size <= MAX_COLUMNS && size < training.count())?;
        let (rows, mut sums) = (subsample(model, training, MAX_ROWS).units, vec![0.0; size * size]);
        let share = model.width() as f64 / rows.len() as f64;
        for units in rows.chunks_exact(model.width()) {
            let row = deviations(model, units);
            for (sums, deviation) in sums.chunks_exact_mut(size).zip(&row) {
                add_scaled(sums, share * deviation, &row);
            }
        }
        for (variance, &sd) in sums.iter_mut().step_by(size + 1).zip(&model.sds) {
            // A constant column has the variance that the model gives it.
            *variance = variance.max(f64::from(sd) * f64::from(sd)) * (1.0 + RIDGE);
        }
        Some(Self { model, covariance: DMatrix::from_vec(size, size, sums) })
    }

    /// The mean of every visible unit, given those that are known.
    fn conditional_means(&self, units: &[f32]) -> Option<Vec<f32>> {
        let (size, row) = (self.model.visible, deviations(self.model, units));
        let known: Vec<usize> = (0..size).filter(|&column| !units[column].is_nan()).collect();
        let among = DMatrix::from_fn(known.len(), known.len(), |a, b| self.covariance[(known[a], known[b])]);
        let weights = among.cholesky()?.solve(&DVector::from_fn(known.len(), |at, _| row[known[at]]));
        let mean = |column: usize| {
            let terms =
                known.iter().zip(&weights).map(|(&other, weight)| self.covariance[(column, other)] * weight);
            self.model.means[column] + terms.sum::<f64>() as f32
        };
        Some((0..size).map(mean).collect())
    }

    /// For bits, the predictions are kept between 0 and 1.
    pub fn fill(&self, prediction: &Prediction) -> Option<PredictionScore> {
        let rows = prediction.masked.units.chunks_exact(self.model.width());
        let guesses: Vec<_> = rows.map(|units| self.conditional_means(units)).collect::<Option<_>>()?;
        Some(prediction.score(self.model, &|row, _, column| match guesses[row][column] {
            guess if self.model.gaussian => guess,
            guess => guess.clamp(0.0, 1.0),
        }))
    }

    /// The mean over rows, in the data's own units. `None` if a cell is missing.
    pub fn log_likelihood(&self, data: &Examples) -> Option<f64> {
        if data.rows.missing_cells() > 0 {
            return None;
        }
        let (model, factor) = (self.model, self.covariance.clone().cholesky()?);
        let rows = subsample(model, data, MAX_ROWS).units;
        let distance = |units: &[f32]| {
            let row = DVector::from_vec(deviations(model, units));
            factor.solve(&row).dot(&row)
        };
        let squares =
            rows.chunks_exact(model.width()).map(distance).sum::<f64>() / (rows.len() / model.width()) as f64;
        let log_root = |column: usize| libm::log(TAU.sqrt() * factor.l_dirty()[(column, column)]);
        Some(
            -0.5 * squares
                - (0..model.visible).map(log_root).sum::<f64>()
                - log_scales(model).iter().sum::<f64>(),
        )
    }
}
