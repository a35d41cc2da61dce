//! Holds an analysis to its cap. What it has committed is stored before a request leaves, so a kill forgets nothing.

use graphmoot_core::chat::{ChatRequest, Reply, Usage};
use graphmoot_core::modqa::run::{Limits, worst_case};
use graphmoot_llm::{Budget, ChatError};

use crate::runs::Work;

#[derive(Debug, thiserror::Error)]
#[error("one more request could pass its cap")]
pub(super) struct CapReached;

pub(super) struct Spending<'a> {
    work: &'a Work<'a>,
    budget: Budget,
}

impl<'a> Spending<'a> {
    pub async fn of(work: &'a Work<'a>, limits: &Limits) -> anyhow::Result<Self> {
        Ok(Self { work, budget: Budget::new(limits.clone(), work.app.store.committed(work.run).await?) })
    }

    /// All of the requests, each with a key to settle it by, or else none and [`CapReached`].
    pub async fn reserve(&mut self, requests: Vec<(String, &ChatRequest)>) -> anyhow::Result<()> {
        let mut reserved: Vec<String> = Vec::new();
        for (key, request) in requests {
            let read = request.messages.iter().map(|message| worst_case(&message.content, 0));
            let written = Usage { input_tokens: 0, output_tokens: request.max_tokens.into() };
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
        self.work.app.store.set_committed(self.work.run, self.budget.committed()).await
    }
}
