//! Seeded random streams that are the same natively and in wasm.
//!
//! Ranges and shuffles are derived here from ChaCha's raw words. A seed is a promise to users, and `rand` may change
//! how its own distributions use those words from one release to the next.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// What a stream is for. The numbers are part of every seed's meaning.
#[derive(Clone, Copy, Debug)]
pub enum Purpose {
    Graph = 1,
    Edits = 2,
    Question = 3,
    Split = 4,
    Walks = 5,
    Pivots = 6,
    Resampling = 7,
    Exercise = 8,
    Sample = 9,
    Training = 10,
    Tuning = 11,
    Corpus = 12,
    Study = 13,
    Gold = 14,
    Decoding = 15,
}

pub struct Stream(ChaCha8Rng);

impl Stream {
    /// A stream that depends on the seed, the purpose and the two coordinates, and on nothing else.
    pub fn new(seed: u64, purpose: Purpose, coordinates: [u64; 2]) -> Self {
        let mut key = [0; 32];
        for (bytes, word) in key.chunks_exact_mut(8).zip([seed, purpose as u64, coordinates[0], coordinates[1]]) {
            bytes.copy_from_slice(&word.to_le_bytes());
        }
        Self(ChaCha8Rng::from_seed(key))
    }

    /// Uniform on `0..bound`, with a bias under `bound / 2^64`.
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// Uniform on `[0, 1)`.
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    pub fn choose<T: Copy>(&mut self, options: &[T]) -> Option<T> {
        options.get(self.below(options.len())).copied()
    }

    pub fn shuffle<T>(&mut self, values: &mut [T]) {
        for last in (1..values.len()).rev() {
            values.swap(last, self.below(last + 1));
        }
    }
}
