//! Says why a cap stopped some work, in figures that show how far to raise it.

use graphmoot_core::api::StopCause;
use graphmoot_core::chat::{Limits, Usage};
use graphmoot_core::wording::thousands;
use graphmoot_llm::{Budget, UNKNOWN_EXTRA_TOKENS};

const REMEDY: &str = "Give the endpoint its service's bound, as `extra_reasoning_tokens` in graphmoot.toml";

/// Completes "it stopped because".
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct CapReached(String);

impl CapReached {
    /// The cap has no room for `needed` more.
    pub fn before(needed: Usage, budget: &Budget, limits: &Limits) -> Self {
        let counted = amount(budget.committed(), limits);
        let needed = amount(needed, limits);
        let mut reason = format!("{}: {counted} are counted, and going on needs room for {needed}", StopCause::Cap);
        if budget.has_failures_of_unknown_cost() {
            let bound = thousands(UNKNOWN_EXTRA_TOKENS);
            reason += &format!(
                ". A try failed before the model had reported any usage, so each such try counts {bound} tokens for \
                 hidden reasoning. {REMEDY}, or 0 for a model that does not think"
            );
        }
        Self(reason)
    }

    /// The service has billed more than was reserved.
    pub fn passed(budget: &Budget, limits: &Limits) -> Self {
        let counted = amount(budget.committed(), limits);
        Self(format!(
            "the usage has passed the cap: {counted} are counted, since the service billed more reasoning than was \
             reserved. {REMEDY}"
        ))
    }

    pub fn into_error(self) -> anyhow::Error {
        anyhow::Error::new(StopCause::Cap).context(self)
    }
}

fn amount(usage: Usage, limits: &Limits) -> String {
    let tokens = format!("{} tokens", thousands(usage.tokens()));
    match limits.money_cap.and(limits.price) {
        Some(price) => format!("{tokens} (a cost of {:.4})", price.of(usage)),
        None => tokens,
    }
}

/// Completes "it stopped because". `None` if the error is a failure, and not a stop.
pub fn stop_reason(error: &anyhow::Error) -> Option<String> {
    let cap_reached = error.downcast_ref::<CapReached>().map(ToString::to_string);
    cap_reached.or_else(|| error.downcast_ref::<StopCause>().map(ToString::to_string))
}
