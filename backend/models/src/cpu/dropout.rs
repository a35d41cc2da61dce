//! Dropout masks that are never stored.

use std::array::from_fn;

use super::lanes::Lanes;

/// A mask that is a function of the seed and a position, so a backward pass makes it again and nothing is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Dropout {
    pub seed: u64,
    /// In 256ths.
    pub rate: u8,
}

impl Dropout {
    /// The share of the values that are dropped.
    pub fn share(self) -> f64 {
        f64::from(self.rate) / 256.0
    }

    /// What the values that are kept are multiplied by.
    #[inline(always)]
    pub(super) fn scale(self) -> f32 {
        256.0 / (256.0 - f32::from(self.rate))
    }

    /// For each lane, 0 or the scale: a byte each of SplitMix64's output at `position`.
    #[inline(always)]
    pub(super) fn factors(self, position: u64) -> Lanes {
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
    fn dropout_keeps_its_share_of_each_lane_and_the_mean() {
        let dropout = Dropout { seed: 5, rate: 64 };
        let sums = (0..40_000).fold(Lanes::default(), |sum, position| sum + dropout.factors(position));
        assert!(sums.0.iter().all(|sum| (sum / 40_000.0 - 1.0).abs() < 0.015), "{sums:?}");
        let factors = dropout.factors(1);
        assert!(factors.0.iter().all(|factor| [0.0, 4.0 / 3.0].contains(factor)), "{factors:?}");
    }
}
