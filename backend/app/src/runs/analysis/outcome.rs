//! The files of an analysis, as far as it has come.

use std::collections::BTreeMap;

use graphmoot_core::api::Run;
use graphmoot_core::dataset::{AnswerKey, CaseId, Dataset};
use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState, DebatePlan, NotDebated, Report, UserLabels};
use graphmoot_core::study::{Findings, Naming};
use graphmoot_core::wording::TitledTable;
use serde::Serialize;

use super::corrections;
use super::log::replay;
use super::model_revisions::model_revisions;
use super::output_files::{OutputFile, Results};
use super::setup::find;
use crate::context::App;
use crate::refusal::Refusal;

const REPORT_FORMAT: u32 = 1;

pub struct Outcome {
    pub run: Run,
    pub spec: AnalysisSpec,
    pub dataset: Dataset,
    pub state: AnalysisState,
    pub user_labels: UserLabels,
    findings: Vec<Findings>,
}

#[derive(Serialize, utoipa::ToSchema)]
pub struct ReportFile {
    format: u32,
    /// Whether the debate helped, by how much, and at what cost.
    headline: Vec<String>,
    run: String,
    created: String,
    status: graphmoot_core::api::RunStatus,
    #[serde(flatten)]
    spec: AnalysisSpec,
    /// The revision of each local model that replied.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    model_revisions: BTreeMap<String, String>,
    #[serde(flatten)]
    pub report: Report,
    /// What studies have settled about its debates.
    settled: Vec<TitledTable>,
    not_debated: Vec<NotDebatedCases>,
}

/// The cases in doubt that were not debated for one reason.
#[derive(Serialize, utoipa::ToSchema)]
pub struct NotDebatedCases {
    pub reason: NotDebated,
    /// The reason in words.
    pub because: &'static str,
    pub cases: Vec<String>,
}

impl Outcome {
    pub async fn of(app: &App, id: &str) -> anyhow::Result<Self> {
        let (run, spec) = find(app, id).await?;
        let state = replay(&app.store, id).await?;
        if state.conflicts.is_none() {
            return Err(
                Refusal::Conflict(format!("the run {id} has no predictions yet: its GNNs are not trained")).into()
            );
        }
        let findings = crate::studies::findings_on(app, id).await?;
        let mut user_labels = UserLabels::of(&state.question, &spec.settings);
        user_labels.corrections = corrections::current(app, id, &spec).await?;
        Ok(Self { dataset: app.store.dataset(&spec.dataset_id).await?, run, spec, state, user_labels, findings })
    }

    /// What studies have settled about its debates.
    pub fn settled(&self, naming: Naming) -> Vec<TitledTable> {
        let tables = |findings: &Findings| findings.named_tables(naming, |origin| origin.run == self.run.id);
        self.findings.iter().flat_map(tables).collect()
    }

    pub fn report(&self) -> ReportFile {
        let Run { id, created, status, .. } = self.run.clone();
        let report = Report::of(&self.state, &self.dataset, &self.key(), &self.spec.settings, self.spec.limits.price);
        ReportFile {
            format: REPORT_FORMAT,
            headline: report.headline(),
            run: id,
            created,
            status,
            spec: self.spec.clone(),
            model_revisions: model_revisions(&self.state, &self.spec),
            settled: self.settled(Naming::Ids),
            not_debated: self.not_debated(),
            report,
        }
    }

    pub fn not_debated(&self) -> Vec<NotDebatedCases> {
        let title = |case: CaseId| self.state.question.title(&self.dataset, case);
        let group = |(reason, cases): (NotDebated, Vec<CaseId>)| NotDebatedCases {
            reason,
            because: reason.clause(),
            cases: cases.into_iter().map(title).collect(),
        };
        DebatePlan::of(&self.state, &self.spec).cases_by_reason().into_iter().map(group).collect()
    }

    pub fn results(&self) -> Results<'_> {
        Results { state: &self.state, dataset: &self.dataset, user_labels: &self.user_labels }
    }

    /// `None` for a file that this analysis does not have. `report` is its own, which is slow to make.
    pub fn text_of(&self, file: OutputFile, report: &ReportFile) -> anyhow::Result<Option<String>> {
        Ok(match file {
            OutputFile::Report => Some(serde_json::to_string_pretty(report)? + "\n"),
            OutputFile::Transcripts => Some(self.transcripts()),
            OutputFile::BudgetPlot => Some(report.report.budget_plot().svg()),
            OutputFile::ReliabilityPlot => Some(report.report.reliability_plot().svg()),
            _ => self.results().text_of(file),
        })
    }

    pub fn key(&self) -> AnswerKey {
        AnswerKey::of(&self.dataset, &self.state.question)
    }

    /// A line for each debate, with every prompt and reply. Classes are positions in its `classes`.
    pub fn transcripts(&self) -> String {
        let listed = self.state.listed_cases(&self.spec.settings);
        let opened = listed.into_iter().filter_map(|case| Some((case, self.state.debates.get(&case)?)));
        let line = |(case, debate): (CaseId, _)| {
            let id = self.state.question.title(&self.dataset, case);
            let classes = &self.state.question.classes;
            let model = &self.spec.model;
            let summary_model = &self.spec.summary_model;
            let date = self.run.date();
            let transcript = serde_json::json!({
                "format": REPORT_FORMAT, "id": id, "nodes": self.state.question.ids(&self.dataset, case),
                "model": model, "summary_model": summary_model, "date": date,
                "split": self.state.split(case), "classes": classes, "debate": debate,
                "checked_vote": self.state.checked_vote(case),
            });
            format!("{transcript}\n")
        };
        opened.map(line).collect()
    }
}
