//! Spaces requests out. A wait that the service asks of one request holds for all.

use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

pub(crate) struct RateLimiter {
    interval: Duration,
    /// Held while waiting, so that requests go in the order in which they came.
    next_turn: Mutex<Instant>,
    paused_until: Mutex<Instant>,
}

impl RateLimiter {
    pub fn new(requests_per_minute: Option<f64>) -> Self {
        let interval =
            requests_per_minute.and_then(|rate| Duration::try_from_secs_f64(60.0 / rate).ok()).unwrap_or_default();
        Self { interval, next_turn: Mutex::new(Instant::now()), paused_until: Mutex::new(Instant::now()) }
    }

    pub async fn wait_turn(&self) {
        let mut next_turn = self.next_turn.lock().await;
        loop {
            let until = (*self.paused_until.lock().await).max(*next_turn);
            if until <= Instant::now() {
                break;
            }
            sleep_until(until).await;
        }
        *next_turn = Instant::now() + self.interval;
    }

    pub async fn pause_for(&self, wait: Duration) {
        let mut paused_until = self.paused_until.lock().await;
        *paused_until = (*paused_until).max(Instant::now() + wait);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn turns_keep_to_the_rate_and_to_a_pause() {
        let limiter = RateLimiter::new(Some(6.0));
        let started = Instant::now();
        futures::future::join_all([limiter.wait_turn(), limiter.wait_turn(), limiter.wait_turn()]).await;
        assert_eq!(started.elapsed().as_secs(), 20);
        limiter.pause_for(Duration::from_secs(45)).await;
        limiter.wait_turn().await;
        assert_eq!(started.elapsed().as_secs(), 65);
    }
}
