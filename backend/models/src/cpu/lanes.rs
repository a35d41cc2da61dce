//! Eight floats, which the compiler keeps in one register where the CPU has AVX2.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Mul, Sub};

pub(crate) const LANES: usize = 8;
/// How many rows a thread takes at a time.
pub(crate) const ROWS_A_TURN: usize = 256;
/// How many edges ahead a neighbour's row is asked for: waiting for memory is most of the time on a large graph.
pub(crate) const EDGES_AHEAD: usize = 8;

#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(crate) struct Lanes(pub [f32; LANES]);

impl Lanes {
    #[inline(always)]
    pub fn all(value: f32) -> Self {
        Self([value; LANES])
    }

    #[inline(always)]
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self(from_fn(|lane| change(self.0[lane])))
    }

    #[inline(always)]
    pub fn with(self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|lane| join(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.with(other, |a, b| if a > b { a } else { b })
    }

    /// The sum of all lanes, in each of them.
    #[inline(always)]
    pub fn total(self) -> Self {
        let halves: [f32; 4] = from_fn(|lane| self.0[lane] + self.0[lane + 4]);
        Self::all((halves[0] + halves[2]) + (halves[1] + halves[3]))
    }

    /// For values up to about zero, within 3e-7 of the result. The library's is a call for each lane.
    #[inline(always)]
    pub fn exp(self) -> Self {
        // Adding this rounds to a whole number, which is left in the lowest bits.
        const ROUNDER: f32 = 12_582_912.0;
        let power = self.max(Self::all(-80.0));
        let rounded = power * Self::all(std::f32::consts::LOG2_E) + Self::all(ROUNDER);
        let whole = rounded - Self::all(ROUNDER);
        // ln 2 in two parts, the first of which multiplies exactly.
        let rest = power - whole * Self::all(0.693_359_4) + whole * Self::all(2.121_944_4e-4);
        let mut series = Self::all(1.0 / 720.0);
        for term in [1.0 / 120.0, 1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0] {
            series = series * rest + Self::all(term);
        }
        series * rounded.map(|rounded| f32::from_bits(rounded.to_bits().wrapping_add(127) << 23))
    }
}

/// Lane by lane, the sum of the products of two rows.
#[inline(always)]
pub(crate) fn dot(left: &[Lanes], right: &[Lanes]) -> Lanes {
    let mut sum = Lanes::default();
    for (&left, &right) in left.iter().zip(right) {
        sum += left * right;
    }
    sum
}

#[inline(always)]
pub(crate) fn add_scaled(sums: &mut [Lanes], scale: Lanes, row: &[Lanes]) {
    for (sum, &value) in sums.iter_mut().zip(row) {
        *sum += scale * value;
    }
}

macro_rules! lane_by_lane {
    ($($operator:ident $method:ident),+) => {$(
        impl $operator for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.with(other, f32::$method)
            }
        }
    )+};
}
lane_by_lane!(Add add, Sub sub, Mul mul);

impl AddAssign for Lanes {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

/// A mask that is a function of the seed and a position, so a backward pass makes it again and nothing is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dropout {
    pub seed: u64,
    /// In 256ths.
    pub rate: u8,
}

impl Dropout {
    pub fn share(self) -> f64 {
        f64::from(self.rate) / 256.0
    }

    /// What the values that are kept are multiplied by.
    #[inline(always)]
    pub(crate) fn scale(self) -> f32 {
        256.0 / (256.0 - f32::from(self.rate))
    }

    /// For each lane, 0 or the scale: a byte each of SplitMix64's output at `position`.
    #[inline(always)]
    pub(crate) fn factors(self, position: u64) -> Lanes {
        let mut bits = self.seed.wrapping_add(position.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        bits ^= bits >> 31;
        let halves = [bits as u32, (bits >> 32) as u32];
        let rate = i32::from(self.rate);
        let scale = self.scale();
        let byte = |lane: usize| (halves[lane / 4] >> (8 * (lane % 4)) & 0xff) as i32;
        Lanes(from_fn(|lane| if byte(lane) >= rate { scale } else { 0.0 }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_as_exact_as_a_float() {
        for power in (-7900..100).map(|hundredths| hundredths as f32 / 100.0) {
            assert!((f64::from(Lanes::all(power).exp().0[3]) / f64::from(power).exp() - 1.0).abs() < 4e-7, "{power}");
        }
    }

    #[test]
    fn dropout_keeps_its_share_of_each_lane_and_the_mean() {
        let dropout = Dropout { seed: 5, rate: 64 };
        let sums = (0..40_000).fold(Lanes::default(), |sum, position| sum + dropout.factors(position));
        assert!(sums.0.iter().all(|sum| (sum / 40_000.0 - 1.0).abs() < 0.015), "{sums:?}");
        assert!(dropout.factors(1).0.iter().all(|factor| [0.0, 4.0 / 3.0].contains(factor)));
    }
}
