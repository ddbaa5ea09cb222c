//! Sums over every state x of one layer of an RBM, with the other layer summed out.
//!
//! A state's weight is exp(aᵀx) Π_j (1 + e_j), with e_j = exp(b_j + W_j·x). The state is cut into a low and
//! a high part, so that e_j is a product of two table entries, and no state needs a logarithm.
//! The exact rule trains on these sums, so their order is part of the format.

use super::ones;
use crate::math::scaled::{Scaled, power_of_two};
use crate::math::summary::{add_scaled, scale};
use crate::math::{sigmoid, softplus};
use bytemuck::{cast_slice, cast_slice_mut};
use wide::f64x8;

const LANES: usize = 8;
/// Keeps the table of low parts in the cache.
const MAX_LOW_UNITS: usize = 6;
/// e to this power is still a finite `f64`.
const SAFE_EXPONENT: f64 = 700.0;

pub struct LayerSum {
    own_bias: Vec<f64>,
    others: usize,
    /// The vectors in a row, which has a lane for each unit of the other layer.
    width: usize,
    low_units: usize,
    /// The other layer's bias, then each unit's weights.
    terms: Vec<f64x8>,
    /// The terms of each low part, combined.
    low_table: Vec<f64x8>,
    /// exp(aᵀx) of each low part.
    low_bias: Vec<Scaled>,
    /// Where a product must end before it could overflow. `None` if the weights are too large for products:
    /// terms are then kept as they are, and otherwise as their exponentials.
    product_ends: Option<Vec<usize>>,
}

/// The states that share a high part.
#[derive(Default)]
pub struct Part {
    /// The terms of the high part, combined.
    row: Vec<f64x8>,
    /// One for each low part.
    pub weights: Vec<Scaled>,
}

/// Means under the model.
pub struct Moments {
    pub own: Vec<f64>,
    pub other: Vec<f64>,
    /// A row for each unit of the enumerated layer.
    pub pairs: Vec<f64>,
}

impl LayerSum {
    pub fn new(own_bias: &[f64], other_bias: &[f64], weight: &dyn Fn(usize, usize) -> f64) -> Self {
        let (units, others) = (own_bias.len(), other_bias.len());
        let width = others.div_ceil(LANES);
        let mut terms = vec![f64x8::ZERO; (units + 1) * width];
        let numbers: &mut [f64] = cast_slice_mut(&mut terms);
        let (bias, rows) = numbers.split_at_mut(width * LANES);
        // A bias of minus infinity makes the padding's factor 1.
        bias.fill(f64::NEG_INFINITY);
        bias[..others].copy_from_slice(other_bias);
        for (unit, row) in rows.chunks_exact_mut(width * LANES).enumerate() {
            row[..others].iter_mut().zip(0..).for_each(|(term, other)| *term = weight(unit, other));
        }
        let product_ends = product_ends(numbers, width * LANES);
        let mut low_table = vec![f64x8::ZERO; width];
        if product_ends.is_some() {
            numbers.iter_mut().for_each(|term| *term = libm::exp(*term));
            low_table.fill(f64x8::ONE);
        }
        let low_units = units.div_ceil(2).min(MAX_LOW_UNITS);
        let low_bias = (0..1 << low_units).map(|low| bias_factor(own_bias, low)).collect();
        let own_bias = own_bias.to_vec();
        let mut sum =
            Self { own_bias, others, width, low_units, terms, low_table: Vec::new(), low_bias, product_ends };
        for unit in 0..low_units {
            let half = low_table.len();
            low_table.extend_from_within(..);
            low_table[half..].chunks_exact_mut(width).for_each(|row| sum.turn_on(unit, row));
        }
        sum.low_table = low_table;
        sum
    }

    pub fn high_parts(&self) -> usize {
        1 << (self.own_bias.len() - self.low_units)
    }

    pub fn cost_of_a_part(&self) -> f64 {
        ((2 * LANES * self.width + 64) << self.low_units) as f64
    }

    pub fn state(&self, high: usize, low: usize) -> usize {
        high << self.low_units | low
    }

    fn turn_on(&self, unit: usize, row: &mut [f64x8]) {
        let pairs = row.iter_mut().zip(&self.terms[(unit + 1) * self.width..]);
        match self.product_ends {
            Some(_) => pairs.for_each(|(value, term)| *value *= *term),
            None => pairs.for_each(|(value, term)| *value += *term),
        }
    }

    #[inline(always)]
    fn low_row(&self, low: usize) -> &[f64x8] {
        &self.low_table[low * self.width..][..self.width]
    }

    /// Weighs each state that has this high part.
    #[inline(never)]
    pub fn weigh(&self, high: usize, Part { row, weights }: &mut Part) {
        row.clear();
        row.extend_from_slice(&self.terms[..self.width]);
        ones(self.state(high, 0)).for_each(|unit| self.turn_on(unit, row));
        let high_bias = bias_factor(&self.own_bias, self.state(high, 0));
        weights.clone_from(&self.low_bias);
        let Some(ends) = &self.product_ends else {
            for (low, weight) in weights.iter_mut().enumerate() {
                let log_product = inputs(row, self.low_row(low)).map(softplus).sum();
                *weight = weight.times(high_bias).times(Scaled::exp(log_product));
            }
            return;
        };
        weights.iter_mut().for_each(|weight| *weight = weight.times(high_bias));
        let mut start = 0;
        for &end in ends {
            multiply(&row[start..end], (&self.low_table[start..], self.width), weights);
            start = end;
        }
    }

    /// The probability that each unit of the other layer is on.
    pub fn conditional(&self, part: &Part, low: usize) -> Vec<f64> {
        let (mut means, mut unused) = (vec![f64x8::ZERO; self.width], vec![f64x8::ZERO; self.width]);
        self.add_conditional(part, low, 1.0, [&mut means, &mut unused]);
        cast_slice(&means)[..self.others].to_vec()
    }

    /// Adds `scale` times those probabilities to two rows.
    #[inline(always)]
    fn add_conditional(&self, part: &Part, low: usize, scale: f64, [first, second]: [&mut [f64x8]; 2]) {
        let (high, low) = (&part.row[..self.width], self.low_row(low));
        let (first, second) = (&mut first[..self.width], &mut second[..self.width]);
        if self.product_ends.is_none() {
            return add_sigmoids([high, low], scale, [first, second]);
        }
        let scale = f64x8::from_array([scale, scale, scale, scale, scale, scale, scale, scale]);
        for index in 0..self.width {
            let odds = high[index] * low[index];
            let share = scale * odds / (f64x8::ONE + odds);
            first[index] += share;
            second[index] += share;
        }
    }

    pub fn moments(&self) -> Moments {
        let (units, lows) = (self.own_bias.len(), self.low_bias.len());
        // Each row of sums holds the other layer's means and then the mass, all times the states' weights.
        let (row, mass) = (self.width + 1, LANES * self.width);
        let (mut by_low, mut by_high) = (vec![f64x8::ZERO; lows * row], vec![f64x8::ZERO; row]);
        let mut by_unit = vec![0.0; units * row * LANES];
        let (mut part, mut largest) = (Part::default(), f64::NEG_INFINITY);
        for high in 0..self.high_parts() {
            self.weigh(high, &mut part);
            let new_largest = Scaled::largest_exponent(&part.weights, largest);
            if new_largest > largest {
                let shrink = power_of_two(largest - new_largest);
                [cast_slice_mut(&mut by_low), &mut by_unit[..]]
                    .into_iter()
                    .for_each(|sums| scale(sums, shrink));
                largest = new_largest;
            }
            self.add_part(&part, largest, &mut by_low, &mut by_high);
            for unit in ones(self.state(high, 0)) {
                add_scaled(&mut by_unit[unit * row * LANES..], 1.0, cast_slice(&by_high));
            }
        }
        let mut overall = vec![0.0; row * LANES];
        for (low, sums) in cast_slice(&by_low).chunks_exact(row * LANES).enumerate() {
            add_scaled(&mut overall, 1.0, sums);
            ones(low).for_each(|unit| add_scaled(&mut by_unit[unit * row * LANES..], 1.0, sums));
        }
        let share = 1.0 / overall[mass];
        [&mut overall, &mut by_unit].into_iter().for_each(|sums| scale(sums, share));
        let rows = by_unit.chunks_exact(row * LANES);
        Moments {
            own: rows.clone().map(|sums| sums[mass]).collect(),
            other: overall[..self.others].to_vec(),
            pairs: rows.map(|sums| &sums[..self.others]).collect::<Vec<_>>().concat(),
        }
    }

    /// Adds each state's row of sums to its row of `by_low`, and makes `by_high` their total.
    #[inline(never)]
    fn add_part(&self, part: &Part, largest: f64, by_low: &mut [f64x8], by_high: &mut [f64x8]) {
        by_high.fill(f64x8::ZERO);
        let mut mass = 0.0;
        for (low, weight) in part.weights.iter().enumerate() {
            let (weight, sums) = (weight.relative_to(largest), &mut by_low[low * (self.width + 1)..]);
            self.add_conditional(part, low, weight, [sums, by_high]);
            sums[self.width].as_mut_array()[0] += weight;
            mass += weight;
        }
        by_high[self.width].as_mut_array()[0] = mass;
    }
}

fn bias_factor(bias: &[f64], state: usize) -> Scaled {
    Scaled::exp(ones(state).map(|unit| bias[unit]).sum())
}

/// Multiplies each weight by Π (1 + high × low), with the next of the low rows, which are `stride` apart.
#[inline(never)]
fn multiply(high: &[f64x8], (low_rows, stride): (&[f64x8], usize), weights: &mut [Scaled]) {
    for (row, weight) in weights.iter_mut().enumerate() {
        let (low, mut lanes) = (&low_rows[row * stride..][..high.len()], f64x8::ONE);
        for index in 0..high.len() {
            lanes *= f64x8::ONE + high[index] * low[index];
        }
        let [a, b, c, d]: [wide::f64x2; 4] = bytemuck::cast(lanes);
        let [even, odd] = (a * b * (c * d)).to_array();
        *weight = weight.grown(even * odd);
    }
}

fn inputs<'a>(high: &'a [f64x8], low: &'a [f64x8]) -> impl Iterator<Item = f64> + 'a {
    cast_slice::<_, f64>(high).iter().zip(cast_slice::<_, f64>(low)).map(|(high, low)| high + low)
}

#[cold]
fn add_sigmoids([high, low]: [&[f64x8]; 2], scale: f64, rows: [&mut [f64x8]; 2]) {
    let means: Vec<f64> = inputs(high, low).map(sigmoid).collect();
    rows.into_iter().for_each(|row| add_scaled(cast_slice_mut(row), scale, &means));
}

/// `terms` has rows of `width` numbers. The ends count vectors.
fn product_ends(terms: &[f64], width: usize) -> Option<Vec<usize>> {
    let (mut ends, mut exponent) = (Vec::new(), 0.0);
    for vector in 0..width / LANES {
        let mut growth = 0.0;
        for other in vector * LANES..(vector + 1) * LANES {
            let (mut lowest, mut highest) = (0.0, 0.0);
            for &weight in terms[other..].iter().step_by(width).skip(1) {
                lowest += f64::min(weight, 0.0);
                highest += f64::max(weight, 0.0);
            }
            let bias = terms[other];
            if bias.is_finite() && bias.abs() + highest - lowest > SAFE_EXPONENT {
                return None;
            }
            // log(1 + e^x) is at highest max(x, 0) + log 2.
            growth += (bias + highest).max(0.0) + std::f64::consts::LN_2;
        }
        if growth > SAFE_EXPONENT {
            return None;
        }
        if exponent + growth > SAFE_EXPONENT {
            ends.push(vector);
            exponent = 0.0;
        }
        exponent += growth;
    }
    ends.push(width / LANES);
    Some(ends)
}
