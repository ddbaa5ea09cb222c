//! Random numbers as a pure function of their coordinates.
//!
//! No generator has state, so the order in which draws are made cannot change them, and a checkpoint
//! holds none.

/// What a draw is for. The numbers are part of the format.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Start = 1,
    Shuffle = 2,
    Clamp = 3,
    Sweep = 4,
    Swap = 5,
    Binarise = 6,
    Generate = 7,
    Measure = 8,
    FirstChains = 9,
    Restart = 10,
    Noise = 11,
}

/// A node in a tree of independent streams. [`Draws::at`] descends by one coordinate.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Draws(u64);

const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
#[inline]
pub(super) fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

impl Draws {
    pub fn new(seed: u32, repeat: u32, purpose: Purpose) -> Self {
        Self(mix(u64::from(seed) << 32 | u64::from(repeat))).at(purpose as usize)
    }

    /// A stream that follows from the next number of any generator. Training never uses it.
    pub fn from_rng(rng: &mut (impl rand::Rng + ?Sized)) -> Self {
        Self(mix(rng.next_u64()))
    }

    #[inline]
    #[must_use]
    pub fn at(self, coordinate: usize) -> Self {
        Self(mix(self.0.wrapping_add((coordinate as u64 + 1).wrapping_mul(GOLDEN))))
    }

    /// Strictly between 0 and 1.
    #[inline]
    pub fn uniform(self) -> f64 {
        ((self.0 >> 12) as f64 + 0.5) / (1u64 << 52) as f64
    }

    /// Standard normal, by Box and Muller's transform.
    pub fn normal(self) -> f64 {
        let radius = (-2.0 * libm::log(self.at(0).uniform())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.at(1).uniform())
    }

    /// Both halves of the same transform, in single precision, for where drawing is much of the work.
    pub fn normal_pair(self) -> [f32; 2] {
        let radius = (-2.0 * libm::logf(self.at(0).uniform() as f32)).sqrt();
        let (sine, cosine) = libm::sincosf(std::f32::consts::TAU * self.at(1).uniform() as f32);
        [radius * cosine, radius * sine]
    }

    /// Uniform on `0..count`.
    #[inline]
    pub fn below(self, count: usize) -> usize {
        ((u128::from(self.0) * count as u128) >> 64) as usize
    }

    /// An index, with probability proportional to `exp(log_weights[index])`.
    pub fn choose(self, log_weights: &[f64]) -> usize {
        let log_total = super::log_sum_exp(log_weights);
        let mut left = self.uniform();
        let chosen = log_weights.iter().position(|log_weight| {
            left -= libm::exp(log_weight - log_total);
            left < 0.0
        });
        chosen.unwrap_or(log_weights.len().saturating_sub(1))
    }

    /// Fisher and Yates's shuffle.
    pub fn shuffle<T>(self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.at(last).below(last + 1));
        }
    }

    /// The draws of one chain's units, in a form that suits 32-bit lanes.
    #[inline]
    pub fn units(self, chain: usize) -> UnitDraws {
        let bits = self.at(chain).0;
        UnitDraws { offset: bits as u32, key: (bits >> 32) as u32 }
    }
}

/// See [`super::reference::uniform`].
#[derive(Clone, Copy, Debug)]
pub struct UnitDraws {
    pub(super) offset: u32,
    pub(super) key: u32,
}
