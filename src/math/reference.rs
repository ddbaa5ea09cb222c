//! Plain scalar code that defines the bits of training. The kernels must match it exactly.

use super::UnitDraws;

/// A polynomial for 2^x on -0.5..0.5, highest power first, within 4e-7 of it.
pub(super) const EXP2: [f32; 6] =
    [0.001_326_472_7, 0.009_671_513, 0.055_507_336, 0.240_222_42, std::f32::consts::LN_2, 1.0];
/// 1.5 * 2^23: adding it rounds to an integer, which then stands in the lowest bits.
pub(super) const ROUNDER: f32 = 12_582_912.0;
/// Probabilities stay above 2^-64, so that no product of them is a slow denormal.
pub(super) const LARGEST_EXPONENT: f32 = 64.0;
pub(super) const UNIT_STRIDE: u32 = 0x9e37_79b9;
/// From Wellons's search for 32-bit mixers of low bias.
pub(super) const MULTIPLIERS: [u32; 2] = [0x21f0_aaad, 0x735a_2d97];
/// 1 - 2^-24: subtracting it from a number in 1..2 leaves one strictly between 0 and 1.
pub(super) const ALMOST_ONE: f32 = 1.0 - f32::EPSILON / 2.0;

/// Statistics are summed over this many particles at a time, which bounds the rounding of a large batch.
pub const PARTICLES_PER_SUM: usize = 256;

/// Sums of 16,384 parameters this large are still finite in `f32`.
pub const LARGEST: f32 = 1e30;
/// Repeated decay would stick at a denormal, which some processors handle slowly.
pub const SMALLEST: f32 = 1e-30;

#[inline]
pub fn flush(value: f32) -> f32 {
    if value.abs() < SMALLEST { 0.0 } else { value }
}

/// Within 1e-6 of 1 / (1 + e^-x).
pub fn sigmoid(x: f32) -> f32 {
    let exponent = (x * -std::f32::consts::LOG2_E).clamp(-LARGEST_EXPONENT, LARGEST_EXPONENT);
    let rounded = exponent + ROUNDER;
    let fraction = exponent - (rounded - ROUNDER);
    let power = EXP2[1..].iter().fold(EXP2[0], |sum, coefficient| sum * fraction + coefficient);
    1.0 / (1.0 + f32::from_bits(power.to_bits().wrapping_add(rounded.to_bits() << 23)))
}

/// One unit's draw: 23 random bits, strictly between 0 and 1. A unit is on if this is below its probability.
pub fn uniform(draws: UnitDraws, unit: usize) -> f32 {
    let x = draws.offset.wrapping_add((unit as u32).wrapping_mul(UNIT_STRIDE));
    let x = (x ^ (x >> 16)).wrapping_mul(MULTIPLIERS[0]) ^ draws.key;
    let x = (x ^ (x >> 15)).wrapping_mul(MULTIPLIERS[1]);
    f32::from_bits(x >> 9 | 1f32.to_bits()) - ALMOST_ONE
}

/// `start` plus the terms, added one by one in the order given.
pub fn sum(start: f32, terms: impl IntoIterator<Item = f32>) -> f32 {
    terms.into_iter().fold(start, |sum, term| sum + term)
}

/// SiLU, a·sig(a), and its first three derivatives.
pub fn silu(a: f32) -> [f32; 4] {
    let sigmoid = sigmoid(a);
    let (value, variance, skew) = (a * sigmoid, sigmoid * (1.0 - sigmoid), 1.0 - (sigmoid + sigmoid));
    [
        value,
        sigmoid + value * (1.0 - sigmoid),
        variance * (2.0 + a * skew),
        variance * (3.0 * skew + a * (1.0 - 6.0 * variance)),
    ]
}

/// Adds the products at sixteen points to four running sums. Point `i` goes to sum `i % 4`.
pub fn add_products(left: [f32; 16], right: [f32; 16], sums: &mut [f32; 4]) {
    for (lane, sum) in sums.iter_mut().enumerate() {
        let [a, b, c, d] = [0, 4, 8, 12].map(|first| left[first + lane] * right[first + lane]);
        *sum += (a + b) + (c + d);
    }
}
