//! Holds work to its cap. What a run has committed is stored before a request is sent, so a kill forgets nothing.

use graphmoot_core::chat::{ChatRequest, Limits, Reply, Usage, worst_case};
use graphmoot_llm::{Budget, ChatError};

use crate::store::Store;

pub struct Spending<'a> {
    /// Where the committed tokens are stored.
    run: Option<(&'a Store, &'a str)>,
    limits: &'a Limits,
    budget: Budget,
    reservations_made: u64,
}

/// One request's share of the budget, until its real use is known.
pub(super) struct Reservation(String);

impl<'a> Spending<'a> {
    pub async fn of_run(store: &'a Store, run: &'a str, limits: &'a Limits) -> anyhow::Result<Self> {
        let budget = Budget::new(limits.clone(), store.committed(run).await?);
        Ok(Self { run: Some((store, run)), limits, budget, reservations_made: 0 })
    }

    /// For work that is not a run, and whose cap holds for one command.
    pub fn unstored(limits: &'a Limits) -> Self {
        let budget = Budget::new(limits.clone(), Usage::default());
        Self { run: None, limits, budget, reservations_made: 0 }
    }

    pub fn limits(&self) -> &'a Limits {
        self.limits
    }

    pub fn is_past_half(&self) -> bool {
        let mut doubled = self.budget.committed();
        doubled += self.budget.committed();
        !self.limits.allow(doubled)
    }

    /// Reserves the most that each request can use. `None` if they do not all fit under the cap.
    pub(super) async fn reserve(&mut self, requests: &[&ChatRequest]) -> anyhow::Result<Option<Vec<Reservation>>> {
        let mut reservations = Vec::new();
        for request in requests {
            self.reservations_made += 1;
            let key = self.reservations_made.to_string();
            if !self.budget.try_reserve(&key, most_usage(request)) {
                for Reservation(key) in reservations {
                    self.budget.settle(&key, Some(Usage::default()));
                }
                return Ok(None);
            }
            reservations.push(Reservation(key));
        }
        self.save().await?;
        Ok(Some(reservations))
    }

    /// Replaces a reservation by what the request used. It stays in full if the service did not say.
    pub(super) async fn settle(&mut self, Reservation(key): Reservation, used: Option<Usage>) -> anyhow::Result<()> {
        self.budget.settle(&key, used);
        self.save().await
    }

    async fn save(&self) -> anyhow::Result<()> {
        match self.run {
            Some((store, run)) => store.set_committed(run, self.budget.committed()).await,
            None => Ok(()),
        }
    }
}

fn most_usage(request: &ChatRequest) -> Usage {
    let mut usage = Usage::of(0, request.max_tokens.into());
    for message in &request.messages {
        usage += worst_case(&message.content, 0);
    }
    usage
}

/// A request that failed is not billed.
pub(super) fn usage_of(result: &Result<Reply, ChatError>) -> Option<Usage> {
    match result {
        Ok(reply) => reply.usage,
        Err(_) => Some(Usage::default()),
    }
}
