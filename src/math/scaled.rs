//! Positive numbers far beyond the range of `f64`, which multiply and add without a logarithm.

use std::f64::consts::{LN_2, LOG2_E};

const FRACTION_BITS: u32 = 52;
const BIAS: i32 = 1023;
/// A term this many powers of two below the largest is dropped, so that none becomes a slow denormal.
const NEGLIGIBLE: f64 = -500.0;

/// `mantissa` times two to the power of `exponent`, which is an integer.
#[derive(Clone, Copy, Debug)]
pub struct Scaled {
    mantissa: f64,
    pub exponent: f64,
}

impl Scaled {
    pub fn exp(power: f64) -> Self {
        let exponent = (power * LOG2_E).floor();
        Self { mantissa: libm::exp2(power * LOG2_E - exponent), exponent }
    }

    pub fn ln(self) -> f64 {
        libm::log(self.mantissa) + self.exponent * LN_2
    }

    #[inline(always)]
    #[must_use]
    pub fn times(self, other: Self) -> Self {
        Self { mantissa: self.mantissa * other.mantissa, exponent: self.exponent + other.exponent }
    }

    /// `factor` is from 1 to 1e305. The new mantissa is from 1 to 2.
    #[inline(always)]
    #[must_use]
    pub fn grown(self, factor: f64) -> Self {
        let bits = (self.mantissa * factor).to_bits();
        Self {
            mantissa: f64::from_bits(bits & ((1 << FRACTION_BITS) - 1) | 1f64.to_bits()),
            exponent: self.exponent + f64::from((bits >> FRACTION_BITS) as i32 - BIAS),
        }
    }

    /// This number over two to the power of `exponent`, which is at least its own.
    #[inline(always)]
    pub fn relative_to(self, exponent: f64) -> f64 {
        self.mantissa * power_of_two(self.exponent - exponent)
    }

    /// The greatest of `least` and the terms' exponents.
    pub fn largest_exponent(terms: &[Self], least: f64) -> f64 {
        terms
            .iter()
            .fold(least, |largest, term| if term.exponent > largest { term.exponent } else { largest })
    }

    pub fn sum(terms: &[Self]) -> Self {
        let exponent = Self::largest_exponent(terms, f64::NEG_INFINITY);
        Self { mantissa: terms.iter().map(|term| term.relative_to(exponent)).sum(), exponent }
    }
}

/// For an integer `exponent` of at most 0.
#[inline(always)]
pub fn power_of_two(exponent: f64) -> f64 {
    // Adding 2^52 leaves an integer in the lowest bits.
    let biased = exponent + (f64::from(BIAS) + (1u64 << FRACTION_BITS) as f64);
    if exponent > NEGLIGIBLE { f64::from_bits(biased.to_bits() << FRACTION_BITS) } else { 0.0 }
}
