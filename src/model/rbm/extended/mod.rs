//! The RBM with what applications need: Gaussian visible units, a label group, missing cells and a past.
//!
//! With y the one-of-n label and u the rows before this one, the visible biases are b̂ = b + Au, and
//! E = V(v) - dᵀy - hᵀ(Wv + Uy + Bu + c). V(v) is -b̂ᵀv for bits and ½‖v - b̂‖² for Gaussian units.
//!
//! A particle is one row of numbers, [v, y, u, 1], so that a single product gives the hidden units' inputs.

mod examples;
mod product;
mod sweep;

pub use examples::Examples;

use crate::data::Rows;
use crate::math::{Draws, Packed};
use crate::model::{Diverged, Model, NOISE_SPREAD};
use product::{Strided, Target};
use std::ops::Range;

/// With Gaussian units, products of larger parameters could overflow, and machines treat NaN differently.
const LARGEST_GAUSSIAN: f32 = 1e9;

#[derive(Clone, Debug)]
pub struct Extended {
    pub visible: usize,
    pub hidden: usize,
    /// 0 without a label group.
    pub classes: usize,
    /// The earlier rows that a row is conditioned on.
    pub past: usize,
    pub gaussian: bool,
    /// The sweeps that draw the data term's missing cells.
    pub fill_sweeps: usize,
    /// A visible unit is (cell - centre) / scale.
    pub centre: Vec<f32>,
    pub scale: Vec<f32>,
    /// The mean in the training data of each visible unit, and then of each label unit.
    pub means: Vec<f32>,
    /// Each visible unit's standard deviation there; 1 for a constant column.
    pub sds: Vec<f32>,
}

#[derive(Clone, Debug, Default)]
pub struct Weights {
    /// A row for each number in a particle, and a column for each hidden unit.
    pub up: Packed,
    /// The transpose of W and U.
    down: Packed,
    /// A, with a row for each number in the past.
    ahead: Packed,
    /// b, then d.
    biases: Vec<f32>,
}

#[derive(Clone, Debug, Default, serde::Serialize, serde::Deserialize)]
pub struct States {
    /// A row for each particle.
    pub units: Vec<f32>,
    /// As last sampled.
    pub hidden: Vec<f32>,
}

impl Extended {
    /// The units that a sweep draws, apart from the hidden ones.
    pub fn drawn(&self) -> usize {
        self.visible + self.classes
    }

    /// The numbers in the past, the latest row first.
    pub fn context(&self) -> usize {
        self.past * self.visible
    }

    /// The numbers in a particle.
    pub fn width(&self) -> usize {
        self.drawn() + self.context() + 1
    }

    /// A particle on each chosen example, with NaN for what is missing.
    pub fn place(&self, data: &Examples, examples: &[u32]) -> States {
        let mut units = vec![0.0; examples.len() * self.width()];
        for (particle, &example) in units.chunks_exact_mut(self.width()).zip(examples) {
            let row = data.usable[example as usize] as usize;
            self.read(&data.rows, row, particle);
            match data.labels.get(row) {
                Some(label) if label.is_nan() => particle[self.visible..self.drawn()].fill(f32::NAN),
                Some(&label) => particle[self.visible + label as usize] = 1.0,
                None => {}
            }
            for back in 0..self.past {
                self.read(&data.rows, row - 1 - back, &mut particle[self.drawn() + back * self.visible..]);
            }
            particle[self.width() - 1] = 1.0;
        }
        States { units, hidden: Vec::new() }
    }

    /// `into` starts at zero.
    fn read(&self, rows: &Rows, row: usize, into: &mut [f32]) {
        match rows {
            Rows::Binary(bits) => bits.ones(row).for_each(|column| into[column] = 1.0),
            Rows::Real(real) => {
                for (column, &cell) in real.row(row).iter().enumerate() {
                    let distance = f64::from(cell) - f64::from(self.centre[column]);
                    into[column] = (distance / f64::from(self.scale[column])) as f32;
                }
            }
        }
    }

    /// The visible units at the start of `units`, in the data's own units.
    pub fn cells(&self, units: &[f32]) -> Vec<f32> {
        (0..self.visible).map(|column| self.centre[column] + self.scale[column] * units[column]).collect()
    }

    /// These units of every particle.
    fn columns<'a>(&self, states: &'a States, units: Range<usize>) -> Strided<'a> {
        let values = &states.units[units.start..];
        Strided { values, rows: self.count(states), columns: units.len(), stride: self.width() }
    }

    fn pasts<'a>(&self, states: &'a States) -> Strided<'a> {
        self.columns(states, self.drawn()..self.drawn() + self.context())
    }

    /// Wv + Uy + Bu + c, a row for each particle.
    pub fn hidden_inputs(&self, at: &Weights, states: &States) -> Vec<f32> {
        let mut inputs = vec![0.0; self.count(states) * self.hidden];
        self.columns(states, 0..self.width()).multiply(&at.up, Target::whole(&mut inputs, self.hidden));
        inputs
    }

    /// b̂ and d, a row for each particle.
    pub fn biases(&self, at: &Weights, states: &States) -> Vec<f32> {
        let mut biases = at.biases.repeat(self.count(states));
        if self.past > 0 {
            let into = Target { values: &mut biases, width: self.visible, stride: self.drawn() };
            self.pasts(states).multiply(&at.ahead, into);
        }
        biases
    }

    /// Minus the energy that one visible or label unit has by itself.
    pub fn own_term(&self, unit: usize, value: f32, bias: f32) -> f64 {
        let (value, bias) = (f64::from(value), f64::from(bias));
        if self.gaussian && unit < self.visible {
            -0.5 * (value - bias) * (value - bias)
        } else {
            bias * value
        }
    }
}

impl Model for Extended {
    type Rows = Examples;
    type Weights = Weights;
    type Particles = States;

    fn units(&self) -> usize {
        self.width() + self.hidden
    }

    fn parameter_count(&self) -> usize {
        self.weight_count() + self.hidden + self.drawn()
    }

    fn weight_count(&self) -> usize {
        self.context() * self.visible + (self.width() - 1) * self.hidden
    }

    fn sweep_cost(&self) -> f64 {
        let draw = if self.gaussian { 200.0 } else { 20.0 };
        2.0 * self.weight_count() as f64 + draw * self.drawn() as f64 + 20.0 * self.hidden as f64
    }

    fn load(&self, theta: &[f32], into: &mut Weights) -> Result<(), Diverged> {
        let (ahead, rest) = theta.split_at(self.context() * self.visible);
        let (up, biases) = rest.split_at(self.width() * self.hidden);
        if self.past > 0 {
            into.ahead.pack(ahead, self.visible);
        }
        into.up.pack_with_transpose(up, self.hidden, &mut into.down);
        into.biases = biases.to_vec();
        let overflows = self.gaussian && theta.iter().any(|value| value.abs() > LARGEST_GAUSSIAN);
        if overflows { Err(Diverged::Overflow) } else { Ok(()) }
    }

    /// Missing cells are latent, so they are drawn with the known ones held.
    fn clamp(&self, at: &Weights, data: &Examples, rows: &[u32], draws: Draws, into: &mut States) {
        *into = self.place(data, rows);
        if into.units.iter().any(|unit| unit.is_nan()) {
            let given = self.guess(into);
            for sweep in 0..self.fill_sweeps {
                self.sweep_missing(at, &given, into, draws.at(sweep));
            }
        }
    }

    /// A particle keeps its past.
    fn restart(&self, states: &mut States, indices: &[usize], draws: Draws) {
        for &index in indices {
            let (units, draws) = (&mut states.units[index * self.width()..][..self.drawn()], draws.at(index));
            let class = self.visible + draws.at(self.visible).below(self.classes);
            for (unit, value) in units.iter_mut().enumerate() {
                *value = match (unit < self.visible, self.gaussian) {
                    (true, true) => {
                        self.means[unit] + self.sds[unit] * (NOISE_SPREAD * draws.at(unit).normal()) as f32
                    }
                    (true, false) => f32::from(draws.at(unit).uniform() < 0.5),
                    (false, _) => f32::from(unit == class),
                };
            }
        }
    }

    fn count(&self, states: &States) -> usize {
        states.units.len() / self.width()
    }

    fn visible(&self, states: &States, index: usize) -> Vec<f32> {
        self.cells(&states.units[index * self.width()..])
    }

    fn energy(&self, at: &Weights, states: &mut States, into: &mut [f64]) {
        let (inputs, biases) = (self.hidden_inputs(at, states), self.biases(at, states));
        for (index, energy) in into.iter_mut().enumerate() {
            let (units, biases) = (&states.units[index * self.width()..], &biases[index * self.drawn()..]);
            *energy =
                -(0..self.drawn()).map(|unit| self.own_term(unit, units[unit], biases[unit])).sum::<f64>();
            let hidden = states.hidden.iter().zip(&inputs).skip(index * self.hidden).take(self.hidden);
            *energy -= hidden.map(|(unit, input)| f64::from(unit * input)).sum::<f64>();
        }
    }

    /// Uses p(h|v) in place of a sampled h, which has the same mean and less noise.
    fn add_statistics(&self, at: &Weights, states: &mut States, scale: f32, into: &mut [f32]) {
        let (width, drawn) = (self.width(), self.drawn());
        let (ahead, rest) = into.split_at_mut(self.context() * self.visible);
        let (up, biases) = rest.split_at_mut(width * self.hidden);
        let mut packed = Packed::default();
        packed.pack(&self.hidden_means(at, states), self.hidden);
        self.columns(states, 0..width).multiply_transposed(&packed, scale, Target::whole(up, self.hidden));

        // -dE/db̂ is v for a bit, and v - b̂ for a Gaussian unit.
        let mut pulls = self.biases(at, states);
        let centred = if self.gaussian { self.visible } else { 0 };
        for (pulls, units) in pulls.chunks_exact_mut(drawn).zip(states.units.chunks_exact(width)) {
            for (unit, ((pull, value), sum)) in pulls.iter_mut().zip(units).zip(&mut *biases).enumerate() {
                *pull = if unit < centred { value - *pull } else { *value };
                *sum += scale * *pull;
            }
        }
        if self.past > 0 {
            packed.pack(&pulls, drawn);
            self.pasts(states).multiply_transposed(&packed, scale, Target::whole(ahead, self.visible));
        }
    }

    /// The hidden units stay behind: the next sweep draws them anew.
    fn exchange(&self, a: &mut States, b: &mut States, indices: &[usize]) {
        for index in indices {
            let row = index * self.width()..(index + 1) * self.width();
            a.units[row.clone()].swap_with_slice(&mut b.units[row]);
        }
    }
}
