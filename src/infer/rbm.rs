//! An RBM's exact answers, by a sum over its smaller layer.

use super::layer_sum::{LayerSum, Part};
use super::{Enumerate, Exact};
use crate::math::scaled::Scaled;
use crate::math::{BitMatrix, Draws, Meter, log_sum_exp};
use crate::model::rbm::{Parts, Rbm};
use crate::model::{Diverged, Model};

impl Rbm {
    fn lists_hidden(&self) -> bool {
        self.hidden <= self.visible
    }

    fn layer_sum(&self, theta: &[f64]) -> LayerSum {
        let Parts { weights, hidden_bias, visible_bias } = self.parts(theta);
        if self.lists_hidden() {
            LayerSum::new(hidden_bias, visible_bias, &|hidden, visible| {
                weights[visible * self.hidden + hidden]
            })
        } else {
            LayerSum::new(visible_bias, hidden_bias, &|visible, hidden| {
                weights[visible * self.hidden + hidden]
            })
        }
    }
}

async fn log_totals(sum: &LayerSum, meter: &Meter) -> Vec<f64> {
    let (mut totals, mut part) = (Vec::with_capacity(sum.high_parts()), Part::default());
    for high in 0..sum.high_parts() {
        sum.weigh(high, &mut part);
        totals.push(Scaled::sum(&part.weights).ln());
        meter.spend(sum.cost_of_a_part()).await;
    }
    totals
}

impl Exact for Rbm {
    fn exact_cost(&self) -> f64 {
        // A state of a narrow layer costs mostly overhead.
        libm::exp2(self.enumerated_units() as f64) * (4 * self.visible.max(self.hidden).max(64) + 64) as f64
    }

    fn expected_statistics(&self, theta: &[f64]) -> Result<Vec<f64>, Diverged> {
        let moments = self.layer_sum(theta).moments();
        if !self.lists_hidden() {
            return Ok([moments.pairs, moments.other, moments.own].concat());
        }
        let pair = |index: usize| moments.pairs[index % self.hidden * self.visible + index / self.hidden];
        Ok([(0..self.weight_count()).map(pair).collect(), moments.own, moments.other].concat())
    }
}

impl Enumerate for Rbm {
    const MAX_ENUMERATED: usize = 25;

    fn enumerated_units(&self) -> usize {
        self.visible.min(self.hidden)
    }

    async fn log_z(&self, theta: &[f64], meter: &Meter) -> f64 {
        log_sum_exp(&log_totals(&self.layer_sum(theta), meter).await)
    }

    async fn log_weights(&self, theta: &[f64], rows: &BitMatrix, meter: &Meter) -> Vec<f64> {
        let mut log_weights = Vec::with_capacity(rows.rows());
        for row in 0..rows.rows() {
            log_weights.push(self.log_unnormalised(theta, rows, row));
            meter.spend(self.sweep_cost()).await;
        }
        log_weights
    }

    async fn samples(&self, theta: &[f64], count: usize, draws: Draws, meter: &Meter) -> BitMatrix {
        let sum = self.layer_sum(theta);
        let totals = log_totals(&sum, meter).await;
        let (mut samples, mut part) = (Vec::with_capacity(count), Part::default());
        for draws in (0..count).map(|sample| draws.at(sample)) {
            let high = draws.at(0).choose(&totals);
            sum.weigh(high, &mut part);
            let low = draws.at(1).choose(&part.weights.iter().map(|weight| weight.ln()).collect::<Vec<_>>());
            samples.push(if self.lists_hidden() {
                let means = sum.conditional(&part, low).into_iter().enumerate();
                means.map(|(unit, mean)| draws.at(2).at(unit).uniform() < mean).collect::<Vec<_>>()
            } else {
                (0..self.visible).map(|unit| sum.state(high, low) >> unit & 1 == 1).collect()
            });
            meter.spend(sum.cost_of_a_part() + 50.0 * totals.len() as f64).await;
        }
        BitMatrix::from_fn(count, self.visible, |sample, unit| samples[sample][unit])
    }
}
