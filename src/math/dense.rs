//! A dense layer's inner loops. A [`Block`] holds one unit at sixteen points, so no sum runs across lanes, and each
//! kernel gives the bits of its twin in [`super::reference`].

use super::dispatch::return_if_wide;
use super::{Block, kernels, splat};
use wide::f32x4;

/// Fills `into[row]` with `bias[row]`, or 0 if `bias` is empty, plus the inputs times that row of `weights`.
#[inline(never)]
pub fn multiply(weights: &[f32], bias: &[f32], inputs: &[Block], into: &mut [Block]) {
    return_if_wide!(lanes::multiply(weights, bias, inputs, into));
    let start = |row: usize| Block::splat(bias.get(row).copied().unwrap_or(0.0));
    let (width, last) = (inputs.len(), into.len() - 1);
    // Two rows at a time share each load, and their eight sums fit the registers. An odd last row is done twice.
    for upper in (0..into.len()).step_by(2) {
        let lower = last.min(upper + 1);
        let (above, below) = (&weights[upper * width..][..width], &weights[lower * width..][..width]);
        let (mut first, mut second) = (start(upper), start(lower));
        for column in 0..width {
            first = first + inputs[column] * Block::splat(above[column]);
            second = second + inputs[column] * Block::splat(below[column]);
        }
        (into[upper], into[lower]) = (first, second);
    }
}

/// Adds each product of a row's and a column's blocks to that entry's four running sums.
#[inline(never)]
pub fn add_outer(rows: &[Block], columns: &[Block], sums: &mut [f32x4]) {
    for (row, &Block([a, b, c, d])) in rows.iter().enumerate() {
        let sums = &mut sums[row * columns.len()..][..columns.len()];
        for column in 0..columns.len() {
            let [e, f, g, h] = columns[column].0;
            sums[column] += (a * e + b * f) + (c * g + d * h);
        }
    }
}

/// SiLU, a·sig(a), in place of each a; and its derivative.
#[inline(never)]
pub fn silu(values: &mut [Block], derivatives: &mut [Block]) {
    derivatives.copy_from_slice(values);
    kernels::sigmoid_each(derivatives);
    for (value, derivative) in values.iter_mut().zip(derivatives) {
        for quarter in 0..4 {
            let sigmoid = derivative.0[quarter];
            let silu = value.0[quarter] * sigmoid;
            (value.0[quarter], derivative.0[quarter]) = (silu, sigmoid + silu * (splat(1.0) - sigmoid));
        }
    }
}

/// SiLU's second and third derivatives.
#[inline(never)]
pub fn silu_curvature(inputs: &[Block], second: &mut [Block], third: &mut [Block]) {
    second.copy_from_slice(inputs);
    kernels::sigmoid_each(second);
    for ((a, second), third) in inputs.iter().zip(second).zip(third) {
        for quarter in 0..4 {
            let (a, sigmoid) = (a.0[quarter], second.0[quarter]);
            let (variance, skew) = (sigmoid * (splat(1.0) - sigmoid), splat(1.0) - (sigmoid + sigmoid));
            second.0[quarter] = variance * (splat(2.0) + a * skew);
            third.0[quarter] = variance * (splat(3.0) * skew + a * (splat(1.0) - splat(6.0) * variance));
        }
    }
}
