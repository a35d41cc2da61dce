//! Whether an analysis's agents can learn from the names of the classes, which is all that they have without labels.

use super::agents::{Agent, FeatureSource, GnnKind};
use super::error::NamesUnusable;
use super::preset::Preset;
use super::resolved::Settings;
use crate::dataset::{Dataset, Task};
use crate::wording::clipped;

impl Settings {
    /// Passes unless the graph has only the classes' names, and they are not enough.
    pub(super) fn check_start_without_labels(&self, dataset: &Dataset) -> Result<(), NamesUnusable> {
        let has_labels = dataset.has_labels_to_learn_from() || !self.corrections.is_empty();
        if self.task == Task::Link || dataset.listed_classes.is_empty() || has_labels {
            return Ok(());
        }
        self.check_names(dataset, &dataset.listed_classes)
    }

    /// Passes if the agents can learn from the names of these `classes`.
    pub(in crate::gmagent) fn check_names(&self, dataset: &Dataset, classes: &[String]) -> Result<(), NamesUnusable> {
        if self.preset == Preset::Paper {
            Err(NamesUnusable::PaperPreset)
        } else if !dataset.has_text() {
            Err(NamesUnusable::NoText)
        } else if let Some(class) = classes.iter().find(|class| !dataset.has_words_for(class)) {
            Err(NamesUnusable::NoWords(clipped(class, 40)))
        } else if let Some(agent) = self.agent_in_the_way() {
            Err(NamesUnusable::Agent(agent))
        } else {
            Ok(())
        }
    }

    /// An agent that cannot read the names. It does no harm if it has no opinion without labels, and another can.
    fn agent_in_the_way(&self) -> Option<Agent> {
        let reads_names = |&agent: &Agent| {
            !matches!(agent.kind, GnnKind::Tape | GnnKind::GraphGpt | GnnKind::Lp)
                && self.features_of(agent) != FeatureSource::Data
        };
        let has_reader = self.agents.iter().any(reads_names);
        let is_harmless = |agent: &Agent| has_reader && (agent.kind.is_linear() || agent.kind == GnnKind::Lp);
        self.agents.iter().copied().find(|agent| !reads_names(agent) && !is_harmless(agent))
    }
}
