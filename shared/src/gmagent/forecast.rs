//! What a run's debates will take, before any GNN is trained.

use serde::{Deserialize, Serialize};

use super::agenda::usual_budget;
use super::description::CHARS_PER_TOKEN;
use super::prompts::{all_classes, asked, briefing};
use super::{Expert, Focus, Settings};
use crate::chat::{Price, Usage};
use crate::dataset::Question;
use crate::wording::{counted, thousands};

/// Rough sizes in tokens: of a role with its format, of a reply, and of the summary agent's instructions.
const ROLE_TOKENS: u64 = 50;
const REPLY_TOKENS: u64 = 45;
const SUMMARY_TOKENS: u64 = 140;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct DebateForecast {
    pub trial: usize,
    /// At most. `None` where there will be one for each conflict.
    pub debates: Option<usize>,
    /// Of one debate, with brief replies: if it ends after its first round, and if it takes them all.
    pub shortest: Usage,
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

impl DebateForecast {
    pub fn of(question: &Question, settings: &Settings, validation_cases: usize) -> Self {
        let experts = settings.experts.len() as u64;
        let open = question.open_cases().count();
        let prompts: u64 = settings.experts.iter().map(|expert| prompt_tokens(question, settings, expert)).sum();
        let said = experts * REPLY_TOKENS;
        let summaries = u64::from(!settings.single_llm);
        let shortest = Usage::of(prompts + summaries * (SUMMARY_TOKENS + said), said + summaries * 2 * REPLY_TOKENS);
        let recalled = experts * (shortest.output_tokens + 30 * settings.agents.len() as u64);
        let reflection = Usage { input_tokens: shortest.input_tokens + recalled, ..shortest };
        let usual = if settings.single_llm { Some(open) } else { settings.routes_by_risk.then(|| usual_budget(open)) };
        Self {
            trial: if settings.max_conflicts == Some(0) { 0 } else { settings.trial_cases.min(validation_cases) },
            debates: settings.max_conflicts.or(usual).map(|count| count.min(open)),
            longest: std::iter::repeat_n(reflection, settings.max_reflections).chain([shortest]).sum(),
            shortest,
        }
    }

    pub fn sentence(&self, price: Option<Price>) -> String {
        let count = self.debates.map_or(1, |debates| debates + self.trial);
        let [low, high] = [self.shortest, self.longest]
            .map(|each| Usage::of(each.input_tokens * count as u64, each.output_tokens * count as u64));
        let cost = price
            .map(|price| format!(", which cost {:.2} to {:.2}", price.of(low), price.of(high)))
            .unwrap_or_default();
        let rounded = |usage: Usage| thousands(usage.tokens().div_ceil(100) * 100);
        let amount = format!("about {} to {} tokens{cost}, by how many rounds are needed", rounded(low), rounded(high));
        match (self.debates, self.trial) {
            (Some(0), _) => "Nothing will be debated.".to_owned(),
            (None, _) => {
                format!("Each conflict takes {amount}. How many there are is known once the GNNs are trained.")
            }
            (Some(debates), 0) => format!("At most {}: {amount}.", counted(debates, "debate")),
            (Some(debates), trial) => {
                format!("A trial of {trial}, then at most {}: {amount}.", counted(debates, "debate"))
            }
        }
    }
}
