//! How long to wait before a request is sent again.

use std::hash::{BuildHasher, RandomState};
use std::time::Duration;

const FIRST_BACKOFF: Duration = Duration::from_millis(400);
/// With a quarter taken off, it is still over a minute, which is what most rate limits are counted in.
const LONGEST_BACKOFF: Duration = Duration::from_secs(82);
/// A service that keeps a run waiting for longer stops it, and it can be resumed.
pub(crate) const LONGEST_WAIT: Duration = Duration::from_secs(300);

/// Doubles with each failure, less up to a quarter at random so that concurrent requests drift apart.
pub fn backoff(failures: u32) -> Duration {
    let doubled = FIRST_BACKOFF.saturating_mul(2_u32.saturating_pow(failures.saturating_sub(1)));
    let random_share = (RandomState::new().hash_one(failures) % 256) as f64 / 256.0;
    doubled.min(LONGEST_BACKOFF).mul_f64(1.0 - random_share / 4.0)
}
