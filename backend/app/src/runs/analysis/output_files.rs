//! The files that an analysis writes.

use graphmoot_core::dataset::{Dataset, Target};
use graphmoot_core::gmagent::{AnalysisState, LabelledGraph, UserLabels, missing_links_csv, predictions_csv};

/// In the order in which they are written.
#[derive(Clone, Copy, PartialEq, strum::IntoStaticStr, strum::VariantArray)]
pub enum OutputFile {
    #[strum(serialize = "predictions.csv")]
    Predictions,
    #[strum(serialize = "labelled.graphml")]
    GraphMl,
    #[strum(serialize = "labelled.gexf")]
    Gexf,
    #[strum(serialize = "missing_links.csv")]
    MissingLinks,
    #[strum(serialize = "corrections.csv")]
    Corrections,
    #[strum(serialize = "report.json")]
    Report,
    #[strum(serialize = "transcripts.jsonl")]
    Transcripts,
    #[strum(serialize = "budget.svg")]
    BudgetPlot,
    #[strum(serialize = "reliability.svg")]
    ReliabilityPlot,
}

impl OutputFile {
    pub const ALL: &[Self] = <Self as strum::VariantArray>::VARIANTS;

    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn is_graph(self) -> bool {
        matches!(self, Self::GraphMl | Self::Gexf)
    }
}

/// A graph with its predictions, whether an analysis made them or only its trained agents.
#[derive(Clone, Copy)]
pub struct Results<'a> {
    pub state: &'a AnalysisState,
    pub dataset: &'a Dataset,
    pub user_labels: &'a UserLabels,
}

impl Results<'_> {
    /// `None` for a file that these results do not have, and for those that report on a run.
    pub fn text_of(self, file: OutputFile) -> Option<String> {
        let Self { state, dataset, user_labels } = self;
        let corrections = &user_labels.corrections;
        match file {
            OutputFile::Predictions => Some(predictions_csv(state, dataset, user_labels)),
            OutputFile::GraphMl => Some(LabelledGraph::of(state, dataset, user_labels)?.graphml()),
            OutputFile::Gexf => Some(LabelledGraph::of(state, dataset, user_labels)?.gexf()),
            OutputFile::MissingLinks => {
                (state.question.target == Target::Link).then(|| missing_links_csv(&state.missing_links, dataset))
            }
            OutputFile::Corrections => (!corrections.is_empty()).then(|| corrections.csv()),
            OutputFile::Report | OutputFile::Transcripts | OutputFile::BudgetPlot | OutputFile::ReliabilityPlot => None,
        }
    }
}
