//! A hard cap on spending. A request is sent only if the cap holds even when it, and every other request in flight,
//! uses the most that it can.

use std::collections::HashMap;

use graphmoot_core::chat::{ChatRequest, Limits, Usage};

pub struct Budget {
    limits: Limits,
    /// What was reported, and the worst case of each open request.
    counted: Usage,
    by_model: HashMap<String, Account>,
}

#[derive(Default)]
struct Account {
    /// The reasoning that the service may bill for one request, on top of its `max_tokens`.
    extra_tokens: u64,
    /// Those in flight, and those whose usage was never reported.
    open_requests: u64,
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
        self.by_model.entry(model.to_owned()).or_default().extra_tokens = extra_tokens;
    }

    /// Whether the cap has room for all of these requests, each to its model.
    pub fn has_room_for<'a>(&self, requests: impl IntoIterator<Item = (&'a str, &'a ChatRequest)>) -> bool {
        let mut total = self.committed();
        for (model, request) in requests {
            total += request.worst_case();
            total += Usage::of(0, self.by_model.get(model).map_or(0, |account| account.extra_tokens));
        }
        self.limits.allow(total)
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

    /// What has been spent or reserved.
    pub fn committed(&self) -> Usage {
        let extra = |account: &Account| Usage::of(0, account.extra_tokens).times(account.open_requests);
        self.by_model.values().map(extra).chain([self.counted]).sum()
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
    fn extra_reasoning_counts_for_the_requests_that_were_open_when_it_became_known() {
        let mut budget = budget(1000, 0);
        budget.reserve("thinks", &request(10));
        budget.set_extra_tokens("thinks", 500);
        assert_eq!(budget.committed().tokens(), 510);
        assert!(!budget.has_room_for([("thinks", &request(10))]));
        assert!(budget.has_room_for([("other", &request(10))]));
    }
}
