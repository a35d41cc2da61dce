//! What a model's replies have shown of its reasoning. It is stored, so that every later cap and estimate knows it.
//!
//! Some services bill reasoning on top of `max_tokens`, and nothing but their replies says so.

use graphmoot_core::chat::{ExpectedReasoning, ReasoningEffort, Usage};

use crate::context::App;
use crate::ids::digest;
use crate::models::{LocalSpec, ModelProfile};
use crate::store::Store;

/// A request is reserved this many times the longest extra reasoning so far.
const SAFETY_FACTOR: u64 = 4;
/// The model behind a name changes.
const KEPT_SECONDS: i64 = 90 * 24 * 60 * 60;

pub(super) struct ReasoningRecord {
    id: String,
    declared_extra: Option<u64>,
    /// `None` until the model has reported a usage.
    longest_extra: Option<u64>,
    /// Of the replies since the record was loaded.
    reasoning_tokens: u64,
    replies: u64,
}

impl ReasoningRecord {
    pub fn id(profile: &ModelProfile, effort: Option<ReasoningEffort>) -> String {
        let effort = effort.map(|effort| effort.to_string()).unwrap_or_default();
        digest(format!("{} {effort}", profile.identity).as_bytes())
    }

    pub async fn load(store: &Store, profile: &ModelProfile, effort: Option<ReasoningEffort>) -> anyhow::Result<Self> {
        let id = Self::id(profile, effort);
        let longest_extra = store.counter(&extra_counter(&id)).await?;
        Ok(Self { id, declared_extra: profile.extra_reasoning_tokens, longest_extra, reasoning_tokens: 0, replies: 0 })
    }

    /// What to reserve for a request on top of its `max_tokens`. `None` while nothing is known.
    pub fn extra_tokens(&self) -> Option<u64> {
        match self.declared_extra {
            Some(declared) => Some(declared.max(self.longest_extra.unwrap_or(0))),
            None => self.longest_extra.map(|longest| longest.saturating_mul(SAFETY_FACTOR)),
        }
    }

    /// Adds a reply to a request with this `max_tokens`.
    pub async fn add(&mut self, store: &Store, max_tokens: u32, usage: Usage) -> anyhow::Result<()> {
        self.reasoning_tokens = self.reasoning_tokens.saturating_add(usage.reasoning_tokens);
        self.replies += 1;
        let extra = usage.separate_tokens.max(usage.output_tokens.saturating_sub(max_tokens.into()));
        if Some(extra) > self.longest_extra {
            self.longest_extra = Some(extra);
            store.raise_counter(&extra_counter(&self.id), extra, KEPT_SECONDS).await?;
        }
        Ok(())
    }

    pub async fn save_mean(&self, store: &Store) -> anyhow::Result<()> {
        if self.reasoning_tokens == 0 {
            return Ok(());
        }
        store.set_counter(&mean_counter(&self.id), self.reasoning_tokens / self.replies, KEPT_SECONDS).await
    }
}

fn extra_counter(id: &str) -> String {
    format!("extra reasoning {id}")
}

fn mean_counter(id: &str) -> String {
    format!("mean reasoning {id}")
}

/// As in the model's latest run at this effort, or else a guess from the effort.
pub async fn expected_reasoning(
    app: &App,
    model: &str,
    effort: Option<ReasoningEffort>,
) -> anyhow::Result<ExpectedReasoning> {
    let is_thinking_mode = LocalSpec::of(model).is_some_and(|local| local.thinks);
    let likely_effort = effort.or(is_thinking_mode.then_some(ReasoningEffort::Medium));
    let guess = likely_effort.map_or(0, ReasoningEffort::rough_tokens);
    // An estimate needs no key, and without one there is no endpoint.
    let Ok(profile) = app.models.profile(model) else {
        return Ok(ExpectedReasoning { usual_tokens: guess, extra_tokens: 0 });
    };
    let record = ReasoningRecord::load(&app.store, &profile, effort).await?;
    let mean = app.store.counter(&mean_counter(&record.id)).await?;
    Ok(ExpectedReasoning { usual_tokens: mean.unwrap_or(guess), extra_tokens: record.extra_tokens().unwrap_or(0) })
}
