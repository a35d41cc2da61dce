//! What a model costs, and how much a run may spend on it.

use serde::{Deserialize, Serialize};

use super::usage::Usage;

/// What a chat template adds to a prompt, at most.
const TEMPLATE_TOKENS: u64 = 64;
const MAX_CONCURRENCY: usize = 1024;

/// Money for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

impl Price {
    pub fn of(self, usage: Usage) -> f64 {
        (self.input * usage.input_tokens as f64 + self.output * usage.output_tokens as f64) / 1e6
    }
}

/// How fast and how far a run may go. These may change when it is resumed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub concurrency: Option<usize>,
    pub requests_per_minute: Option<f64>,
    pub token_cap: Option<u64>,
    pub money_cap: Option<f64>,
    pub price: Option<Price>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LimitsError {
    #[error("concurrency must be from 1 to {MAX_CONCURRENCY}")]
    Concurrency,
    #[error("the requests a minute must be 0.01 or more")]
    Rate,
    #[error("prices and the money cap must be numbers of 0 or more")]
    Amount,
    #[error("a money cap needs the model's price for input and output tokens")]
    MoneyCapWithoutPrice,
}

impl Limits {
    pub fn check(&self) -> Result<(), LimitsError> {
        if self.concurrency.is_some_and(|concurrency| !(1..=MAX_CONCURRENCY).contains(&concurrency)) {
            return Err(LimitsError::Concurrency);
        }
        if self.requests_per_minute.is_some_and(|rate| !(0.01..=1e9).contains(&rate)) {
            return Err(LimitsError::Rate);
        }
        let is_invalid = |amount: f64| !amount.is_finite() || amount < 0.0;
        let has_invalid_price = self.price.is_some_and(|price| is_invalid(price.input) || is_invalid(price.output));
        if has_invalid_price || self.money_cap.is_some_and(is_invalid) {
            return Err(LimitsError::Amount);
        }
        if self.money_cap.is_some() && self.price.is_none() {
            return Err(LimitsError::MoneyCapWithoutPrice);
        }
        Ok(())
    }

    /// The limits for one more run, after earlier runs under the same caps have `spent` this much.
    pub fn left_after(&self, spent: Usage) -> Self {
        let cost = self.price.map_or(0.0, |price| price.of(spent));
        Self {
            token_cap: self.token_cap.map(|cap| cap.saturating_sub(spent.tokens())),
            money_cap: self.money_cap.map(|cap| (cap - cost).max(0.0)),
            ..self.clone()
        }
    }

    pub fn has_cap(&self) -> bool {
        self.token_cap.is_some() || self.money_cap.is_some()
    }

    pub fn allow(&self, total: Usage) -> bool {
        self.token_cap.is_none_or(|cap| total.tokens() <= cap)
            && self.money_cap.zip(self.price).is_none_or(|(cap, price)| price.of(total) <= cap)
    }
}

/// The most that a request can use: no token is shorter than a byte.
pub fn worst_case(prompt: &str, max_tokens: u32) -> Usage {
    Usage::of(prompt.len() as u64 + TEMPLATE_TOKENS, max_tokens.into())
}
