//! Eight floats, which the compiler keeps in one register where the CPU has AVX2.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Mul, Sub};

pub(crate) const LANES: usize = 8;

#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(transparent)]
pub(super) struct Lanes(pub [f32; LANES]);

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
    pub fn zip_with(self, other: Self, join: impl Fn(f32, f32) -> f32) -> Self {
        Self(from_fn(|lane| join(self.0[lane], other.0[lane])))
    }

    #[inline(always)]
    pub fn max(self, other: Self) -> Self {
        self.zip_with(other, |a, b| if a > b { a } else { b })
    }

    #[inline(always)]
    pub fn largest(self) -> f32 {
        self.0.into_iter().fold(f32::NEG_INFINITY, f32::max)
    }

    /// The sum of all lanes, in each of them.
    #[inline(always)]
    pub fn total(self) -> Self {
        let halves: [f32; 4] = from_fn(|lane| self.0[lane] + self.0[lane + 4]);
        Self::all((halves[0] + halves[2]) + (halves[1] + halves[3]))
    }

    /// For values up to about zero, with a relative error of 3e-7. `f32::exp` would be a call for each lane.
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
pub(super) fn dot(left: &[Lanes], right: &[Lanes]) -> Lanes {
    let mut sum = Lanes::default();
    for (&left, &right) in left.iter().zip(right) {
        sum += left * right;
    }
    sum
}

#[inline(always)]
pub(super) fn add_scaled(sums: &mut [Lanes], scale: Lanes, row: &[Lanes]) {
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
                self.zip_with(other, f32::$method)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exp_is_as_exact_as_a_float() {
        for power in (-7900..100).map(|hundredths| hundredths as f32 / 100.0) {
            assert!((f64::from(Lanes::all(power).exp().0[3]) / f64::from(power).exp() - 1.0).abs() < 4e-7, "{power}");
        }
    }
}
