//! Holds work to its cap. What a run has committed is stored before a request leaves, so a kill forgets nothing.

use graphmoot_core::chat::{ChatRequest, Limits, Reply, Usage, worst_case};
use graphmoot_llm::{Budget, ChatError};

use crate::store::Store;

#[derive(Debug, thiserror::Error)]
#[error("one more request could pass its cap")]
pub struct CapReached;

pub struct Spending<'a> {
    run: Option<(&'a Store, &'a str)>,
    limits: &'a Limits,
    budget: Budget,
}

impl<'a> Spending<'a> {
    pub async fn of_run(store: &'a Store, run: &'a str, limits: &'a Limits) -> anyhow::Result<Self> {
        Ok(Self { run: Some((store, run)), limits, budget: Budget::new(limits.clone(), store.committed(run).await?) })
    }

    /// For work that is no run, and whose cap holds for one command.
    pub fn unstored(limits: &'a Limits) -> Self {
        Self { run: None, limits, budget: Budget::new(limits.clone(), Usage::default()) }
    }

    pub fn limits(&self) -> &'a Limits {
        self.limits
    }

    pub fn is_past_half(&self) -> bool {
        !self.limits.allow([self.budget.committed(); 2].into_iter().sum())
    }

    /// All of the requests, each with a key to settle it by, or else none and [`CapReached`].
    pub async fn reserve(&mut self, requests: Vec<(String, &ChatRequest)>) -> anyhow::Result<()> {
        let mut reserved: Vec<String> = Vec::new();
        for (key, request) in requests {
            let read = request.messages.iter().map(|message| worst_case(&message.content, 0));
            let written = Usage::of(0, request.max_tokens.into());
            if !self.budget.try_reserve(&key, read.chain([written]).sum()) {
                reserved.iter().for_each(|key| self.budget.settle(key, Some(Usage::default())));
                return Err(CapReached.into());
            }
            reserved.push(key);
        }
        self.save().await
    }

    pub async fn settle(&mut self, key: &str, result: &Result<Reply, ChatError>) -> anyhow::Result<()> {
        self.budget.settle(key, result.as_ref().map_or(Some(Usage::default()), |reply| reply.usage));
        self.save().await
    }

    async fn save(&self) -> anyhow::Result<()> {
        match self.run {
            Some((store, run)) => store.set_committed(run, self.budget.committed()).await,
            None => Ok(()),
        }
    }
}
