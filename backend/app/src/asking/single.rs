//! Puts one request to a model, for someone who watches its reply come.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use graphmoot_core::chat::{ChatRequest, Delta, Reply};
use graphmoot_llm::{ChatError, OnDelta};
use tokio_util::sync::CancellationToken;

use super::requests::ask;
use super::spending::Spending;
use super::workload::{Request, Workload};
use crate::models::ConnectedModel;

/// Dropping the future cancels the request.
pub async fn ask_one(
    model: Arc<ConnectedModel>,
    chat: ChatRequest,
    spending: &mut Spending<'_>,
    on_delta: OnDelta<'_>,
) -> anyhow::Result<Reply> {
    let mut single = SingleRequest { unsent: Some(Request { key: (), model, chat }), on_delta, reply: None };
    ask(&mut single, spending, 1, &CancellationToken::new()).await?;
    single.reply.context("the request got no reply")
}

struct SingleRequest<'a> {
    unsent: Option<Request<()>>,
    on_delta: OnDelta<'a>,
    reply: Option<Reply>,
}

impl Workload for SingleRequest<'_> {
    type Key = ();

    const TEXT_INTERVAL: Duration = Duration::from_millis(30);

    async fn next_batch(&mut self) -> anyhow::Result<Option<Vec<Request<()>>>> {
        Ok(self.unsent.take().map(|request| vec![request]))
    }

    async fn on_text(&mut self, deltas: Vec<((), Delta)>) -> anyhow::Result<()> {
        for ((), delta) in deltas {
            (self.on_delta)(delta);
        }
        Ok(())
    }

    async fn on_reply(&mut self, (): (), result: Result<Reply, ChatError>) -> anyhow::Result<()> {
        self.reply = Some(result?);
        Ok(())
    }
}
