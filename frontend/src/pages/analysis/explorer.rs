//! What the explorer's parts share. All of it is derived from the feed and the view state.

use std::ops::Deref;
use std::sync::Arc;

use graphmoot_core::api::{DatasetView, Run};
use graphmoot_core::dataset::{AnswerKey, CaseId, Dataset, Split, Task};
use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState, FinalLabel, LabelSource, Report, Screening, UserLabels};
use graphmoot_core::graph::NodeId;
use leptos::prelude::*;

use super::corrections::Corrector;
use super::feed::Feed;
use super::view_state::{Tab, ViewState};
use crate::browser::{AsyncMemo, element_by_id, yield_to_browser};
use crate::components::empty_state;

/// The parts of the state that predictions depend on. They change far less often than the state, which changes with
/// every word that an expert writes.
#[derive(Clone, Copy, PartialEq)]
struct Progress {
    is_trained: bool,
    has_check: bool,
    decided_debates: usize,
    screening: Option<Screening>,
    is_teaching: bool,
    taught_labels: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Explorer {
    pub spec: StoredValue<AnalysisSpec>,
    pub data: StoredValue<Arc<DatasetView>>,
    pub state: ReadSignal<AnalysisState>,
    pub run: ReadSignal<Run>,
    pub view_state: RwSignal<ViewState>,
    /// The Compare tab's replay file, which no address can hold.
    pub compared_file: RwSignal<Option<web_sys::File>>,
    /// Whether the user may follow and change the analysis, and is not just replaying it.
    pub is_on_server: bool,
    pub is_active: Memo<bool>,
    pub is_trained: Memo<bool>,
    /// Empty until the GNNs are trained.
    pub key: Memo<Arc<AnswerKey>>,
    /// The trial, then the cases in doubt. This and the next two are `None` until the GNNs are trained.
    pub cases: Memo<Option<Vec<CaseId>>>,
    pub shown_case: Memo<Option<CaseId>>,
    pub report: AsyncMemo<Report>,
    /// `None` where the labels cannot be corrected, as in a replay.
    pub corrector: Option<Corrector>,
    pub user_labels: Memo<Arc<UserLabels>>,
    progress: Memo<Progress>,
    feed: Feed,
}

/// `state` is asked anew for each piece, since a signal must not be held while other tasks run.
pub async fn report_in_pieces<S: Deref<Target = AnalysisState>>(
    state: impl Fn() -> S,
    dataset: &Dataset,
    key: &AnswerKey,
    spec: &AnalysisSpec,
) -> Report {
    yield_to_browser().await;
    let mut report = Report::unscored(&state(), dataset, key, &spec.settings, spec.limits.price);
    loop {
        yield_to_browser().await;
        if !report.score_more(&state(), key) {
            return report;
        }
    }
}

/// The case to show until the user picks one: a debate in progress, the first decided one outside the trial, a pair
/// that the user asked about, or else the first in doubt.
fn default_case(state: &AnalysisState, cases: &[CaseId], is_active: bool) -> Option<CaseId> {
    let is_in_progress = |&case: &CaseId| state.debates.contains_key(&case) && state.decision(case).is_none();
    let is_decided = |&case: &CaseId| state.decision(case).is_some() && state.trial_answer(case).is_none();
    if is_active && let Some(case) = cases.iter().copied().find(is_in_progress) {
        return Some(case);
    }
    let mut pairs = state.question.cases().take(state.question.pairs.len());
    let asked_pair = || pairs.find(|&case| state.split(case) == Split::Unlabelled);
    cases.iter().copied().find(is_decided).or_else(asked_pair).or(cases.first().copied())
}

/// The label that the data gives a case of one node.
fn own_label(dataset: &Dataset, nodes: &[NodeId]) -> Option<String> {
    let [node] = nodes else { return None };
    let label = dataset.nodes[node.index()].labels.join(", ");
    (!label.is_empty()).then_some(label)
}

fn corrector(run: &Run, spec: &AnalysisSpec) -> Option<Corrector> {
    let start = || Corrector::start(&run.id, spec.first_run(&run.id), spec.settings.corrections.clone());
    spec.why_not_correctable().is_none().then(start)
}

impl Explorer {
    pub fn new(feed: Feed, view_state: RwSignal<ViewState>, is_on_server: bool) -> Self {
        let Feed { spec, data, .. } = feed;
        let state = feed.state();
        let run = feed.run();
        let is_active = Memo::new(move |_| is_on_server && run.read().status.is_active());
        let is_trained = Memo::new(move |_| state.read().conflicts.is_some());
        let has_check = Memo::new(move |_| state.read().check.is_some());
        let progress = Memo::new(move |_| Progress {
            is_trained: is_trained.get(),
            has_check: has_check.get(),
            decided_debates: state.read().decided().count(),
            screening: state.read().screening,
            is_teaching: state.read().teaching.is_some(),
            taught_labels: state.read().taught.as_ref().map(|taught| taught.labels.len()),
        });
        let key = Memo::new(move |_| {
            if !is_trained.get() {
                return Arc::default();
            }
            Arc::new(AnswerKey::of(&data.read_value().dataset, &state.read_untracked().question))
        });
        let cases = Memo::new(move |_| {
            // The check changes which cases are debated.
            let _ = has_check.get();
            is_trained.get().then(|| state.read_untracked().listed_cases(&spec.read_value().settings))
        });
        let shown_case = Memo::new(move |shown_before: Option<&Option<CaseId>>| {
            let picked = view_state.read().case;
            let cases = cases.read();
            let cases = cases.as_deref()?;
            let state = state.read_untracked();
            let picked = picked.filter(|case| case.index() < state.question.splits.len());
            // The first debate stays up, so that its reader is not carried off when it ends.
            let shown_before = shown_before.copied().flatten();
            picked.or(shown_before).or_else(|| default_case(&state, cases, is_active.get_untracked()))
        });
        let report = AsyncMemo::new(move || {
            let is_trained = progress.get().is_trained;
            async move {
                if !is_trained {
                    return None;
                }
                let data = data.get_value();
                let key = key.get_untracked();
                Some(report_in_pieces(|| state.read_untracked(), &data.dataset, &key, &spec.get_value()).await)
            }
        });
        let corrector = is_on_server.then(|| corrector(&run.read_untracked(), &spec.read_value())).flatten();
        let user_labels = Memo::new(move |_| {
            let _ = is_trained.get();
            let mut user_labels = UserLabels::of(&state.read_untracked().question, &spec.read_value().settings);
            if let Some(corrector) = corrector {
                user_labels.corrections = corrector.corrections.get();
            }
            Arc::new(user_labels)
        });
        Self {
            spec,
            data,
            state,
            run,
            view_state,
            compared_file: RwSignal::new(None),
            is_on_server,
            is_active,
            is_trained,
            key,
            cases,
            shown_case,
            report,
            corrector,
            user_labels,
            progress,
            feed,
        }
    }

    /// A part of the view state, whose readers are notified only when that part changes.
    pub fn select<T: PartialEq + Send + Sync + 'static>(self, part: fn(&ViewState) -> T) -> Memo<T> {
        Memo::new(move |_| part(&self.view_state.read()))
    }

    /// Makes the caller run again whenever a prediction may have changed.
    pub fn track_predictions(self) {
        let _ = self.progress.get();
    }

    pub fn api_path(self, rest: &str) -> String {
        format!("api/analyses/{}/{rest}", self.run.read_untracked().id)
    }

    pub fn predicts_links(self) -> bool {
        self.spec.read_value().settings.task == Task::Link
    }

    pub fn title(self, case: CaseId) -> String {
        self.state.read_untracked().question.caption(&self.data.read_value().dataset, case)
    }

    /// The case's label as in predictions.csv. The caller runs again when a correction is made.
    pub fn final_label(self, case: CaseId) -> FinalLabel {
        self.user_labels.get().final_label(&self.state.read_untracked(), &self.data.read_value().dataset, case)
    }

    /// How many corrections were made or withdrawn since this analysis was trained.
    pub fn unlearnt_changes(self) -> usize {
        self.user_labels.read().corrections.count_differences(&self.spec.read_value().settings.corrections)
    }

    /// The case's true answer in words, if the data or a correction gives it.
    pub fn true_answer(self, case: CaseId) -> Option<String> {
        let key = self.key.get_untracked();
        let state = self.state.read_untracked();
        let in_trial = || Some(state.question.phrase(state.trial_answer(case)?));
        let in_data = || own_label(&self.data.read_value().dataset, &state.question.nodes(case));
        if self.predicts_links() {
            return key.answers.get(&case).map(|truth| truth.link_words().to_owned()).or_else(in_trial);
        }
        let label = self.final_label(case);
        if label.source == LabelSource::Corrected {
            return Some(label.labels.join(", "));
        }
        key.words(case).or_else(in_trial).or_else(in_data)
    }

    /// Shows the case under the graph, and scrolls there.
    pub fn go_to(self, case: CaseId) {
        self.view_state.update(|view_state| {
            view_state.pick(case);
            view_state.tab = Tab::Graph;
        });
        request_animation_frame(move || {
            if let Some(heading) = element_by_id("case-title") {
                heading.scroll_into_view();
                let _ = heading.focus();
            }
        });
    }

    /// Plays the case's debate from its start.
    pub fn go_to_stage(self, case: CaseId) {
        self.view_state.update(|view_state| {
            view_state.pick(case);
            view_state.tab = Tab::Stage;
        });
    }

    /// A debate that has begun and not ended.
    pub fn debate_in_progress(self) -> Option<CaseId> {
        let state = self.state.read();
        state.debates.iter().find(|(_, debate)| debate.decision.is_none()).map(|(&case, _)| case)
    }

    /// Plays the debate in progress, or between two debates that of the case on show.
    pub fn go_to_debate(self) {
        if let Some(case) = untrack(|| self.debate_in_progress().or(self.shown_case.get())) {
            self.go_to_stage(case);
        }
    }

    /// Says why there is nothing to show yet.
    pub fn not_trained_notice(self) -> AnyView {
        let notice = move || {
            if self.feed.has_read_stored_events() {
                empty_state("This appears once the GNNs are trained.")
            } else {
                empty_state("Reading the analysis…")
            }
        };
        notice.into_any()
    }

    /// `body` is built once, when the GNNs are trained.
    pub fn once_trained(self, body: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
        (move || if self.is_trained.get() { untrack(&body) } else { self.not_trained_notice() }).into_any()
    }
}
