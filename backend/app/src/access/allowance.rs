//! Limits how often visitors may come, and how many tokens they may spend.

use std::net::IpAddr;

use anyhow::bail;
use graphmoot_core::chat::{Limits, Usage, worst_case};

use crate::clock::now_seconds;
use crate::config::Visitors;
use crate::ids::digest;
use crate::refusal::Refusal;
use crate::store::Store;

pub const REPLY_TOKENS: u32 = 2048;
/// A matrix of 80 nodes.
const MAX_PROMPT_BYTES: usize = 16_000;
/// Failed requests are free, but a network may send only this many times its hourly requests in all.
const TRIES_FOR_EACH_REQUEST: u32 = 5;
const HOUR: i64 = 60 * 60;
const DAY: i64 = 24 * HOUR;

/// What tells visitors apart: an IPv4 address, or the /64 of IPv6 addresses that one household has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Network(u128);

impl Network {
    pub fn of(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V4(address) => address.to_bits().into(),
            IpAddr::V6(address) => address.to_bits() >> 64 << 64,
        })
    }

    /// Counts one more of the action in this hour, and returns the counter. `None` if the network is at the limit.
    async fn try_count(self, store: &Store, action: &str, hourly_limit: u32) -> anyhow::Result<Option<String>> {
        let hour = now_seconds() / HOUR;
        let counter = digest(format!("{action} {} {hour}", self.0).as_bytes());
        let is_counted = store.try_add_to_counter(&counter, 1, hourly_limit.into(), HOUR).await?;
        Ok(is_counted.then_some(counter))
    }
}

/// Counts a worker who joins a study.
pub async fn count_join(store: &Store, visitors: &Visitors, network: Network) -> anyhow::Result<()> {
    if network.try_count(store, "join", visitors.hourly_joins).await?.is_none() {
        bail!(Refusal::too_many("too many have joined from your network within this hour: try again later"));
    }
    Ok(())
}

/// The most tokens that a visitor's request can use, taken from the day's allowance before the request is sent.
///
/// One that is dropped stays counted in full, since a service may bill a request that the visitor has left.
pub struct Reservation {
    /// The network's requests in this hour.
    requests_counter: String,
    /// All visitors' tokens on this day.
    tokens_counter: String,
    tokens: i64,
}

impl Reservation {
    /// `extra_tokens` is the reasoning that the service may bill on top of the reply's limit.
    pub async fn make(
        store: &Store,
        visitors: &Visitors,
        network: Network,
        prompt: &str,
        extra_tokens: u64,
    ) -> anyhow::Result<Self> {
        if prompt.len() > MAX_PROMPT_BYTES {
            let kilobytes = MAX_PROMPT_BYTES / 1000;
            bail!(Refusal::Invalid(format!("a visitor's prompt may have {kilobytes} KB: use a smaller graph")));
        }
        let hourly_limit = visitors.hourly_requests;
        let Some(requests_counter) = network.try_count(store, "ask", hourly_limit).await? else {
            bail!(Refusal::TooMany(format!("a visitor may ask {hourly_limit} times an hour: try again later")));
        };
        let hourly_tries = hourly_limit.saturating_mul(TRIES_FOR_EACH_REQUEST);
        let tokens_counter = format!("day {}", now_seconds() / DAY);
        let tokens = capped(worst_case(prompt, REPLY_TOKENS).tokens().saturating_add(extra_tokens));
        let cause = if network.try_count(store, "try", hourly_tries).await?.is_none() {
            "too many requests from your network have failed within this hour: try again later"
        } else if !store.try_add_to_counter(&tokens_counter, tokens, visitors.daily_tokens.into(), DAY).await? {
            "today's allowance for visitors is spent: try again tomorrow"
        } else {
            return Ok(Self { requests_counter, tokens_counter, tokens });
        };
        store.subtract_from_counter(&requests_counter, 1).await?;
        bail!(Refusal::too_many(cause))
    }

    /// Holds all attempts at the request together to what was reserved.
    pub fn limits(&self) -> Limits {
        Limits { token_cap: Some(self.tokens as u64), ..Limits::default() }
    }

    /// Gives back the tokens that the request did not use, or takes those that it used beyond them.
    pub async fn settle(self, store: &Store, usage: Usage) -> anyhow::Result<()> {
        store.subtract_from_counter(&self.tokens_counter, self.tokens - capped(usage.tokens())).await
    }

    /// Gives the visitor back a request that failed. Its tokens stay counted if the service is likely to bill it.
    pub async fn refund(self, store: &Store, is_likely_billed: bool) -> anyhow::Result<()> {
        store.subtract_from_counter(&self.requests_counter, 1).await?;
        if is_likely_billed {
            return Ok(());
        }
        self.settle(store, Usage::default()).await
    }
}

/// No allowance is larger, and a counter cannot overflow with it.
fn capped(tokens: u64) -> i64 {
    u32::try_from(tokens).unwrap_or(u32::MAX).into()
}
