//! What strangers may spend, and how often they may come. A request is counted at its worst before it leaves.

use std::net::IpAddr;

use graphmoot_core::chat::{Usage, worst_case};
use jiff::Timestamp;
use serde::Deserialize;

use crate::app::{Refusal, digest};
use crate::store::Store;

pub const REPLY_TOKENS: u32 = 2048;
/// A matrix of 80 nodes.
const MAX_PROMPT_BYTES: usize = 16_000;
const HOUR: i64 = 60 * 60;
const DAY: i64 = 24 * HOUR;

/// `[visitors]` in graphmoot.toml.
#[derive(Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Visitors {
    /// The one that they may ask.
    pub model: Option<String>,
    /// For all of them together, from midnight UTC.
    daily_tokens: u32,
    hourly_requests: u32,
    /// A lecture hall may share one address.
    hourly_joins: u32,
    /// Whether the last address in `X-Forwarded-For` is the visitor's. Without a proxy, anyone could make that up.
    pub behind_proxy: bool,
}

impl Default for Visitors {
    fn default() -> Self {
        Self { model: None, daily_tokens: 0, hourly_requests: 20, hourly_joins: 500, behind_proxy: false }
    }
}

/// What tells strangers apart: an IPv4 address, or the /64 of IPv6 addresses that one household has.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Network(u128);

impl Network {
    pub fn of(address: IpAddr) -> Self {
        Self(match address.to_canonical() {
            IpAddr::V4(address) => address.to_bits().into(),
            IpAddr::V6(address) => address.to_bits() >> 64 << 64,
        })
    }

    async fn may(self, store: &Store, deed: &str, times_an_hour: u32) -> anyhow::Result<bool> {
        let counter = digest(format!("{deed} {} {}", self.0, Timestamp::now().as_second() / HOUR).as_bytes());
        store.draw_on(&counter, 1, times_an_hour.into(), HOUR).await
    }
}

pub struct Reservation {
    counter: String,
    tokens: i64,
}

impl Visitors {
    pub fn check(&self) -> anyhow::Result<()> {
        anyhow::ensure!(self.model.is_some() == (self.daily_tokens > 0), "`model` and `daily_tokens` need each other");
        Ok(())
    }

    pub async fn count_join(&self, store: &Store, worker: Network) -> anyhow::Result<()> {
        if !worker.may(store, "join", self.hourly_joins).await? {
            Err(Refusal::TooMany(
                "too many have joined from your network within this hour: try again later".to_owned(),
            ))?;
        }
        Ok(())
    }

    pub async fn reserve(&self, store: &Store, visitor: Network, prompt: &str) -> anyhow::Result<Reservation> {
        if prompt.len() > MAX_PROMPT_BYTES {
            Err(Refusal::Invalid(format!(
                "a visitor's prompt may have {} KB: use a smaller graph",
                MAX_PROMPT_BYTES / 1000
            )))?;
        }
        if !visitor.may(store, "ask", self.hourly_requests).await? {
            Err(Refusal::TooMany(format!(
                "a visitor may ask {} times an hour: try again later",
                self.hourly_requests
            )))?;
        }
        let counter = format!("day {}", Timestamp::now().as_second() / DAY);
        let tokens = worst_case(prompt, REPLY_TOKENS).tokens() as i64;
        if store.draw_on(&counter, tokens, self.daily_tokens.into(), DAY).await? {
            Ok(Reservation { counter, tokens })
        } else {
            Err(Refusal::TooMany("today's allowance for visitors is spent: try again tomorrow".to_owned()).into())
        }
    }
}

impl Reservation {
    pub async fn settle(self, store: &Store, usage: Usage) -> anyhow::Result<()> {
        store.give_back(&self.counter, self.tokens - i64::from(u32::try_from(usage.tokens()).unwrap_or(u32::MAX))).await
    }
}
