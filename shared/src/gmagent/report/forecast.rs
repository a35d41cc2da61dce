//! Estimates the tokens that an analysis's debates will take, before any GNN is trained.

use serde::{Deserialize, Serialize};

use crate::chat::{Price, Usage};
use crate::dataset::Question;
use crate::gmagent::debate::CHARS_PER_TOKEN;
use crate::gmagent::debate::prompts::{all_classes, asked, briefing};
use crate::gmagent::settings::{Expert, Focus, Settings};
use crate::gmagent::state::{budget_without_labels, default_budget};
use crate::wording::{counted, thousands};

// Rough sizes, in tokens.
const ROLE_TOKENS: u64 = 50;
const REPLY_TOKENS: u64 = 45;
const SUMMARY_INSTRUCTION_TOKENS: u64 = 140;
const GNN_OPINION_TOKENS: u64 = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct DebateForecast {
    pub trial: usize,
    /// The most debates after the trial. `None` if there will be one for each conflict.
    pub debates: Option<usize>,
    /// The tokens of one debate with brief replies, if it ends after its first round.
    pub shortest: Usage,
    /// The same if it takes every round.
    pub longest: Usage,
}

fn prompt_tokens(question: &Question, settings: &Settings, expert: &Expert) -> u64 {
    let shown_percent = match expert.focus {
        Focus::Everything => 100,
        Focus::Neighbours | Focus::Walks => 50,
        Focus::Text | Focus::Centrality | Focus::Audience => 20,
    };
    let frame = briefing("").len() + asked(question, &all_classes(question)).len();
    (frame / CHARS_PER_TOKEN + settings.description_tokens * shown_percent / 100) as u64 + ROLE_TOKENS
}

fn first_round_usage(question: &Question, settings: &Settings) -> Usage {
    let prompts = settings.experts.iter().map(|expert| prompt_tokens(question, settings, expert)).sum();
    let replies = settings.experts.len() as u64 * REPLY_TOKENS;
    let mut usage = Usage::of(prompts, replies);
    if !settings.single_llm {
        usage += Usage::of(SUMMARY_INSTRUCTION_TOKENS + replies, 2 * REPLY_TOKENS);
    }
    usage
}

impl DebateForecast {
    pub fn of(question: &Question, settings: &Settings, validation_cases: usize) -> Self {
        let shortest = first_round_usage(question, settings);
        // In a reflection each expert also reads the previous round and the GNNs' opinions.
        let reread = shortest.output_tokens + GNN_OPINION_TOKENS * settings.all_agents().len() as u64;
        let reflection =
            Usage::of(shortest.input_tokens + settings.experts.len() as u64 * reread, shortest.output_tokens);
        let mut longest = shortest;
        for _ in 0..settings.max_reflections {
            longest += reflection;
        }

        let open_cases = question.open_cases().count();
        let default_debates = if settings.single_llm {
            Some(open_cases)
        } else if question.has_no_labels() {
            Some(budget_without_labels(question))
        } else if settings.routes_by_risk {
            Some(default_budget(open_cases))
        } else {
            None
        };
        let debates = settings.max_conflicts.or(default_debates).map(|count| count.min(open_cases));
        let trial = if settings.max_conflicts == Some(0) { 0 } else { settings.trial_cases.min(validation_cases) };
        Self { trial, debates, shortest, longest }
    }

    /// Adds this much reasoning to each reply.
    pub fn with_reasoning(mut self, settings: &Settings, tokens_a_reply: u64) -> Self {
        let replies_a_round = settings.experts.len() as u64 + u64::from(!settings.single_llm);
        let round = Usage::of_reasoning(tokens_a_reply).times(replies_a_round);
        self.shortest += round;
        self.longest += round.times(1 + settings.max_reflections as u64);
        self
    }

    pub fn sentence(&self, price: Option<Price>) -> String {
        let leaves_out_reasoning = self.shortest.reasoning_tokens == 0 && self.debates != Some(0);
        let caveat = if leaves_out_reasoning { " A model that thinks adds reasoning tokens to that." } else { "" };
        self.debates_sentence(price) + caveat
    }

    fn debates_sentence(&self, price: Option<Price>) -> String {
        let Some(debates) = self.debates else {
            let amount = self.amount(1, price);
            return format!(
                "Debating one case takes {amount}. The number of cases in doubt is known once the GNNs are trained."
            );
        };
        // Asking for no debates also takes the trial away, so here there is no case to debate.
        if debates == 0 && self.trial > 0 {
            return "Nothing will be debated, since the GNNs learn from every node's label. To hide labels from them, \
                set the labels per class."
                .to_owned();
        }
        if debates == 0 {
            return "Nothing will be debated.".to_owned();
        }
        let amount = self.amount((debates + self.trial) as u64, price);
        let debates = counted(debates, "debate");
        match self.trial {
            0 => format!("At most {debates}: {amount}."),
            trial => {
                let trial = counted(trial, "debate");
                format!("{trial} to test the panel on known answers, then at most {debates}: {amount}.")
            }
        }
    }

    /// What `count` debates take, in words.
    fn amount(&self, count: u64, price: Option<Price>) -> String {
        let low = self.shortest.times(count);
        let high = self.longest.times(count);
        let range = |words: &dyn Fn(Usage) -> String| {
            if low == high { words(low) } else { format!("{} to {}", words(low), words(high)) }
        };
        let mut text = format!("about {} tokens", range(&|usage| thousands(usage.tokens().div_ceil(100) * 100)));
        if low.reasoning_tokens > 0 {
            text += &format!(" ({} of them reasoning)", range(&|usage| thousands(usage.reasoning_tokens)));
        }
        if let Some(price) = price {
            text += &format!(", which cost {}", range(&|usage| format!("{:.2}", price.of(usage))));
        }
        if low != high {
            text += ", depending on how many rounds are needed";
        }
        text
    }
}
