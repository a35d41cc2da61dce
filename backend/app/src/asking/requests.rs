//! The loop that sends requests to models: several at a time, within the cap, and until it is told to stop.

use std::sync::Arc;
use std::time::Duration;

use graphmoot_core::api::StopCause;
use graphmoot_core::chat::{ChatRequest, Delta, Reply};
use graphmoot_llm::{ChatError, ChatModel};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::spending::{Reservation, Spending, usage_of};

pub const DEFAULT_CONCURRENCY: usize = 4;
/// Streamed text is passed on in pieces this far apart, and not a token at a time.
const TEXT_INTERVAL: Duration = Duration::from_millis(200);
/// Replies in flight are paid for, so after a stop the loop waits this long for them.
const GRACE: Duration = Duration::from_secs(5);

pub struct Request<Key> {
    /// Tells the workload which of its requests a reply answers.
    pub key: Key,
    pub model: Arc<dyn ChatModel>,
    pub chat: ChatRequest,
}

/// Supplies requests to [`ask`], and takes their replies.
pub trait Workload {
    type Key: Clone + Send + Sync + 'static;

    /// The next requests, which are sent together or not at all. `None` when there are no more.
    async fn next_batch(&mut self) -> anyhow::Result<Option<Vec<Request<Self::Key>>>>;

    /// Called once the batch fits under the cap, just before it is sent.
    async fn on_sending(&mut self, _batch: &[Request<Self::Key>]) -> anyhow::Result<()> {
        Ok(())
    }

    /// The text that has been streamed since the last call.
    async fn on_text(&mut self, _deltas: Vec<(Self::Key, Delta)>) -> anyhow::Result<()> {
        Ok(())
    }

    /// An error ends the loop.
    async fn on_reply(&mut self, key: Self::Key, result: Result<Reply, ChatError>) -> anyhow::Result<()>;
}

/// Sends the workload's next batch whenever fewer than `concurrency` requests are in flight.
///
/// The error is a [`StopCause`] if the cap or `stop` ended the work. After any error, the replies in flight are still
/// awaited and passed on, since they are paid for.
pub async fn ask<W: Workload>(
    workload: &mut W,
    spending: &mut Spending<'_>,
    concurrency: usize,
    stop: &CancellationToken,
) -> anyhow::Result<()> {
    let (delta_sender, deltas) = unbounded_channel();
    let mut asker = Asker { workload, spending, in_flight: JoinSet::new(), held_back: None, delta_sender, deltas };
    let ending = asker.send_all(concurrency, stop).await;
    asker.collect_the_rest(stop).await;
    ending
}

struct Asker<'a, 'run, W: Workload> {
    workload: &'a mut W,
    spending: &'a mut Spending<'run>,
    in_flight: JoinSet<Answered<W::Key>>,
    /// A batch that did not fit under the cap. It may fit once the replies in flight have used less than their most.
    held_back: Option<Vec<Request<W::Key>>>,
    delta_sender: UnboundedSender<(W::Key, Delta)>,
    deltas: UnboundedReceiver<(W::Key, Delta)>,
}

struct Answered<Key> {
    key: Key,
    reservation: Reservation,
    result: Result<Reply, ChatError>,
}

impl<W: Workload> Asker<'_, '_, W> {
    async fn send_all(&mut self, concurrency: usize, stop: &CancellationToken) -> anyhow::Result<()> {
        while !stop.is_cancelled() {
            // Replies go first, since one of them may be a reason to send nothing more.
            if let Some(answered) = self.in_flight.try_join_next() {
                self.take_reply(answered?).await?;
                continue;
            }
            if self.in_flight.len() < concurrency && self.try_send_batch().await? {
                continue;
            }
            if self.in_flight.is_empty() {
                return if self.held_back.is_some() { Err(StopCause::Cap.into()) } else { Ok(()) };
            }
            self.wait_for_a_reply().await?;
        }
        Err(StopCause::Request.into())
    }

    async fn collect_the_rest(&mut self, stop: &CancellationToken) {
        let deadline = async {
            stop.cancelled().await;
            tokio::time::sleep(GRACE).await;
        };
        let collecting = async {
            while !self.in_flight.is_empty() {
                // The work already has its reason for ending.
                let _ = self.wait_for_a_reply().await;
            }
        };
        tokio::select! {
            () = collecting => {}
            () = deadline => {}
        }
    }

    /// Returns false if there is no batch, or if it does not fit under the cap.
    async fn try_send_batch(&mut self) -> anyhow::Result<bool> {
        if self.held_back.is_none() {
            self.held_back = self.workload.next_batch().await?;
        }
        let Some(batch) = self.held_back.take() else { return Ok(false) };
        let chats: Vec<&ChatRequest> = batch.iter().map(|request| &request.chat).collect();
        let Some(reservations) = self.spending.reserve(&chats).await? else {
            self.held_back = Some(batch);
            return Ok(false);
        };
        self.workload.on_sending(&batch).await?;
        let first_has_begun = CancellationToken::new();
        for (position, (request, reservation)) in batch.into_iter().zip(reservations).enumerate() {
            // A service caches the start that the prompts share only once it has begun to answer one of them.
            let waits_for_first = position > 0 && request.chat.cacheable_parts().is_some();
            let first_has_begun = first_has_begun.clone();
            let deltas = self.delta_sender.clone();
            self.in_flight.spawn(async move {
                if waits_for_first {
                    first_has_begun.cancelled().await;
                }
                let _signal_at_the_end = first_has_begun.drop_guard_ref();
                let on_delta = |delta| {
                    first_has_begun.cancel();
                    let _ = deltas.send((request.key.clone(), delta));
                };
                let result = request.model.chat(&request.chat, &on_delta).await;
                Answered { key: request.key, reservation, result }
            });
        }
        Ok(true)
    }

    /// Returns after one reply, or sooner to pass on streamed text.
    async fn wait_for_a_reply(&mut self) -> anyhow::Result<()> {
        match tokio::time::timeout(TEXT_INTERVAL, self.in_flight.join_next()).await {
            Ok(Some(answered)) => self.take_reply(answered?).await,
            Ok(None) | Err(_) => self.pass_on_text().await,
        }
    }

    async fn take_reply(&mut self, Answered { key, reservation, result }: Answered<W::Key>) -> anyhow::Result<()> {
        let used = usage_of(&result);
        self.pass_on_text().await?;
        let taken = self.workload.on_reply(key, result).await;
        let settled = self.spending.settle(reservation, used).await;
        taken.and(settled)
    }

    async fn pass_on_text(&mut self) -> anyhow::Result<()> {
        let deltas: Vec<_> = std::iter::from_fn(|| self.deltas.try_recv().ok()).collect();
        if deltas.is_empty() {
            return Ok(());
        }
        self.workload.on_text(deltas).await
    }
}
