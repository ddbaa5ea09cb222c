//! Simple methods to hold an extended RBM's scores against. Each is fitted to the training rows alone.

use super::scores::{Prediction, PredictionScore, argmax, labelled, log_scales, subsample};
use crate::data::RowSet;
use crate::math::summary::{add_scaled, dot, spread, widen};
use crate::model::rbm::extended::{Examples, Extended};
use std::f64::consts::TAU;

/// The autoregression is fitted at once, so its size is limited.
const MAX_REGRESSORS: usize = 400;
const MAX_FITTING: f64 = 4e8;
/// For each row, so that constant and repeated columns have a solution.
const RIDGE: f64 = 1e-6;

/// The visible units' means over at most so many rows: a row for each class.
pub fn class_means(model: &Extended, training: &Examples, limit: usize) -> Vec<f32> {
    let mut sums = vec![(0.0, 0.0); model.classes * model.visible];
    for row in spread(training.count(), limit) {
        let units = model.place(training, &[row as u32]).units;
        if let Some(class) = units[model.visible..model.drawn()].iter().position(|&unit| unit == 1.0) {
            for (&unit, (sum, count)) in units[..model.visible].iter().zip(&mut sums[class * model.visible..])
            {
                if !unit.is_nan() {
                    (*sum, *count) = (*sum + unit, *count + 1.0);
                }
            }
        }
    }
    let mean = |(at, &(sum, count)): (usize, &(f32, f32))| {
        if count > 0.0 { sum / count } else { model.means[at % model.visible] }
    };
    sums.iter().enumerate().map(mean).collect()
}

/// The share of rows that lie nearest to their own class's mean, over their known cells.
pub fn nearest_class_mean(model: &Extended, training: &Examples, scored: &Examples) -> f64 {
    let (means, rows) = (class_means(model, training, usize::MAX), labelled(model, scored));
    let is_right = |units: &Vec<f32>| {
        // A missing cell makes NaN, which `max` passes over.
        let nearness = |mean: &[f32]| {
            -f64::from(mean.iter().zip(units).map(|(a, b)| ((a - b) * (a - b)).max(0.0)).sum::<f32>())
        };
        f64::from(
            units[model.visible + argmax(&means.chunks(model.visible).map(nearness).collect::<Vec<_>>())],
        )
    };
    rows.iter().map(is_right).sum::<f64>() / rows.len() as f64
}

/// For bits, this guesses each column's majority.
pub fn column_mean(model: &Extended, prediction: &Prediction) -> PredictionScore {
    prediction.score(model, &|_, _, column| model.means[column])
}

pub fn last_row(model: &Extended, prediction: &Prediction) -> PredictionScore {
    prediction.score(model, &|_, units, column| units[model.drawn() + column])
}

/// The last row plus a share of its step from the one before. One share, by least squares, serves all columns.
pub fn velocity(model: &Extended, training: &Examples, prediction: &Prediction) -> Option<PredictionScore> {
    if model.past < 2 {
        return None;
    }
    let last = |units: &[f32], column: usize| units[model.drawn() + column];
    let step = |units: &[f32], column: usize| last(units, column) - last(units, model.visible + column);
    let (mut products, mut squares) = (0.0, RIDGE);
    for row in spread(training.count(), 20_000) {
        let units = model.place(training, &[row as u32]).units;
        for column in (0..model.visible).filter(|&column| !units[column].is_nan()) {
            let (before, next) = (f64::from(step(&units, column)), units[column] - last(&units, column));
            products += before * f64::from(next);
            squares += before * before;
        }
    }
    let share = (products / squares) as f32;
    Some(prediction.score(model, &|_, units, column| last(units, column) + share * step(units, column)))
}

/// Least squares from the same past as the model's, on rows with no cell missing.
pub fn autoregression(
    model: &Extended,
    training: &Examples,
    prediction: &Prediction,
) -> Option<PredictionScore> {
    let (size, columns) = (Some(model.context() + 1).filter(|&size| size <= MAX_REGRESSORS)?, model.visible);
    let rows =
        subsample(model, training, (MAX_FITTING / (size * (size + columns)) as f64).min(20_000.0) as usize);
    // Each row of the normal equations, followed by its right-hand sides.
    let mut system = vec![vec![0.0; size + columns]; size];
    for units in rows
        .units
        .chunks_exact(model.width())
        .filter(|units| !units[..columns].iter().any(|unit| unit.is_nan()))
    {
        let both = widen(&[&units[model.drawn()..], &units[..columns]].concat());
        for (index, equation) in system.iter_mut().enumerate() {
            add_scaled(equation, both[index], &both);
            equation[index] += RIDGE;
        }
    }
    // The matrix is positive definite, so elimination needs no search for pivots.
    for pivot in 0..size {
        let own: Vec<f64> = system[pivot].iter().map(|entry| entry / system[pivot][pivot]).collect();
        for equation in &mut system {
            let factor = -equation[pivot];
            add_scaled(equation, factor, &own);
        }
        system[pivot] = own;
    }
    let weights: Vec<Vec<f64>> =
        (0..columns).map(|column| system.iter().map(|row| row[size + column]).collect()).collect();
    Some(
        prediction
            .score(model, &|_, units, column| dot(&weights[column], &widen(&units[model.drawn()..])) as f32),
    )
}

/// The mean log-likelihood when the label and each column are independent, as often on or as spread as in training.
pub fn independent_columns(model: &Extended, data: &Examples) -> f64 {
    let log = |chance: f32| libm::log(f64::from(chance).clamp(0.001, 0.999));
    let logs: Vec<_> = model.means.iter().map(|&mean| (log(1.0 - mean), log(mean))).collect();
    let (mut total, log_scales) = (0.0, log_scales(model));
    for row in 0..data.count() {
        for (unit, &value) in model.place(data, &[row as u32]).units[..model.drawn()].iter().enumerate() {
            total += match unit < model.visible {
                _ if value.is_nan() => 0.0,
                true if model.gaussian => {
                    let (distance, sd) = (f64::from(value - model.means[unit]), f64::from(model.sds[unit]));
                    -0.5 * (distance * distance / (sd * sd) + libm::log(TAU * sd * sd)) - log_scales[unit]
                }
                _ if value == 1.0 => logs[unit].1,
                true => logs[unit].0,
                false => 0.0,
            };
        }
    }
    total / data.count() as f64
}
