//! The loop that sends requests to models: several at a time, within the cap, and until it is told to stop.

use std::collections::VecDeque;
use std::time::Duration;

use graphmoot_core::api::StopCause;
use graphmoot_core::chat::{Delta, Reply, Usage};
use graphmoot_llm::{ChatError, ChatErrorKind, Reservation};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::task::JoinSet;
use tokio_util::sync::CancellationToken;

use super::attempt::{Attempt, Outcome};
use super::spending::{Clearance, Spending};
use super::workload::{Request, Workload};

pub const DEFAULT_CONCURRENCY: usize = 4;
/// Replies in flight are paid for, so after a stop the loop waits this long for them.
const GRACE: Duration = Duration::from_secs(5);

/// Sends the workload's next batch whenever fewer than `concurrency` requests are in flight.
///
/// The error is a [`StopCause`] if the cap, the service's own limit or `stop` ended the work. After any error, the
/// replies in flight are still awaited and passed on, since they are paid for.
pub async fn ask<W: Workload>(
    workload: &mut W,
    spending: &mut Spending<'_>,
    concurrency: usize,
    stop: &CancellationToken,
) -> anyhow::Result<()> {
    let (delta_sender, deltas) = unbounded_channel();
    let mut asker = Asker {
        workload,
        spending,
        in_flight: JoinSet::new(),
        unsent: Vec::new(),
        to_send_again: VecDeque::new(),
        needed: Usage::default(),
        delta_sender,
        deltas,
    };
    let ending = asker.send_all(concurrency, stop).await;
    asker.collect_the_rest(stop).await;
    let saved = asker.spending.save().await;
    ending.and(saved)
}

struct Asker<'a, 'run, W: Workload> {
    workload: &'a mut W,
    spending: &'a mut Spending<'run>,
    in_flight: JoinSet<Answered<W::Key>>,
    /// What is left of the latest batch. It may fit once the replies in flight have used less than their most.
    unsent: Vec<Request<W::Key>>,
    to_send_again: VecDeque<Attempt<W::Key>>,
    /// The room under the cap that the latest requests to be held back would take.
    needed: Usage,
    delta_sender: UnboundedSender<(W::Key, Delta)>,
    deltas: UnboundedReceiver<(W::Key, Delta)>,
}

struct Answered<Key> {
    attempt: Attempt<Key>,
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
            let has_sent = match self.to_send_again.pop_front() {
                Some(attempt) => self.try_send_again(attempt).await?,
                None => self.in_flight.len() < concurrency && self.try_send_batch().await?,
            };
            if has_sent {
                continue;
            }
            if self.in_flight.is_empty() {
                return self.ending();
            }
            self.wait_for_a_reply().await?;
        }
        Err(StopCause::Request.into())
    }

    /// For when nothing is in flight, and nothing more can be sent.
    fn ending(&self) -> anyhow::Result<()> {
        if !self.unsent.is_empty() || !self.to_send_again.is_empty() {
            return Err(self.spending.cap_reached(self.needed).into_error());
        }
        if let Some(passed) = self.spending.cap_passed() {
            tracing::warn!("{passed}");
        }
        Ok(())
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

    /// Returns false if there is no batch, or if it must wait for the cap's sake.
    async fn try_send_batch(&mut self) -> anyhow::Result<bool> {
        if self.unsent.is_empty() {
            let Some(batch) = self.workload.next_batch().await? else { return Ok(false) };
            self.unsent = batch;
        }
        for request in &mut self.unsent {
            self.spending.room.apply(&request.model, &mut request.chat);
        }
        let count = match self.spending.clearance(&self.unsent).await? {
            Clearance::All => self.unsent.len(),
            Clearance::FirstAlone if self.in_flight.is_empty() => 1,
            Clearance::FirstAlone => return Ok(false),
            Clearance::OverCap(needed) => {
                self.needed = needed;
                return Ok(false);
            }
        };
        let requests: Vec<_> = self.unsent.drain(..count).collect();
        let reservations = self.spending.reserve(&requests).await?;
        self.workload.on_sending(&requests).await?;
        self.spawn(requests.into_iter().map(Attempt::first).collect(), reservations);
        Ok(true)
    }

    /// Returns false, and keeps the attempt, if it does not fit under the cap.
    async fn try_send_again(&mut self, attempt: Attempt<W::Key>) -> anyhow::Result<bool> {
        let request = std::slice::from_ref(&attempt.request);
        if let Clearance::OverCap(needed) = self.spending.clearance(request).await? {
            self.needed = needed;
            self.to_send_again.push_front(attempt);
            return Ok(false);
        }
        let reservations = self.spending.reserve(request).await?;
        self.delta_sender.send((attempt.request.key.clone(), Delta::Restart))?;
        self.spawn(vec![attempt], reservations);
        Ok(true)
    }

    fn spawn(&mut self, attempts: Vec<Attempt<W::Key>>, reservations: Vec<Reservation>) {
        let first_has_begun = CancellationToken::new();
        for (position, (attempt, reservation)) in attempts.into_iter().zip(reservations).enumerate() {
            // A service caches the start that the prompts share only once it has begun to answer one of them.
            let waits_for_first = position > 0 && attempt.request.chat.cacheable_parts().is_some();
            let first_has_begun = first_has_begun.clone();
            let deltas = self.delta_sender.clone();
            self.in_flight.spawn(async move {
                if let Some(delay) = attempt.delay() {
                    tokio::time::sleep(delay).await;
                }
                if waits_for_first {
                    first_has_begun.cancelled().await;
                }
                let _signal_at_the_end = first_has_begun.drop_guard_ref();
                let Request { key, model, chat } = &attempt.request;
                let on_delta = |delta| {
                    first_has_begun.cancel();
                    let _ = deltas.send((key.clone(), delta));
                };
                let result = model.chat(chat, &on_delta).await;
                Answered { attempt, reservation, result }
            });
        }
    }

    /// Returns after one reply, or sooner to pass on streamed text.
    async fn wait_for_a_reply(&mut self) -> anyhow::Result<()> {
        match tokio::time::timeout(W::TEXT_INTERVAL, self.in_flight.join_next()).await {
            Ok(Some(answered)) => self.take_reply(answered?).await,
            Ok(None) | Err(_) => self.pass_on_text().await,
        }
    }

    async fn take_reply(&mut self, Answered { attempt, reservation, result }: Answered<W::Key>) -> anyhow::Result<()> {
        let settled = self.spending.settle(reservation, &attempt.request, &result).await;
        self.pass_on_text().await?;
        let has_answers = match &result {
            Ok(reply) => self.spending.room.check_for_answers(&attempt.request.model, &attempt.request.chat, reply),
            Err(_) => Ok(()),
        };
        match attempt.outcome(result, &mut self.spending.room) {
            Outcome::SendAgain(attempt) => self.to_send_again.push_back(attempt),
            Outcome::Ended(_, Err(error)) if error.kind == ChatErrorKind::OverLimit => {
                return Err(anyhow::Error::new(StopCause::ServiceLimit).context(error));
            }
            Outcome::Ended(key, result) => self.workload.on_reply(key, result).await?,
        }
        settled?;
        Ok(has_answers?)
    }

    async fn pass_on_text(&mut self) -> anyhow::Result<()> {
        let deltas: Vec<_> = std::iter::from_fn(|| self.deltas.try_recv().ok()).collect();
        if deltas.is_empty() {
            return Ok(());
        }
        self.workload.on_text(deltas).await
    }
}
