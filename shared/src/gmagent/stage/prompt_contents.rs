//! Which evidence a speaker's prompt held. It is found in the stored prompt, and not inferred from the speaker's role:
//! in a later round, for example, an expert reads the others' replies in place of its own evidence.

use super::steps::Stage;
use crate::dataset::Target;
use crate::gmagent::debate::{Evidence, Speaker};
use crate::wording::listed;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PromptContents {
    /// The text of the node, or of the pair.
    pub has_text: bool,
    pub has_neighbours: bool,
    pub has_walks: bool,
    pub has_centrality: bool,
    /// The experts whose replies it quotes.
    pub quoted_experts: Vec<usize>,
    /// The neighbours, walks and centrality that it holds, in its own words.
    pub excerpt: String,
}

impl Stage<'_> {
    /// `None` until the speaker has been asked.
    pub fn prompt_contents(&self, round: usize, speaker: Speaker) -> Option<PromptContents> {
        let prompt = &self.turn(round, speaker)?.attempts.first()?.request.messages.first()?.content;
        let mut contents = PromptContents::of_evidence(prompt, &self.debate()?.evidence);
        for (index, expert) in self.settings.experts.iter().enumerate() {
            let line_starts = [format!("\n- {} answers ", expert.name), format!("\n- {} (confidence ", expert.name)];
            if line_starts.iter().any(|start| prompt.contains(start)) {
                contents.quoted_experts.push(index);
            }
        }
        Some(contents)
    }
}

impl PromptContents {
    fn of_evidence(prompt: &str, evidence: &Evidence) -> Self {
        let holds = |part: &str| !part.trim().is_empty() && prompt.contains(part.trim_end());
        let Some(parts) = &evidence.parts else {
            let has_all = holds(&evidence.description);
            return Self {
                has_text: has_all,
                has_neighbours: has_all,
                has_walks: has_all && !evidence.walks.is_empty(),
                has_centrality: has_all,
                ..Self::default()
            };
        };
        let graph_parts = [parts.neighbours.as_str(), &parts.walks, &parts.centrality];
        Self {
            has_text: holds(&parts.subject),
            has_neighbours: holds(&parts.neighbours),
            has_walks: holds(&parts.walks),
            has_centrality: holds(&parts.centrality),
            quoted_experts: Vec::new(),
            excerpt: graph_parts.into_iter().filter(|part| holds(part)).collect(),
        }
    }

    /// For example, "the node's text and the list of its neighbours".
    pub fn in_words(&self, target: Target) -> String {
        let is_pair = target == Target::Link;
        let parts = [
            (self.has_text, if is_pair { "the two nodes' texts" } else { "the node's text" }),
            (self.has_neighbours, if is_pair { "their neighbours" } else { "its neighbours" }),
            (self.has_walks, "random walks through the graph"),
            (self.has_centrality, "measures of centrality"),
            (self.quoted_experts.len() == 1, "one expert's reply"),
            (self.quoted_experts.len() > 1, "the experts' replies"),
        ];
        let held: Vec<&str> = parts.into_iter().filter(|(is_held, _)| *is_held).map(|(_, words)| words).collect();
        if held.is_empty() { "only its task".to_owned() } else { listed(&held) }
    }
}
