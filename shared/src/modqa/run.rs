//! A benchmark run: what it stores, and how many tokens it is expected to take.

use serde::{Deserialize, Serialize};

use super::encoding::Encoding;
use super::generate::Item;
use super::prompt::Prompting;
use super::question::Answer;
use super::restating::Restatement;
use super::verdict::{Response, Verdict};
use crate::chat::{ExpectedReasoning, Price, Usage, rough_prompt_tokens};
use crate::wording::{counted, thousands};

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
    #[cfg_attr(feature = "schema", schema(value_type = Option<Object>))]
    pub settings: serde_json::Value,
    /// An extractor's words for the answer, where the grader could not read it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub restated: Option<Restatement>,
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
    /// With replies as long as a brief right one, after any reasoning.
    pub expected: Usage,
    /// With every reply as long as allowed.
    pub at_most: Usage,
}

impl Forecast {
    pub fn add(&mut self, item: &Item, max_tokens: u32, reasoning: ExpectedReasoning) {
        let most_output = u64::from(max_tokens).saturating_add(reasoning.extra_tokens);
        let input_tokens = rough_prompt_tokens(&item.prompt);
        let answer_tokens = rough_reply_tokens(item).min(max_tokens.into());
        self.items += 1;
        self.expected += Usage::of(input_tokens, answer_tokens);
        self.expected += Usage::of_reasoning(reasoning.usual_tokens.min(most_output - answer_tokens));
        self.at_most += Usage::of(input_tokens, most_output);
    }

    pub fn sentence(&self, price: Option<Price>) -> String {
        let mut text = counted(self.items as usize, "item");
        if self.skipped > 0 {
            text += &format!(" ({} impossible ones skipped)", thousands(self.skipped));
        }
        text += &format!(
            ": about {} input and {} output tokens",
            thousands(self.expected.input_tokens),
            thousands(self.expected.output_tokens),
        );
        text += &if self.expected.output_tokens < self.at_most.output_tokens {
            format!(", or {} if every reply runs to its limit.", thousands(self.at_most.output_tokens))
        } else {
            ", with every reply at its limit.".to_owned()
        };
        text += &match self.expected.reasoning_tokens {
            0 => " A model that thinks adds reasoning tokens to its output.".to_owned(),
            tokens => format!(" About {} of the output tokens are reasoning.", thousands(tokens)),
        };
        if let Some(price) = price {
            let expected = format!("{:.2}", price.of(self.expected));
            let at_most = format!("{:.2}", price.of(self.at_most));
            let bound = if at_most == expected { String::new() } else { format!(", and at most about {at_most}") };
            text += &format!(" The run costs about {expected}{bound}.");
        }
        text
    }
}

fn rough_reply_tokens(item: &Item) -> u64 {
    let graph = &item.problem.graph;
    let per_graph = match item.problem.encoding {
        Encoding::AdjacencyMatrix => 2 * u64::from(graph.nodes).pow(2) + 2 * u64::from(graph.nodes),
        _ => 9 * graph.edges.len() as u64 + 4 * u64::from(graph.nodes),
    };
    let graphs_printed = match item.prompting {
        Prompting::Map => item.problem.operations.len() as u64,
        Prompting::ZeroShot if matches!(item.answer, Answer::Graph { .. }) => 1,
        Prompting::ZeroShot => 0,
        Prompting::Cot1 | Prompting::Cot2 | Prompting::Cot3 => 1,
    };
    100 + per_graph * graphs_printed
}
