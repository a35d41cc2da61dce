//! Everything that defines one analysis: its data, models, settings and limits.

use serde::{Deserialize, Serialize};

use super::preset::Preset;
use super::resolved::Settings;
use crate::chat::Limits;
use crate::dataset::{Corrections, Task};
use crate::import::Columns;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct AnalysisSpec {
    pub dataset_id: String,
    pub dataset_name: String,
    /// `None` leaves every conflict to the GNN vote.
    pub model: Option<String>,
    pub summary_model: Option<String>,
    /// `None` unless TAPE is among the agents.
    pub tape_model: Option<String>,
    pub settings: Settings,
    pub limits: Limits,
    /// How the data was read, so that new data can be read alike. Older runs do not have it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub columns: Option<Columns>,
    /// The run whose agents predicted this changed graph, if it is one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub revision_of: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub update_of: Option<UpdateOf>,
}

/// Where an Update comes from. Either run may have been deleted since.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct UpdateOf {
    /// The run that it follows.
    pub run: String,
    /// The run that began the chain of Updates.
    pub first_run: String,
}

impl AnalysisSpec {
    pub fn models(&self) -> impl Iterator<Item = &str> {
        [&self.model, &self.summary_model, &self.tape_model].into_iter().filter_map(Option::as_deref)
    }

    /// The run that began this one's chain of Updates. `id` is this one's.
    pub fn first_run<'a>(&'a self, id: &'a str) -> &'a str {
        self.update_of.as_ref().map_or(id, |update_of| &update_of.first_run)
    }

    pub fn why_not_correctable(&self) -> Option<&'static str> {
        if self.settings.task == Task::Link {
            Some("it predicts links, and only nodes have labels")
        } else if self.revision_of.is_some() {
            Some("it is one debate on a changed graph")
        } else if self.settings.fold.is_some() {
            Some("it is one part of a search for suspect labels")
        } else {
            None
        }
    }

    /// The Update of the run `id`: the same data and agents with these corrections, and no panel.
    pub fn updated(&self, id: &str, corrections: Corrections) -> Self {
        let settings = Settings {
            corrections,
            trial_cases: 0,
            single_llm: false,
            routes_by_risk: self.settings.preset != Preset::Paper,
            ..self.settings.clone()
        };
        let update_of = Some(UpdateOf { run: id.to_owned(), first_run: self.first_run(id).to_owned() });
        Self { model: None, summary_model: None, settings, update_of, ..self.clone() }
    }
}
