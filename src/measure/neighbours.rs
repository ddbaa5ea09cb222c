//! Baselines that look up the training rows nearest to a row, over its known cells.

use super::scores::{Prediction, PredictionScore, labelled, subsample};
use crate::data::{RowSet, Rows};
use crate::math::BitMatrix;
use crate::math::summary::spread;
use crate::model::rbm::extended::{Examples, Extended};

/// The search is made at once, so it compares at most this many cells, or words of 64 bits.
const MAX_COMPARISONS: usize = 300_000_000;
/// A hidden cell is guessed from this many rows.
const VOTERS: usize = 10;

/// As many training examples as can be searched, evenly spaced.
struct Search<'a> {
    model: &'a Extended,
    training: &'a Examples,
    examples: Vec<u32>,
    rows: Searched,
}

enum Searched {
    Bits(BitMatrix),
    /// A particle for each example.
    Units(Vec<f32>),
}

impl<'a> Search<'a> {
    fn new(model: &'a Extended, training: &'a Examples, queries: usize) -> Self {
        let width = if training.rows.binary().is_some() { model.visible.div_ceil(64) } else { model.width() };
        let limit = (MAX_COMPARISONS / (width * queries.max(VOTERS * VOTERS))).max(1);
        let examples: Vec<u32> = spread(training.count(), limit).map(|example| example as u32).collect();
        let rows = match &training.rows {
            Rows::Binary(all) => {
                let chosen: Vec<u32> =
                    examples.iter().map(|&example| training.usable[example as usize]).collect();
                let mut bits = BitMatrix::default();
                bits.gather(all, &chosen);
                Searched::Bits(bits)
            }
            Rows::Real(_) => Searched::Units(subsample(model, training, limit).units),
        };
        Self { model, training, examples, rows }
    }

    /// The squared distance to each example. A cell that an example lacks counts as its column's mean.
    fn distances(&self, units: &[f32]) -> Vec<f32> {
        let cells = &units[..self.model.visible];
        match &self.rows {
            Searched::Bits(bits) => {
                // The cells that are on, and then those that are known.
                let query = BitMatrix::from_fn(2, cells.len(), |row, column| match row {
                    0 => cells[column] == 1.0,
                    _ => !cells[column].is_nan(),
                });
                let distance = |row: usize| {
                    let words = bits.row(row).iter().zip(query.row(0)).zip(query.row(1));
                    words.map(|((other, on), known)| ((other ^ on) & known).count_ones()).sum::<u32>() as f32
                };
                (0..bits.rows()).map(distance).collect()
            }
            Searched::Units(all) => {
                let distance = |others: &[f32]| {
                    let square = |((cell, other), mean): ((&f32, &f32), &f32)| {
                        let gap = cell - if other.is_nan() { mean } else { other };
                        if gap.is_nan() { 0.0 } else { gap * gap }
                    };
                    cells.iter().zip(others).zip(&self.model.means).map(square).sum()
                };
                all.chunks_exact(self.model.width()).map(distance).collect()
            }
        }
    }

    /// The particles of the nearest examples that `accepts`. Of two as near, the earlier is taken.
    fn nearest(&self, units: &[f32], count: usize, accepts: impl Fn(u32) -> bool) -> Vec<f32> {
        let mut best: Vec<(f32, u32)> = Vec::new();
        for (distance, &example) in self.distances(units).into_iter().zip(&self.examples) {
            if (best.len() < count || distance < best[count - 1].0) && accepts(example) {
                best.insert(best.partition_point(|other| other.0 <= distance), (distance, example));
                best.truncate(count);
            }
        }
        let examples: Vec<u32> = best.into_iter().map(|(_, example)| example).collect();
        self.model.place(self.training, &examples).units
    }
}

/// The share of rows that have the class of their nearest labelled training row.
pub fn accuracy(model: &Extended, training: &Examples, scored: &Examples) -> f64 {
    let rows = labelled(model, scored);
    let (search, label) = (Search::new(model, training, rows.len()), model.visible..model.drawn());
    let has_label = |example: u32| !training.labels[training.usable[example as usize] as usize].is_nan();
    let is_right = |units: &&Vec<f32>| {
        search.nearest(units, 1, has_label).get(label.clone()) == units.get(label.clone())
    };
    rows.iter().filter(is_right).count() as f64 / rows.len() as f64
}

/// Guesses each hidden cell as its mean in the ten nearest training rows.
pub fn fill(model: &Extended, training: &Examples, prediction: &Prediction) -> PredictionScore {
    let rows = prediction.masked.units.chunks_exact(model.width());
    let search = Search::new(model, training, rows.len());
    let guess = |units: &[f32]| {
        let voters = search.nearest(units, VOTERS, |_| true);
        let mean = |column: usize| {
            let cells = voters[column..].iter().step_by(model.width());
            let count = cells.len() as f32;
            cells.map(|&cell| if cell.is_nan() { model.means[column] } else { cell }).sum::<f32>() / count
        };
        (0..model.visible).map(mean).collect()
    };
    let guesses: Vec<Vec<f32>> = rows.map(guess).collect();
    prediction.score(model, &|row, _, column| guesses[row][column])
}
