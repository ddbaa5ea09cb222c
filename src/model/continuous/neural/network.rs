//! A multilayer perceptron with SiLU units and one linear output, evaluated at sixteen points at a time.

use crate::math::Block;
use crate::math::dense::{add_outer, multiply, silu};
use wide::f32x4;

/// Where one layer's parameters lie in θ. All weights come before all biases, since only weights decay.
#[derive(Clone, Copy, Debug)]
pub struct Layer {
    pub inputs: usize,
    pub outputs: usize,
    /// A row for each output.
    pub weights: usize,
    /// The last layer has none.
    pub bias: Option<usize>,
}

impl Layer {
    /// The hidden layers of these widths, and then the output.
    pub fn stack(inputs: usize, widths: &[usize]) -> Vec<Self> {
        let sizes = [&[inputs], widths, &[1]].concat();
        let (mut weights, mut bias) = (0, sizes.windows(2).map(|pair| pair[0] * pair[1]).sum());
        let layer = |(index, pair): (usize, &[usize])| {
            let layer = Self {
                inputs: pair[0],
                outputs: pair[1],
                weights,
                bias: (index < widths.len()).then_some(bias),
            };
            (weights, bias) = (weights + pair[0] * pair[1], bias + pair[1]);
            layer
        };
        sizes.windows(2).enumerate().map(layer).collect()
    }
}

/// A block for each unit of each layer, the inputs first and the output last.
pub type Units = Vec<Vec<Block>>;

/// The network at one θ, with room for one pass.
pub struct Network<'a> {
    pub layers: &'a [Layer],
    theta: Vec<f32>,
    /// Each layer's weights with a row for each input.
    transposed: Vec<f32>,
    pub values: Units,
    /// SiLU's derivative at each hidden unit.
    pub derivatives: Units,
    /// The derivative of the output with respect to each unit's input.
    deltas: Units,
}

impl<'a> Network<'a> {
    pub fn new(layers: &'a [Layer], theta: &[f64]) -> Self {
        let theta: Vec<f32> = theta.iter().map(|&value| value as f32).collect();
        let mut transposed = vec![0.0; theta.len()];
        for &Layer { inputs, outputs, weights, .. } in layers {
            let (from, into) =
                (&theta[weights..][..inputs * outputs], &mut transposed[weights..][..inputs * outputs]);
            for (output, row) in from.chunks_exact(inputs).enumerate() {
                for input in 0..inputs {
                    into[input * outputs + output] = row[input];
                }
            }
        }
        Self {
            layers,
            theta,
            transposed,
            values: units(layers),
            derivatives: units(layers),
            deltas: units(layers),
        }
    }

    /// One layer's weighted sums of `units`, written to the next.
    pub fn up(&self, layer: usize, with_bias: bool, units: &mut Units) {
        let Layer { weights, bias, .. } = self.layers[layer];
        let bias = bias.filter(|_| with_bias).map_or(&[][..], |bias| &self.theta[bias..]);
        let (below, above) = units.split_at_mut(layer + 1);
        multiply(&self.theta[weights..], bias, &below[layer], &mut above[0]);
    }

    /// The transpose of [`up`](Self::up).
    pub fn down(&self, layer: usize, units: &mut Units) {
        let (below, above) = units.split_at_mut(layer + 1);
        multiply(&self.transposed[self.layers[layer].weights..], &[], &above[0], &mut below[layer]);
    }

    /// `before_silu` sees each hidden layer's inputs.
    pub fn forward(&mut self, inputs: &[Block], mut before_silu: impl FnMut(usize, &[Block])) -> Block {
        let (mut values, last) = (std::mem::take(&mut self.values), self.layers.len());
        values[0].copy_from_slice(inputs);
        for level in 1..=last {
            self.up(level - 1, true, &mut values);
            if level < last {
                before_silu(level, &values[level]);
                silu(&mut values[level], &mut self.derivatives[level]);
            }
        }
        self.values = values;
        self.values[last][0]
    }

    /// After a forward pass: `scale` times the output's gradient with respect to the inputs.
    pub fn backward(&mut self, scale: Block) -> &[Block] {
        let mut deltas = std::mem::take(&mut self.deltas);
        deltas[self.layers.len()][0] = scale;
        for layer in (0..self.layers.len()).rev() {
            self.down(layer, &mut deltas);
            if layer > 0 {
                for (delta, &derivative) in deltas[layer].iter_mut().zip(&self.derivatives[layer]) {
                    *delta = *delta * derivative;
                }
            }
        }
        self.deltas = deltas;
        &self.deltas[0]
    }

    /// After a backward pass: adds the gradient with respect to θ.
    pub fn add_gradient(&self, sums: &mut Sums) {
        self.layers.iter().enumerate().for_each(|(index, layer)| {
            sums.add_weights(layer, &self.deltas[index + 1], &self.values[index]);
            sums.add_bias(layer, &self.deltas[index + 1]);
        });
    }
}

pub fn units(layers: &[Layer]) -> Units {
    let widths = [layers[0].inputs].into_iter().chain(layers.iter().map(|layer| layer.outputs));
    widths.map(|width| vec![Block::default(); width]).collect()
}

/// Four running sums for each parameter.
pub struct Sums(Vec<f32x4>);

impl Sums {
    pub fn new(parameters: usize) -> Self {
        Self(vec![f32x4::ZERO; parameters])
    }

    pub fn add_weights(&mut self, layer: &Layer, outputs: &[Block], inputs: &[Block]) {
        add_outer(outputs, inputs, &mut self.0[layer.weights..]);
    }

    pub fn add_bias(&mut self, layer: &Layer, outputs: &[Block]) {
        if let Some(bias) = layer.bias {
            add_outer(&[Block::splat(1.0)], outputs, &mut self.0[bias..]);
        }
    }

    pub fn subtract_from(self, totals: &mut [f64]) {
        for (total, sums) in totals.iter_mut().zip(self.0) {
            let [a, b, c, d] = sums.to_array();
            *total -= (f64::from(a) + f64::from(b)) + (f64::from(c) + f64::from(d));
        }
    }
}
