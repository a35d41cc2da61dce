//! The label that an analysis hands back for each case. The models never overrule a label that the user gave.

use crate::dataset::{Answer, CaseId, Corrections, Dataset, Question, Split, Target};
use crate::gmagent::settings::Settings;
use crate::gmagent::state::{AnalysisState, DecidedBy, Prediction};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum LabelSource {
    /// In the data.
    Given,
    Corrected,
    /// The panel's answer.
    ModelLabelled,
    Predicted,
}

impl LabelSource {
    pub fn is_users(self) -> bool {
        matches!(self, Self::Given | Self::Corrected)
    }

    pub fn words(self) -> &'static str {
        match self {
            Self::Given => "given",
            Self::Corrected => "corrected",
            Self::ModelLabelled => "model-labelled",
            Self::Predicted => "predicted",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct FinalLabel {
    /// Names, since a user's label need not be among the classes that were trained on.
    pub labels: Vec<String>,
    pub confidence: f64,
    pub source: LabelSource,
}

/// Which of the user's labels stand in an analysis's results. Scores never use them, and are the models' own.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UserLabels {
    pub corrections: Corrections,
    /// Whether the user asked to test all test nodes, and not only those that the data marks.
    tests_all: bool,
}

impl UserLabels {
    /// With the corrections that the analysis was trained on. Set `corrections` to add any that were made since.
    pub fn of(question: &Question, settings: &Settings) -> Self {
        let has_unlabelled = question.cases().any(|case| question.split_before_corrections(case) == Split::Unlabelled);
        let tests_all = settings.labels_per_class.is_some() || settings.fold.is_some() || !has_unlabelled;
        Self { corrections: settings.corrections.clone(), tests_all }
    }

    /// The user's own label for the case, unless the user asked to have it tested.
    pub fn label(&self, question: &Question, dataset: &Dataset, case: CaseId) -> Option<FinalLabel> {
        if question.is_given_link(case) {
            let labels = question.names(&Answer::for_link(true));
            return Some(FinalLabel { labels, confidence: 1.0, source: LabelSource::Given });
        }
        let node = dataset.nodes.get(case.index()).filter(|_| question.target != Target::Link)?;
        if let Some(labels) = self.corrections.get(&node.id) {
            let labels = labels.iter().cloned().collect();
            return Some(FinalLabel { labels, confidence: 1.0, source: LabelSource::Corrected });
        }
        let is_test = question.split_before_corrections(case) == Split::Test;
        let is_hidden = is_test && (self.tests_all || node.split == Some(Split::Test));
        if is_hidden || node.labels.is_empty() {
            return None;
        }
        Some(FinalLabel { labels: node.labels.clone(), confidence: 1.0, source: LabelSource::Given })
    }

    /// The user's label, or else the models' answer.
    pub fn final_label(&self, state: &AnalysisState, dataset: &Dataset, case: CaseId) -> FinalLabel {
        self.label(&state.question, dataset, case).unwrap_or_else(|| models_label(state, case))
    }
}

/// The nodes that a user may be asked to label: those that the data gives no label, and those whose label
/// `--labels-per-class` hides. Some may have been corrected since.
pub fn cases_to_label(question: &Question, settings: &Settings) -> impl Iterator<Item = CaseId> {
    question.cases().filter(|&case| match question.split_before_corrections(case) {
        Split::Unlabelled => true,
        Split::Test => settings.labels_per_class.is_some(),
        Split::Train | Split::Validation | Split::Context => false,
    })
}

fn models_label(state: &AnalysisState, case: CaseId) -> FinalLabel {
    let Prediction { opinion, decided_by } = state.prediction(case);
    let source = if decided_by == DecidedBy::Panel { LabelSource::ModelLabelled } else { LabelSource::Predicted };
    FinalLabel { labels: state.question.names(&opinion.answer), confidence: opinion.confidence, source }
}
