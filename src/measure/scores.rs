//! How well an extended RBM does its jobs. Every model and every baseline predicts the same cells.

use crate::data::RowSet;
use crate::math::summary::spread;
use crate::math::{Draws, Meter, Purpose};
use crate::model::Model;
use crate::model::rbm::extended::{Examples, Extended, States, Weights};

/// Larger sets are scored on this many evenly spaced rows.
const MAX_CLASSIFIED: usize = 2000;
const MAX_FORECAST: usize = 300;
/// A smaller set is repeated, with other cells hidden.
const FILLED: usize = 400;
/// The operations that a prediction may take, within these numbers of sweeps.
const EFFORT: f64 = 2e8;
const SWEEPS: (f64, f64) = (12.0, 40.0);

/// Rows to predict: each of `masked` is that of `truth`, with NaN for what is hidden.
pub struct Prediction {
    pub truth: States,
    pub masked: States,
}

pub struct PredictionScore {
    /// The share of bits that are on the right side of a half.
    pub accuracy: f64,
    /// The root mean square. For Gaussian units, it is in each column's standard deviations.
    pub error: f64,
}

/// At most so many examples, evenly spaced.
pub fn subsample(model: &Extended, data: &Examples, limit: usize) -> States {
    model.place(data, &spread(data.count(), limit).map(|row| row as u32).collect::<Vec<_>>())
}

impl Prediction {
    /// With a past, the whole row is hidden. Otherwise a quarter of its columns are, side by side, from a random
    /// one on and round the end. The label is always hidden.
    pub fn new(model: &Extended, data: &Examples) -> Self {
        let (columns, draws) = (model.visible, Draws::new(0, 0, Purpose::Measure));
        let mut truth = subsample(model, data, if model.past > 0 { MAX_FORECAST } else { FILLED });
        if model.past == 0 {
            truth.units = truth.units.repeat(FILLED.div_ceil(model.count(&truth)));
        }
        let (mut masked, hidden) =
            (truth.clone(), if model.past > 0 { columns } else { columns.div_ceil(4) });
        for (row, units) in masked.units.chunks_exact_mut(model.width()).enumerate() {
            let first = draws.at(row).below(columns);
            (first..first + hidden).for_each(|column| units[column % columns] = f32::NAN);
            units[columns..model.drawn()].fill(f32::NAN);
        }
        Self { truth, masked }
    }

    /// `guess` is given a row's index, its units as masked, and a column.
    pub fn score(&self, model: &Extended, guess: &dyn Fn(usize, &[f32], usize) -> f32) -> PredictionScore {
        let (mut count, mut right, mut squares) = (0.0, 0.0, 0.0);
        for (row, masked) in self.masked.units.chunks_exact(model.width()).enumerate() {
            for (column, &truth) in
                self.truth.units[row * model.width()..][..model.visible].iter().enumerate()
            {
                if masked[column].is_nan() && !truth.is_nan() {
                    let guess = guess(row, masked, column);
                    let miss =
                        f64::from((guess - truth) / if model.gaussian { model.sds[column] } else { 1.0 });
                    count += 1.0;
                    right += f64::from(u8::from((guess > 0.5) == (truth > 0.5)));
                    squares += miss * miss;
                }
            }
        }
        PredictionScore { accuracy: right / count, error: (squares / count).sqrt() }
    }

    pub async fn evaluate(
        &self,
        model: &Extended,
        at: &Weights,
        draws: Draws,
        meter: &Meter,
    ) -> PredictionScore {
        let sweeps =
            (EFFORT / model.sweep_cost() / model.count(&self.masked) as f64).clamp(SWEEPS.0, SWEEPS.1);
        let means = model.predict(at, self.masked.clone(), sweeps as usize, draws, meter).await;
        self.score(model, &|row, _, column| means[row * model.drawn() + column])
    }
}

/// The particles whose class is known, of those that are scored.
pub fn labelled(model: &Extended, data: &Examples) -> Vec<Vec<f32>> {
    let states = subsample(model, data, MAX_CLASSIFIED);
    states
        .units
        .chunks_exact(model.width())
        .filter(|units| !units[model.visible].is_nan())
        .map(<[f32]>::to_vec)
        .collect()
}

/// The first of the largest.
pub fn argmax(values: &[f64]) -> usize {
    (0..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

/// The share of rows whose class has the lowest free energy.
pub async fn accuracy(model: &Extended, at: &Weights, data: &Examples, draws: Draws, meter: &Meter) -> f64 {
    let (rows, mut right) = (labelled(model, data), 0.0);
    for (row, units) in rows.iter().enumerate() {
        right +=
            f64::from(units[model.visible + argmax(&model.classify(at, units, draws.at(row), meter).await)]);
    }
    right / rows.len() as f64
}

/// Rough operations for [`log_likelihood`].
pub fn likelihood_cost(model: &Extended, data: &Examples) -> f64 {
    let normalisers = if model.past > 0 { data.count() } else { 1 };
    let missing =
        data.rows.missing_cells() + model.classes * data.labels.iter().filter(|label| label.is_nan()).count();
    normalisers as f64 * model.summing_cost(model.drawn()) + missing as f64 * model.summing_cost(1)
}

/// The mean log-probability of each row's known cells and label, given its past, in the data's own units.
/// Then log Z, which with a past is the last row's.
pub async fn log_likelihood(
    model: &Extended,
    at: &Weights,
    data: &Examples,
    mut log_z: Option<f64>,
    meter: &Meter,
) -> (f64, Option<f64>) {
    let (mut total, log_scales) = (0.0, log_scales(model));
    for row in 0..data.count() {
        let mut units = model.place(data, &[row as u32]).units;
        total += model.log_mass(at, &units, meter).await;
        total -= log_scales
            .iter()
            .zip(&units)
            .filter(|(_, unit)| !unit.is_nan())
            .map(|(log_scale, _)| log_scale)
            .sum::<f64>();
        if model.past > 0 || log_z.is_none() {
            units[..model.drawn()].fill(f32::NAN);
            log_z = Some(model.log_mass(at, &units, meter).await);
        }
        total -= log_z.unwrap_or(0.0);
    }
    (total / data.count() as f64, log_z)
}

/// What standardising adds to each column's log-density.
pub(super) fn log_scales(model: &Extended) -> Vec<f64> {
    model.scale.iter().map(|&scale| libm::log(scale.into())).collect()
}
