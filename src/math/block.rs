//! Sixteen numbers that the kernels treat at once.

use wide::{f32x4, u32x4};

/// The columns in a [`Block`].
pub const BLOCK: usize = 16;

/// `f32x4::splat` becomes a loop through memory when optimised for size.
#[inline(always)]
pub const fn splat(x: f32) -> f32x4 {
    f32x4::from_array([x, x, x, x])
}

/// Sixteen numbers of one row: four SIMD registers, and one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub struct Block(pub(super) [f32x4; 4]);

impl Block {
    /// The first sixteen numbers, padded with zeros.
    #[inline(always)]
    pub fn from_slice(numbers: &[f32]) -> Self {
        // By quarters: copying a whole block becomes a slow call when optimised for size.
        Self([quarter(numbers, 0), quarter(numbers, 4), quarter(numbers, 8), quarter(numbers, 12)])
    }

    #[inline(always)]
    pub const fn splat(x: f32) -> Self {
        Self([splat(x), splat(x), splat(x), splat(x)])
    }

    #[inline(always)]
    pub fn to_array(self) -> [f32; BLOCK] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    pub(super) fn map(self, change: impl Fn(f32x4) -> f32x4) -> Self {
        let [a, b, c, d] = self.0;
        Self([change(a), change(b), change(c), change(d)])
    }

    #[inline(always)]
    #[must_use]
    pub fn scaled(self, scale: f32) -> Self {
        self.map(|lanes| lanes * splat(scale))
    }

    /// 1 where a bit is on, and otherwise 0.
    #[inline(always)]
    pub fn from_bits(bits: u16) -> Self {
        let four = |first: u32| {
            let places = u32x4::from_array([1 << first, 2 << first, 4 << first, 8 << first]);
            let all = u32::from(bits);
            let is_on = (u32x4::from_array([all, all, all, all]) & places).simd_eq(places);
            bytemuck::cast::<_, f32x4>(is_on) & splat(1.0)
        };
        Self([four(0), four(4), four(8), four(12)])
    }

    /// A bit for each number, if they are all 0 or 1.
    #[inline(always)]
    pub fn as_bits(self) -> Option<u16> {
        let lanes_at = |value: f32| {
            let [a, b, c, d] = self.map(|lanes| lanes.simd_eq(splat(value))).0;
            a.to_bitmask() | b.to_bitmask() << 4 | c.to_bitmask() << 8 | d.to_bitmask() << 12
        };
        let ones = lanes_at(1.0);
        (ones | lanes_at(0.0) == 0xffff).then_some(ones as u16)
    }

    /// Replaces the first sixteen numbers of `into`, or all of a shorter slice.
    #[inline(always)]
    pub fn copy_to(self, into: &mut [f32]) {
        match into.first_chunk_mut() {
            Some(full) => *full = self.to_array(),
            None => into.copy_from_slice(&self.to_array()[..into.len()]),
        }
    }

    /// Adds to the first sixteen numbers of `into`, or to all of a shorter slice.
    #[inline(always)]
    pub fn add_to(self, into: &mut [f32]) {
        match into.first_chunk_mut() {
            Some(full) => *full = (Self(bytemuck::cast::<[f32; BLOCK], _>(*full)) + self).to_array(),
            None => into.iter_mut().zip(self.to_array()).for_each(|(sum, number)| *sum += number),
        }
    }
}

#[inline(always)]
fn quarter(numbers: &[f32], first: usize) -> f32x4 {
    let padded = |lane: usize| numbers.get(first + lane).copied().unwrap_or(0.0);
    match numbers.get(first..).and_then(<[f32]>::first_chunk) {
        Some(&four) => f32x4::from_array(four),
        None => f32x4::from_array([padded(0), padded(1), padded(2), 0.0]),
    }
}

macro_rules! lane_by_lane {
    ($name:ident, $method:ident, $operator:tt) => {
        impl std::ops::$name for Block {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                let (a, b) = (self.0, other.0);
                Self([a[0] $operator b[0], a[1] $operator b[1], a[2] $operator b[2], a[3] $operator b[3]])
            }
        }
    };
}

lane_by_lane!(Add, add, +);
lane_by_lane!(Sub, sub, -);
lane_by_lane!(Mul, mul, *);
