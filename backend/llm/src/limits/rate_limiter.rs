//! Spaces a model's requests out. A rate limit that one of them meets makes all wait, and fewer go at once.

use std::time::Duration;

use tokio::sync::{Mutex, watch};
use tokio::time::{Instant, sleep_until};

use super::backoff::{LONGEST_WAIT, backoff};

/// After this many replies in a row, one more request may be in flight.
const REPLIES_TO_WIDEN: u32 = 20;

pub(crate) struct RateLimiter {
    interval: Duration,
    /// Held while waiting, so that requests go in the order in which they came.
    next_turn: Mutex<Instant>,
    traffic: watch::Sender<Traffic>,
}

#[derive(Clone, Copy)]
struct Traffic {
    in_flight: usize,
    allowed_in_flight: usize,
    paused_until: Instant,
    replies_in_a_row: u32,
    /// Since the last reply: when a rate limit was first met, and how many pauses it has taken.
    limited_since: Option<Instant>,
    pauses: u32,
}

/// A request is in flight until this is dropped.
pub(crate) struct Turn<'a> {
    traffic: &'a watch::Sender<Traffic>,
}

impl RateLimiter {
    pub fn new(requests_per_minute: Option<f64>) -> Self {
        let interval =
            requests_per_minute.and_then(|rate| Duration::try_from_secs_f64(60.0 / rate).ok()).unwrap_or_default();
        let traffic = Traffic {
            in_flight: 0,
            allowed_in_flight: usize::MAX,
            paused_until: Instant::now(),
            replies_in_a_row: 0,
            limited_since: None,
            pauses: 0,
        };
        Self { interval, next_turn: Mutex::new(Instant::now()), traffic: watch::Sender::new(traffic) }
    }

    pub async fn wait_turn(&self) -> Turn<'_> {
        let mut next_turn = self.next_turn.lock().await;
        let mut updates = self.traffic.subscribe();
        loop {
            let traffic = *updates.borrow_and_update();
            let until = traffic.paused_until.max(*next_turn);
            if until > Instant::now() {
                sleep_until(until).await;
            } else if traffic.in_flight >= traffic.allowed_in_flight {
                // The sender is a field of `self`, so the channel cannot close.
                let _ = updates.changed().await;
            } else {
                break;
            }
        }
        *next_turn = Instant::now() + self.interval;
        self.traffic.send_modify(|traffic| traffic.in_flight += 1);
        Turn { traffic: &self.traffic }
    }

    pub fn pause_for(&self, wait: Duration) {
        self.traffic.send_modify(|traffic| traffic.pause_for(wait));
    }
}

impl Traffic {
    fn pause_for(&mut self, wait: Duration) {
        self.paused_until = self.paused_until.max(Instant::now() + wait);
    }

    fn slow_down(&mut self, asked: Option<Duration>) -> bool {
        // Requests that were sent together are refused together, which is one sign and not several.
        if self.paused_until <= Instant::now() {
            self.pauses += 1;
            self.allowed_in_flight = (self.in_flight.min(self.allowed_in_flight) / 2).max(1);
        }
        self.replies_in_a_row = 0;
        let waited = self.limited_since.get_or_insert_with(Instant::now).elapsed();
        let wait = backoff(self.pauses).max(asked.unwrap_or_default());
        let is_worth_waiting = waited.saturating_add(wait) <= LONGEST_WAIT;
        if is_worth_waiting {
            self.pause_for(wait);
        }
        is_worth_waiting
    }
}

impl Turn<'_> {
    pub fn note_reply(&self) {
        self.traffic.send_modify(|traffic| {
            traffic.limited_since = None;
            traffic.pauses = 0;
            traffic.replies_in_a_row += 1;
            if traffic.replies_in_a_row == REPLIES_TO_WIDEN {
                traffic.allowed_in_flight = traffic.allowed_in_flight.saturating_add(1);
                traffic.replies_in_a_row = 0;
            }
        });
    }

    /// After a rate limit: halves the concurrency, and pauses for no less than the service has `asked`.
    ///
    /// Returns false if the limit has lasted too long to wait for.
    pub fn slow_down(&self, asked: Option<Duration>) -> bool {
        let mut is_worth_waiting = false;
        self.traffic.send_modify(|traffic| is_worth_waiting = traffic.slow_down(asked));
        is_worth_waiting
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        self.traffic.send_modify(|traffic| traffic.in_flight -= 1);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn turns_keep_to_the_rate_and_to_the_wait_that_a_service_asks_for() {
        let limiter = RateLimiter::new(Some(6.0));
        let started = Instant::now();
        limiter.wait_turn().await;
        limiter.wait_turn().await;
        assert!(limiter.wait_turn().await.slow_down(Some(Duration::from_secs(45))));
        assert_eq!(started.elapsed().as_secs(), 20);
        assert!(!limiter.wait_turn().await.slow_down(Some(Duration::MAX)));
        assert_eq!(started.elapsed().as_secs(), 65);
    }

    #[tokio::test(start_paused = true)]
    async fn a_rate_limit_is_waited_out_for_minutes_however_many_requests_meet_it() {
        for request_count in [1, 50] {
            let limiter = RateLimiter::new(None);
            let sent = std::cell::RefCell::new(Vec::new());
            let keep_asking = async || {
                while limiter.wait_turn().await.slow_down(None) {
                    sent.borrow_mut().push(Instant::now());
                }
            };
            let started = Instant::now();
            futures::future::join_all((0..request_count).map(|_| keep_asking())).await;
            assert!((200..=300).contains(&started.elapsed().as_secs()), "{:?}", started.elapsed());
            assert!(sent.borrow().windows(2).any(|pair| (pair[1] - pair[0]).as_secs() >= 60));
        }
    }

    /// As many turns as can be had at once, up to 8.
    async fn take_turns(limiter: &RateLimiter) -> Vec<Turn<'_>> {
        let mut turns = Vec::new();
        for _ in 0..8 {
            turns.extend(tokio::time::timeout(Duration::from_secs(1), limiter.wait_turn()).await.ok());
        }
        turns
    }

    #[tokio::test(start_paused = true)]
    async fn a_rate_limit_halves_the_concurrency_and_replies_raise_it_again() {
        let limiter = RateLimiter::new(None);
        for turn in take_turns(&limiter).await {
            turn.slow_down(None);
        }
        assert_eq!(take_turns(&limiter).await.len(), 4);
        for _ in 0..REPLIES_TO_WIDEN {
            limiter.wait_turn().await.note_reply();
        }
        assert_eq!(take_turns(&limiter).await.len(), 5);
    }
}
