//! A benchmark run: what it stores, and how many tokens it is expected to take.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::generate::{Item, Slice};
use super::{Answer, Encoding, Prompting, Response, Verdict};
use crate::chat::{Price, Usage};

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct GradedItem {
    #[serde(flatten)]
    pub answered: Answered,
    pub verdict: Verdict,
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
