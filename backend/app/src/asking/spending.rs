//! Holds work to its cap. What a run has committed is stored before a request is sent, so a kill forgets nothing.

use std::collections::HashMap;

use graphmoot_core::chat::{Limits, Reply, Usage};
use graphmoot_llm::{Budget, ChatError, Reservation};

use super::cap_reached::CapReached;
use super::reasoning_record::ReasoningRecord;
use super::thinking_room::ThinkingRoom;
use super::workload::Request;
use crate::store::Store;

pub struct Spending<'a> {
    store: &'a Store,
    /// The run whose committed tokens are stored.
    run: Option<&'a str>,
    limits: &'a Limits,
    budget: Budget,
    stored: Usage,
    /// Whether a reply took the count past the cap.
    has_passed_cap: bool,
    is_likely_billed: bool,
    /// By their ids, which also name the models to the budget.
    records: HashMap<String, ReasoningRecord>,
    pub(super) room: ThinkingRoom,
}

/// How many of some requests may be sent now.
pub(super) enum Clearance {
    All,
    /// Until its model has reported a usage, nobody knows what a request can cost. So it goes with no other in flight.
    FirstAlone,
    /// With the most that they can use.
    OverCap(Usage),
}

impl<'a> Spending<'a> {
    pub async fn of_run(store: &'a Store, run: &'a str, limits: &'a Limits) -> anyhow::Result<Self> {
        let stored = store.committed(run).await?;
        let budget = Budget::new(limits.clone(), stored);
        Ok(Self { run: Some(run), budget, stored, ..Self::unstored(store, limits) })
    }

    /// For work that is not a run, and whose cap holds for one command.
    pub fn unstored(store: &'a Store, limits: &'a Limits) -> Self {
        Self {
            store,
            run: None,
            limits,
            budget: Budget::new(limits.clone(), Usage::default()),
            stored: Usage::default(),
            has_passed_cap: false,
            is_likely_billed: false,
            records: HashMap::new(),
            room: ThinkingRoom::default(),
        }
    }

    /// Whether a request whose reply was cut by the model's thinking is sent again, with a higher limit.
    pub fn with_room_to_think(mut self, is_given: bool) -> Self {
        self.room.is_given = is_given;
        self
    }

    pub fn limits(&self) -> &'a Limits {
        self.limits
    }

    pub fn committed(&self) -> Usage {
        self.budget.committed()
    }

    /// Whether any attempt got a reply, or failed in a way that a service is likely to bill.
    pub fn is_likely_billed(&self) -> bool {
        self.is_likely_billed
    }

    pub fn is_past_half(&self) -> bool {
        !self.limits.allow(self.committed().times(2))
    }

    pub(super) async fn clearance<Key: Sync>(&mut self, requests: &[Request<Key>]) -> anyhow::Result<Clearance> {
        let mut is_all_known = true;
        for request in requests {
            is_all_known &= self.extra_tokens(request).await?.is_some();
        }
        let ids: Vec<String> = requests.iter().map(record_id).collect();
        let addressed = ids.iter().map(String::as_str).zip(requests.iter().map(|request| &request.chat));
        Ok(if !self.budget.has_room_for(addressed.clone()) {
            Clearance::OverCap(self.budget.needed_for(addressed))
        } else if is_all_known || !self.limits.has_cap() {
            Clearance::All
        } else {
            Clearance::FirstAlone
        })
    }

    /// Why the work ends, when the cap has no room for `needed` more.
    pub(super) fn cap_reached(&self, needed: Usage) -> CapReached {
        self.cap_passed().unwrap_or_else(|| CapReached::before(needed, &self.budget, self.limits))
    }

    pub(super) fn cap_passed(&self) -> Option<CapReached> {
        (self.has_passed_cap && self.budget.is_overspent()).then(|| CapReached::passed(&self.budget, self.limits))
    }

    /// Loads the model's record the first time.
    async fn extra_tokens<Key: Sync>(&mut self, request: &Request<Key>) -> anyhow::Result<Option<u64>> {
        let id = record_id(request);
        if let Some(record) = self.records.get(&id) {
            return Ok(record.extra_tokens());
        }
        let effort = request.chat.sampling.reasoning_effort;
        let record = ReasoningRecord::load(self.store, &request.model.profile, effort).await?;
        let extra_tokens = record.extra_tokens();
        if let Some(tokens) = extra_tokens {
            self.budget.set_extra_tokens(&id, tokens);
        }
        self.records.insert(id, record);
        Ok(extra_tokens)
    }

    /// Reserves the most that each request can use. They must have their [`Clearance`].
    pub(super) async fn reserve<Key: Sync>(&mut self, requests: &[Request<Key>]) -> anyhow::Result<Vec<Reservation>> {
        let reserve = |request: &Request<Key>| self.budget.reserve(&record_id(request), &request.chat);
        let reservations = requests.iter().map(reserve).collect();
        self.save_committed().await?;
        Ok(reservations)
    }

    /// Replaces a reservation by what the attempt used. It stays in full if it may be billed and nobody said how much.
    pub(super) async fn settle<Key: Sync>(
        &mut self,
        reservation: Reservation,
        request: &Request<Key>,
        result: &Result<Reply, ChatError>,
    ) -> anyhow::Result<()> {
        self.is_likely_billed |= result.as_ref().err().is_none_or(|error| error.is_likely_billed);
        let used = match result {
            Ok(reply) => reply.usage,
            Err(error) => (!error.may_be_billed).then(Usage::default),
        };
        let Some(used) = used else {
            // Some services never report a usage, so a whole reply without one is no sign of hidden reasoning.
            if result.is_err() && self.limits.has_cap() {
                self.budget.keep_as_failed(reservation);
                self.save_committed().await?;
            }
            return Ok(());
        };
        self.budget.settle(reservation, used);
        self.has_passed_cap |= self.budget.is_overspent();
        let id = record_id(request);
        let has_reached_the_model = used.tokens() > 0;
        if has_reached_the_model && let Some(record) = self.records.get_mut(&id) {
            record.add(self.store, request.chat.max_tokens, used).await?;
            self.budget.set_extra_tokens(&id, record.extra_tokens().unwrap_or(0));
        }
        // A stored count that is too high keeps the cap, so that one waits for the next reservation.
        let committed = self.committed();
        if committed.input_tokens > self.stored.input_tokens || committed.output_tokens > self.stored.output_tokens {
            self.save_committed().await?;
        }
        Ok(())
    }

    /// Stores what has been settled and learnt since the last reservation.
    pub(super) async fn save(&mut self) -> anyhow::Result<()> {
        if self.run.is_some() {
            for record in self.records.values() {
                record.save_mean(self.store).await?;
            }
        }
        self.save_committed().await
    }

    async fn save_committed(&mut self) -> anyhow::Result<()> {
        let committed = self.committed();
        if let Some(run) = self.run.filter(|_| committed != self.stored) {
            self.store.set_committed(run, committed).await?;
            self.stored = committed;
        }
        Ok(())
    }
}

fn record_id<Key>(request: &Request<Key>) -> String {
    ReasoningRecord::id(&request.model.profile, request.chat.sampling.reasoning_effort)
}
