//! What score matching needs: the gradient with respect to θ of the network's gradient and Laplacian in its inputs.
//!
//! Each unit's gradient J and Laplacian L go up with its value. With a, A and Λ their weighted sums, and s SiLU,
//! J = s′(a)·A and L = s′(a)·Λ + s″(a)·‖A‖². The adjoints of those two lines then come back down.

use super::network::{Layer, Network, Sums, Units, units};
use crate::math::Block;
use crate::math::dense::silu_curvature;

pub struct Curvature {
    /// SiLU's second and third derivatives.
    second: Units,
    third: Units,
    /// A for each input, and then Λ.
    sums: Vec<Units>,
    /// J for each input, and then L.
    outputs: Vec<Units>,
    /// The adjoints of the same, and last of the values.
    adjoints: Vec<Units>,
}

impl Curvature {
    pub fn new(layers: &[Layer]) -> Self {
        let (blank, inputs) = (units(layers), layers[0].inputs);
        let mut outputs = vec![blank.clone(); inputs + 1];
        (0..inputs).for_each(|axis| outputs[axis][0][axis] = Block::splat(1.0));
        Self {
            second: blank.clone(),
            third: blank.clone(),
            sums: vec![blank.clone(); inputs + 1],
            outputs,
            adjoints: vec![blank; inputs + 2],
        }
    }

    /// `scales` weigh the output's derivative along each input, and then its Laplacian.
    pub fn add_gradient(
        &mut self,
        network: &mut Network,
        inputs: &[Block],
        scales: &[Block],
        into: &mut Sums,
    ) {
        network.forward(inputs, |level, sums| {
            silu_curvature(sums, &mut self.second[level], &mut self.third[level])
        });
        let (last, axes) = (network.layers.len(), inputs.len());
        (1..last).for_each(|level| self.rise(network, level));

        for (adjoint, &scale) in self.adjoints.iter_mut().zip(scales.iter().chain([&Block::default()])) {
            adjoint[last][0] = scale;
        }
        for (index, layer) in network.layers.iter().enumerate().rev() {
            for (adjoint, below) in self.adjoints.iter().zip(self.outputs.iter().chain([&network.values])) {
                into.add_weights(layer, &adjoint[index + 1], &below[index]);
            }
            into.add_bias(layer, &self.adjoints[axes + 1][index + 1]);
            if index > 0 {
                self.adjoints.iter_mut().for_each(|adjoint| network.down(index, adjoint));
                self.fall(network, index);
            }
        }
    }

    /// ‖A‖² of one unit.
    #[inline(always)]
    fn squares(&self, level: usize, unit: usize) -> Block {
        let mut squares = Block::default();
        for sums in &self.sums[..self.sums.len() - 1] {
            squares = squares + sums[level][unit] * sums[level][unit];
        }
        squares
    }

    fn rise(&mut self, network: &Network, level: usize) {
        for (outputs, sums) in self.outputs.iter_mut().zip(&mut self.sums) {
            network.up(level - 1, false, outputs);
            sums[level].copy_from_slice(&outputs[level]);
            for (output, &first) in outputs[level].iter_mut().zip(&network.derivatives[level]) {
                *output = *output * first;
            }
        }
        let axes = self.outputs.len() - 1;
        for unit in 0..self.second[level].len() {
            let bend = self.second[level][unit] * self.squares(level, unit);
            self.outputs[axes][level][unit] = self.outputs[axes][level][unit] + bend;
        }
    }

    /// Turns the adjoints of a layer's outputs into those of its weighted sums.
    fn fall(&mut self, network: &Network, level: usize) {
        let axes = self.outputs.len() - 1;
        for (unit, &first) in network.derivatives[level].iter().enumerate() {
            let (second, of_laplacian) = (self.second[level][unit], self.adjoints[axes][level][unit]);
            let mut through_first = self.sums[axes][level][unit] * of_laplacian;
            let through_second = self.squares(level, unit) * of_laplacian;
            for axis in 0..axes {
                let (sum, adjoint) = (self.sums[axis][level][unit], &mut self.adjoints[axis][level][unit]);
                through_first = through_first + sum * *adjoint;
                *adjoint = first * *adjoint + (second + second) * sum * of_laplacian;
            }
            self.adjoints[axes][level][unit] = first * of_laplacian;
            let of_value = &mut self.adjoints[axes + 1][level][unit];
            *of_value = first * *of_value + second * through_first + self.third[level][unit] * through_second;
        }
    }
}
