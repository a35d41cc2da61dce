//! What the panel's answers did to the nodes that it did not answer, by teaching the agents.

use serde::{Deserialize, Serialize};

use super::change::Change;
use crate::dataset::AnswerKey;
use crate::gmagent::state::{AnalysisState, Screening};
use crate::stats::{Estimate, paired_difference};
use crate::wording::counted;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct TeachingEffect {
    /// The model labels that the agents learnt from.
    pub labels: usize,
    /// Those of them that an earlier analysis handed on.
    pub inherited: usize,
    /// The other nodes to be predicted on which the taught agents' vote differs from the first vote.
    pub changed: usize,
    /// The test nodes among those that it made right, and made wrong.
    pub fixed: usize,
    pub broken: usize,
    /// What that adds to the accuracy on all test nodes. `None` without test nodes.
    pub gain: Option<Estimate>,
    pub training_seconds: f64,
}

impl TeachingEffect {
    /// `None` unless the agents were taught.
    pub(super) fn of(state: &AnalysisState, key: &AnswerKey) -> Option<Self> {
        let taught = state.taught.as_ref()?;
        let mut effect = Self {
            labels: taught.labels.len(),
            inherited: taught.labels.iter().filter(|(case, _)| state.inherited_opinion(*case).is_some()).count(),
            training_seconds: taught.gnns.agents.iter().map(|trained| trained.record.training_seconds).sum(),
            ..Self::default()
        };
        for case in state.question.open_cases().filter(|&case| state.is_changed_by_teaching(case)) {
            effect.changed += 1;
            let Some(truth) = key.answers.get(&case) else { continue };
            match Change::of(&state.gnns.vote(case).answer, &taught.gnns.vote(case).answer, truth) {
                Change::Fixed => effect.fixed += 1,
                Change::Broken => effect.broken += 1,
                Change::StillRight | Change::StillWrong => {}
            }
        }
        effect.gain = paired_difference(effect.fixed, effect.broken, key.answers.len());
        Some(effect)
    }

    pub fn sentence(&self) -> String {
        let labels = counted(self.labels, "model-labelled node");
        let source = match self.inherited {
            0 => String::new(),
            inherited if inherited == self.labels => " of an earlier analysis".to_owned(),
            inherited => format!(" ({inherited} of an earlier analysis)"),
        };
        let changed = counted(self.changed, "other node");
        let taught = format!("The GNNs then learnt from {labels}{source}, which changed {changed}.");
        let Some(gain) = self.gain else { return taught };
        let fixed = counted(self.fixed, "test node");
        format!("{taught} That fixed {fixed} and broke {}, which is {}.", self.broken, gain.in_words())
    }
}

impl Screening {
    pub fn sentence(self) -> String {
        let nodes = counted(self.answers, "node");
        if self.passed {
            return format!("No node has a label, so the panel labelled {nodes} on which its experts largely agreed.");
        }
        if self.answers == 0 {
            return "The GNN vote stands, because the experts did not largely agree on any node.".to_owned();
        }
        format!(
            "The GNN vote stands, because the panel's answers on {nodes} match the texts little better than chance, \
             going by the classes' names. Try a stronger model or more debates, or trust it anyway with --trial 0."
        )
    }
}
