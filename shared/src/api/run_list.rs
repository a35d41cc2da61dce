//! Naming runs and finding them again. The Runs page, its route and `graphmoot runs` share these rules.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::runs::{Run, RunSpec, RunStatus};

pub const MAX_NAME_CHARS: usize = 100;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Rename {
    /// An empty name removes the run's name.
    pub name: String,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NameError {
    #[error("a run's name may have {MAX_NAME_CHARS} characters, and this one has {0}")]
    TooLong(usize),
    #[error("a run's name must be one line, with no control characters")]
    NotOneLine,
}

impl Rename {
    /// The name to store, without the spaces around it. `None` removes the name.
    pub fn checked(&self) -> Result<Option<&str>, NameError> {
        let name = self.name.trim();
        let length = name.chars().count();
        if length > MAX_NAME_CHARS {
            return Err(NameError::TooLong(length));
        }
        if name.contains(char::is_control) {
            return Err(NameError::NotOneLine);
        }
        Ok(Some(name).filter(|name| !name.is_empty()))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum RunKind {
    Analysis,
    /// Asked here, imported or recorded.
    Benchmark,
}

impl RunKind {
    pub fn of(run: &Run) -> Self {
        match run.spec {
            RunSpec::Analysis(_) => Self::Analysis,
            RunSpec::Benchmark(_) | RunSpec::Imported { .. } => Self::Benchmark,
        }
    }
}

impl Run {
    /// For an Update, the run that began its chain.
    pub fn first_of_updates(&self) -> Option<&str> {
        let RunSpec::Analysis(spec) = &self.spec else { return None };
        Some(&spec.update_of.as_ref()?.first_run)
    }
}

/// Leaves out each Update that a later one of its chain has replaced, unless it has a name. The newest come first.
pub fn without_replaced_updates(mut runs: Vec<Run>) -> Vec<Run> {
    let mut finished_chains = HashSet::new();
    runs.retain(|run| {
        let Some(first_run) = run.first_of_updates() else { return true };
        let is_replaced = finished_chains.contains(first_run);
        if run.status == RunStatus::Finished {
            finished_chains.insert(first_run.to_owned());
        }
        !is_replaced || run.name.is_some()
    });
    runs
}

/// A run passes if it has every value that is set.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct RunFilter {
    /// Words that must all occur in the run's name, description, model, date or id, in upper or lower case.
    pub search: Option<String>,
    /// Only the runs of this kind.
    #[cfg_attr(feature = "schema", param(inline))]
    pub kind: Option<RunKind>,
    /// Only the runs with this status.
    pub status: Option<RunStatus>,
    /// A model's whole name, such as `openai/gpt-4o`, or `none` for the analyses that use only GNNs.
    pub model: Option<String>,
}

impl RunFilter {
    /// Stands for the model of a run that has none, as it does after `--model`.
    pub const NO_MODEL: &str = "none";

    pub fn matches(&self, run: &Run) -> bool {
        let own_model = run.spec.model().unwrap_or(Self::NO_MODEL);
        self.kind.is_none_or(|kind| kind == RunKind::of(run))
            && self.status.is_none_or(|status| status == run.status)
            && self.model.as_deref().is_none_or(|model| model == own_model)
            && self.search.as_deref().is_none_or(|search| has_all_words(run, search))
    }
}

fn has_all_words(run: &Run, search: &str) -> bool {
    let name = run.name.as_deref().unwrap_or_default();
    let model = run.spec.model_title().unwrap_or_default();
    let text = format!("{name} {} {model} {} {}", run.description(), run.date(), run.id).to_lowercase();
    search.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named_run() -> Run {
        let run = serde_json::json!({
            "id": "b-12ab", "name": "Übung 3", "created": "2026-03-01T10:00:00Z", "status": "stopped",
            "spec": {"kind": "benchmark", "model": "openai/gpt-4o"},
            "progress": {"activity": "Asking", "done": 3, "total": 40},
        });
        serde_json::from_value(run).unwrap()
    }

    #[test]
    fn a_search_needs_every_word_in_any_order_and_case() {
        let finds =
            |search: &str| RunFilter { search: Some(search.into()), ..Default::default() }.matches(&named_run());
        for search in ["", "GPT übung", "12ab", "2026-03", " 40  items "] {
            assert!(finds(search), "{search}");
        }
        assert!(!finds("übung claude"));
    }

    #[test]
    fn each_filter_alone_can_leave_a_run_out() {
        let all = RunFilter {
            search: None,
            kind: Some(RunKind::Benchmark),
            status: Some(RunStatus::Stopped),
            model: Some("openai/gpt-4o".into()),
        };
        assert!(all.matches(&named_run()));
        for other in [
            RunFilter { kind: Some(RunKind::Analysis), ..all.clone() },
            RunFilter { status: Some(RunStatus::Finished), ..all.clone() },
            RunFilter { model: Some("openai/gpt-4".into()), ..all.clone() },
        ] {
            assert!(!other.matches(&named_run()), "{other:?}");
        }
    }

    #[test]
    fn a_name_is_one_short_line_and_an_empty_one_removes_it() {
        let checked = |name: &str| Rename { name: name.into() }.checked().map(|name| name.map(str::to_owned));
        assert_eq!(checked("  Pilot \n"), Ok(Some("Pilot".into())));
        assert_eq!(checked("  "), Ok(None));
        assert_eq!(checked(&"é".repeat(100)), Ok(Some("é".repeat(100))));
        assert_eq!(checked(&"é".repeat(101)), Err(NameError::TooLong(101)));
        assert_eq!(checked("a\0b"), Err(NameError::NotOneLine));
    }
}
