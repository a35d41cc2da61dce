//! Limits on how much is asked of a model, and how fast.

mod backoff;
mod budget;
mod rate_limiter;

pub(crate) use backoff::LONGEST_WAIT;
pub use backoff::backoff;
pub use budget::{Budget, Reservation, UNKNOWN_EXTRA_TOKENS};
pub(crate) use rate_limiter::RateLimiter;
