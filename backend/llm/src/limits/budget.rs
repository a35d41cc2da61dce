//! A hard cap on spending. A request is sent only if the cap holds even when it, and every other request in flight,
//! uses the most that it can.

use std::collections::HashMap;

use graphmoot_core::chat::{Limits, Usage};

pub struct Budget {
    limits: Limits,
    /// A request whose usage was never reported counts with its whole reservation.
    spent: Usage,
    in_flight: HashMap<String, Usage>,
}

impl Budget {
    pub fn new(limits: Limits, spent: Usage) -> Self {
        Self { limits, spent, in_flight: HashMap::new() }
    }

    /// Reserves the most that the request can use, if the cap allows it. Returns whether it did.
    pub fn try_reserve(&mut self, request: &str, worst_case: Usage) -> bool {
        let mut total = self.committed();
        total += worst_case;
        let fits = self.limits.allow(total);
        if fits {
            self.in_flight.insert(request.to_owned(), worst_case);
        }
        fits
    }

    /// Replaces a reservation by what was really used, where that is known.
    pub fn settle(&mut self, request: &str, used: Option<Usage>) {
        let reserved = self.in_flight.remove(request);
        self.spent += used.or(reserved).unwrap_or_default();
    }

    /// What has been spent or reserved.
    pub fn committed(&self) -> Usage {
        self.in_flight.values().copied().chain([self.spent]).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn requests_in_flight_count_at_their_worst() {
        let tokens = |output_tokens| Usage::of(0, output_tokens);
        let mut budget = Budget::new(Limits { token_cap: Some(100), ..Limits::default() }, tokens(10));
        assert!(budget.try_reserve("a", tokens(40)));
        assert!(budget.try_reserve("b", tokens(40)));
        assert!(!budget.try_reserve("c", tokens(40)));
        budget.settle("a", Some(tokens(5)));
        budget.settle("b", None);
        assert_eq!(budget.committed(), tokens(55));
        assert!(budget.try_reserve("c", tokens(45)));
        assert!(!budget.try_reserve("d", tokens(1)));
    }
}
