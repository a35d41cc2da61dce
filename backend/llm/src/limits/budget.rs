//! A hard cap on spending. A request is sent only if the cap holds even when it, and every other request in flight,
//! uses the most that it can.

use std::collections::HashMap;

use graphmoot_core::chat::{ChatRequest, Limits, Usage};

/// The extra reasoning that a failed request is taken to have used, while its model's is unknown.
pub const UNKNOWN_EXTRA_TOKENS: u64 = 32_768;

pub struct Budget {
    limits: Limits,
    /// What was reported, and the worst case of each open request.
    counted: Usage,
    by_model: HashMap<String, Account>,
}

#[derive(Default)]
struct Account {
    /// The reasoning that the service may bill for one request, on top of its `max_tokens`, once that is known.
    extra_tokens: Option<u64>,
    /// Those in flight, and those whose usage was never reported.
    open_requests: u64,
    /// Those of the open requests that failed.
    failures: u64,
}

impl Account {
    fn has_failures_of_unknown_cost(&self) -> bool {
        self.extra_tokens.is_none() && self.failures > 0
    }

    /// After one failure of unknown cost, the next request may well be another.
    fn extra_for_next_request(&self) -> u64 {
        if self.has_failures_of_unknown_cost() { UNKNOWN_EXTRA_TOKENS } else { self.extra_tokens.unwrap_or(0) }
    }

    fn extra_for_open_requests(&self) -> Usage {
        match self.extra_tokens {
            Some(tokens) => Usage::of(0, tokens).times(self.open_requests),
            None => Usage::of(0, UNKNOWN_EXTRA_TOKENS).times(self.failures),
        }
    }
}

/// One request's share of the budget. It stays counted in full unless it is settled.
pub struct Reservation {
    model: String,
    worst_case: Usage,
}

impl Budget {
    pub fn new(limits: Limits, spent: Usage) -> Self {
        Self { limits, counted: spent, by_model: HashMap::new() }
    }

    /// It also holds for the model's requests that are already open.
    pub fn set_extra_tokens(&mut self, model: &str, extra_tokens: u64) {
        self.by_model.entry(model.to_owned()).or_default().extra_tokens = Some(extra_tokens);
    }

    /// Whether the cap has room for all of these requests, each to its model.
    pub fn has_room_for<'a>(&self, requests: impl IntoIterator<Item = (&'a str, &'a ChatRequest)>) -> bool {
        let mut total = self.committed();
        total += self.needed_for(requests);
        self.limits.allow(total)
    }

    /// The most that these requests can use.
    pub fn needed_for<'a>(&self, requests: impl IntoIterator<Item = (&'a str, &'a ChatRequest)>) -> Usage {
        let mut total = Usage::default();
        for (model, request) in requests {
            total += request.worst_case();
            total += Usage::of(0, self.by_model.get(model).map_or(0, Account::extra_for_next_request));
        }
        total
    }

    pub fn reserve(&mut self, model: &str, request: &ChatRequest) -> Reservation {
        let worst_case = request.worst_case();
        self.counted += worst_case;
        self.by_model.entry(model.to_owned()).or_default().open_requests += 1;
        Reservation { model: model.to_owned(), worst_case }
    }

    /// Replaces a reservation by what was really used.
    pub fn settle(&mut self, Reservation { model, worst_case }: Reservation, used: Usage) {
        self.counted -= worst_case;
        self.counted += used;
        self.by_model.entry(model).and_modify(|account| account.open_requests -= 1);
    }

    /// For a request that may have been billed, and has no usage to settle it with. It stays counted.
    pub fn keep_as_failed(&mut self, reservation: Reservation) {
        self.by_model.entry(reservation.model).or_default().failures += 1;
    }

    pub fn has_failures_of_unknown_cost(&self) -> bool {
        self.by_model.values().any(Account::has_failures_of_unknown_cost)
    }

    /// Whether the cap is passed even without the extra reasoning that open requests may have used.
    pub fn is_overspent(&self) -> bool {
        !self.limits.allow(self.counted)
    }

    /// What has been spent or reserved.
    pub fn committed(&self) -> Usage {
        self.by_model.values().map(Account::extra_for_open_requests).chain([self.counted]).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A request whose worst case is this many tokens.
    fn request(max_tokens: u32) -> ChatRequest {
        ChatRequest { messages: Vec::new(), ..ChatRequest::free_text("", max_tokens) }
    }

    fn budget(cap: u64, spent: u64) -> Budget {
        Budget::new(Limits { token_cap: Some(cap), ..Limits::default() }, Usage::of(0, spent))
    }

    #[test]
    fn open_requests_count_at_their_worst() {
        let mut budget = budget(100, 10);
        let reported = budget.reserve("m", &request(40));
        budget.reserve("m", &request(40));
        assert!(!budget.has_room_for([("m", &request(11))]));
        budget.settle(reported, Usage::of(0, 5));
        assert_eq!(budget.committed().tokens(), 55);
        assert!(budget.has_room_for([("m", &request(45))]));
        assert!(!budget.has_room_for([("m", &request(45)), ("m", &request(1))]));
    }

    #[test]
    fn a_failure_counts_at_the_bound_until_the_models_reasoning_is_known() {
        let mut budget = budget(50_000, 0);
        let failed = budget.reserve("m", &request(10));
        budget.keep_as_failed(failed);
        assert_eq!(budget.committed().tokens(), 10 + UNKNOWN_EXTRA_TOKENS);
        assert!(!budget.has_room_for([("m", &request(10))]));
        budget.set_extra_tokens("m", 0);
        assert_eq!(budget.committed().tokens(), 10);
    }

    #[test]
    fn extra_reasoning_counts_for_the_requests_that_were_open_when_it_became_known() {
        let mut budget = budget(1000, 0);
        budget.reserve("thinks", &request(10));
        budget.set_extra_tokens("thinks", 500);
        assert_eq!(budget.committed().tokens(), 510);
        assert!(!budget.has_room_for([("thinks", &request(10))]));
        assert!(budget.has_room_for([("other", &request(10))]));
    }
}
