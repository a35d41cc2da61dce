//! A benchmark run: what it asks, what it may spend, and what it stores.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::generate::{Item, Slice};
use super::{Answer, Encoding, Prompting, Response};
use crate::chat::Usage;

/// What a chat template adds to a prompt, at most.
const TEMPLATE_TOKENS: u64 = 64;

/// Money for a million tokens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Price {
    pub input: f64,
    pub output: f64,
}

impl Price {
    pub fn of(self, usage: Usage) -> f64 {
        (self.input * usage.input_tokens as f64 + self.output * usage.output_tokens as f64) / 1e6
    }
}

/// How fast and how far a run may go. These may change when it is resumed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Limits {
    pub concurrency: Option<usize>,
    pub requests_per_minute: Option<f64>,
    pub token_cap: Option<u64>,
    pub money_cap: Option<f64>,
    pub price: Option<Price>,
}

impl Limits {
    pub fn check(&self) -> Result<(), String> {
        let amounts = self.price.into_iter().flat_map(|price| [price.input, price.output]).chain(self.money_cap);
        if self.concurrency.is_some_and(|concurrency| !(1..=1024).contains(&concurrency)) {
            Err("concurrency must be from 1 to 1024".to_owned())
        } else if self.requests_per_minute.is_some_and(|rate| !(0.01..=1e9).contains(&rate)) {
            Err("the requests a minute must be 0.01 or more".to_owned())
        } else if amounts.into_iter().any(|amount| !amount.is_finite() || amount < 0.0) {
            Err("prices and the money cap must be numbers of 0 or more".to_owned())
        } else if self.money_cap.is_some() && self.price.is_none() {
            Err("a money cap needs the model's price for input and output tokens".to_owned())
        } else {
            Ok(())
        }
    }

    /// The caps that remain for one run, where others that share them have spent this much.
    pub fn left_after(&self, spent: Usage) -> Self {
        let cost = self.price.map_or(0.0, |price| price.of(spent));
        Self {
            token_cap: self.token_cap.map(|cap| cap.saturating_sub(spent.tokens())),
            money_cap: self.money_cap.map(|cap| (cap - cost).max(0.0)),
            ..self.clone()
        }
    }

    pub fn allow(&self, total: Usage) -> bool {
        self.token_cap.is_none_or(|cap| total.tokens() <= cap)
            && self.money_cap.zip(self.price).is_none_or(|(cap, price)| price.of(total) <= cap)
    }
}

/// The most that a request can use: no token is shorter than a byte.
pub fn worst_case(prompt: &str, max_tokens: u32) -> Usage {
    Usage::of(prompt.len() as u64 + TEMPLATE_TOKENS, max_tokens.into())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = BenchmarkEvent))]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// Replaces any earlier answer to the item.
    Answered(Box<Answered>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Answered {
    #[serde(flatten)]
    pub item: Item,
    #[serde(flatten)]
    pub response: Response,
    pub usage: Option<Usage>,
    /// The reply came from the cache, and cost nothing.
    pub cached: bool,
    /// The request that was really sent, without its messages.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub settings: serde_json::Value,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Forecast {
    pub items: u64,
    pub skipped: u64,
    /// With replies as long as a brief right one.
    pub expected: Usage,
    /// With every reply as long as allowed.
    pub at_most: Usage,
}

impl Forecast {
    pub fn of(slice: &Slice, max_tokens: u32) -> Self {
        let mut forecast = Self::default();
        let flow = slice.for_each_item(|item| {
            let input_tokens = rough_tokens(&item.prompt);
            forecast.expected += Usage::of(input_tokens, rough_reply_tokens(&item).min(max_tokens.into()));
            forecast.at_most += Usage::of(input_tokens, max_tokens.into());
            ControlFlow::<()>::Continue(())
        });
        let tally = flow.continue_value().unwrap_or_default();
        Self { items: tally.items, skipped: tally.skipped, ..forecast }
    }

    pub fn sentence(&self, price: Option<Price>) -> String {
        use crate::wording::{counted, thousands};
        let input = self.expected.input_tokens;
        let output = self.expected.output_tokens;
        let most = self.at_most.output_tokens;
        let cost = price.map_or(String::new(), |price| {
            format!(
                " That costs about {:.2}, and at most about {:.2}.",
                price.of(self.expected),
                price.of(self.at_most)
            )
        });
        let skipped = if self.skipped > 0 {
            format!(" ({} impossible ones skipped)", thousands(self.skipped))
        } else {
            String::new()
        };
        format!(
            "{}{skipped}: about {} input and {} output tokens, or {} if every reply runs to its limit.{cost}",
            counted(self.items as usize, "item"),
            thousands(input),
            thousands(output),
            thousands(most),
        )
    }
}

/// Tokenizers give about a token to a word, to each digit or sign, and to the space before a digit.
fn rough_tokens(text: &str) -> u64 {
    let starts_token = |pair: &[u8]| match pair[1] {
        b'0'..=b'9' => 1 + u64::from(pair[0] == b' '),
        b' ' => 0,
        byte if byte.is_ascii_alphabetic() => u64::from(!pair[0].is_ascii_alphabetic()),
        _ => u64::from(!pair[0].is_ascii_punctuation()),
    };
    30 + text.as_bytes().windows(2).map(starts_token).sum::<u64>()
}

fn rough_reply_tokens(item: &Item) -> u64 {
    let graph = &item.problem.graph;
    let per_graph = match item.problem.encoding {
        Encoding::AdjacencyMatrix => 2 * u64::from(graph.nodes).pow(2) + 2 * u64::from(graph.nodes),
        _ => 9 * graph.edges.len() as u64 + 4 * u64::from(graph.nodes),
    };
    let graphs_printed = match item.prompting {
        Prompting::Map => item.problem.operations.len() as u64,
        Prompting::ZeroShot => u64::from(matches!(item.answer, Answer::Graph { .. })),
        Prompting::Cot1 | Prompting::Cot2 | Prompting::Cot3 => 1,
    };
    100 + per_graph * graphs_printed
}
