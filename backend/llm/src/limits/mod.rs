//! Limits on how much is asked of a model, and how fast.

mod budget;
mod rate_limiter;

pub use budget::Budget;
pub(crate) use rate_limiter::RateLimiter;
