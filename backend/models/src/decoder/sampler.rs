//! Sampling at a temperature, by the Gumbel-max trick: once noise is added to the logits, the highest is a sample.
//! So a reply is written in the same way at any temperature.

use std::hash::{BuildHasher, RandomState};

use graphmoot_core::chat::SamplingParams;
use graphmoot_core::random::{Purpose, Stream};
use tch::{Kind, Tensor};

pub(super) struct Sampler {
    pub temperature: f64,
    /// The request's, or else one that was drawn for it.
    pub seed: u32,
    stream: Stream,
}

impl Sampler {
    /// `None` at temperature 0. The noise depends on the prompt too, so that the requests of a run do not share it.
    pub fn of(sampling: &SamplingParams, prompt: &[u32]) -> Option<Self> {
        if sampling.temperature <= 0.0 {
            return None;
        }
        let seed = sampling.seed.unwrap_or_else(|| RandomState::new().hash_one(prompt) as u32);
        let prompt_hash = prompt.iter().fold(0_u64, |hash, &token| hash.wrapping_mul(1_000_003) ^ u64::from(token));
        let stream = Stream::new(seed.into(), Purpose::Decoding, [prompt_hash, 0]);
        Some(Self { temperature: sampling.temperature, seed, stream })
    }

    /// What to add to one logit, or to the logarithm of one probability.
    pub fn noise(&mut self) -> f64 {
        let uniform = self.stream.unit().max(f64::MIN_POSITIVE);
        -self.temperature * (-uniform.ln()).ln()
    }

    pub fn with_noise(&mut self, logits: &Tensor) -> Tensor {
        let noise: Vec<f32> = (0..logits.numel()).map(|_| self.noise() as f32).collect();
        logits.to_kind(Kind::Float) + Tensor::from_slice(&noise).to_device(logits.device())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn samples(temperature: f64, seed: u32) -> Vec<i64> {
        let sampling = SamplingParams { temperature, seed: Some(seed), reasoning_effort: None };
        let mut sampler = Sampler::of(&sampling, &[1, 2]).unwrap();
        let logits = Tensor::from_slice(&[0.75_f32, 0.25]).log();
        (0..4000).map(|_| sampler.with_noise(&logits).argmax(0, false).int64_value(&[])).collect()
    }

    #[test]
    fn tokens_come_as_often_as_the_temperature_says_and_a_seed_repeats_them() {
        for (temperature, expected) in [(1.0, 0.25), (0.5, 0.1)] {
            let share = samples(temperature, 0).iter().sum::<i64>() as f64 / 4000.0;
            assert!((share - expected).abs() < 0.025, "{share} at {temperature}");
        }
        assert_eq!(samples(1.0, 7), samples(1.0, 7));
        assert_ne!(samples(1.0, 7), samples(1.0, 8));
    }
}
