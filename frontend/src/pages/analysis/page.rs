//! What the explorer's parts share.

use std::sync::Arc;

use graphmoot_core::api::{AnalysisSpec, DatasetView, Run};
use graphmoot_core::dataset::{AnswerKey, CaseId};
use graphmoot_core::gmagent::{AnalysisState, Report};
use leptos::prelude::*;

use super::loading::Feed;
use super::place::Place;
use crate::browser::{TaskSlot, breathe};

#[derive(Clone, Copy)]
pub struct Page {
    pub spec: StoredValue<AnalysisSpec>,
    pub data: StoredValue<Arc<DatasetView>>,
    pub state: RwSignal<AnalysisState>,
    pub run: RwSignal<Run>,
    pub place: Place,
    pub is_on_server: bool,
    /// Whether the events that came with the graph have been read.
    pub is_read: RwSignal<bool>,
    pub is_active: Memo<bool>,
    pub is_trained: Memo<bool>,
    /// Changes when predictions do, and not with every word that an expert writes.
    pub milestones: Memo<(bool, usize)>,
    pub key: Memo<AnswerKey>,
    /// These are `None` until the GNNs are trained.
    pub report: RwSignal<Option<Report>>,
    /// The trial, then the cases in doubt.
    pub cases: Memo<Option<Vec<CaseId>>>,
    pub shown: Memo<Option<CaseId>>,
}

impl Page {
    pub fn new(Feed { spec, data, state, run, .. }: Feed, place: Place, is_on_server: bool) -> Self {
        let is_active = Memo::new(move |_| is_on_server && run.read().status.is_active());
        let is_trained = Memo::new(move |_| state.read().conflicts.is_some());
        let has_check = Memo::new(move |_| state.read().check.is_some());
        let milestones =
            Memo::new(move |_| (is_trained.get(), state.read().decided().count() + usize::from(has_check.get())));
        let key = Memo::new(move |_| {
            if is_trained.get() {
                AnswerKey::of(&data.read_value().dataset, &state.read_untracked().question)
            } else {
                AnswerKey::default()
            }
        });
        let cases = Memo::new(move |_| {
            let _ = has_check.get();
            is_trained.get().then(|| state.read_untracked().listed_cases(&spec.read_value().settings))
        });
        let shown = Memo::new(move |before: Option<&Option<CaseId>>| {
            let cases = cases.read();
            let state = state.read_untracked();
            let cases = cases.as_deref()?;
            let picked = place.picked.get().filter(|case| case.index() < state.question.splits.len());
            // The first debate stays up, so that its reader is not carried off when it ends.
            picked.or(before.copied().flatten()).or_else(|| {
                let is_live = |case: &&CaseId| {
                    is_active.get_untracked() && state.debates.contains_key(case) && state.decision(**case).is_none()
                };
                let is_real = |case: &&CaseId| state.decision(**case).is_some() && state.trial_answer(**case).is_none();
                cases.iter().find(is_live).or_else(|| cases.iter().find(is_real)).or(cases.first()).copied()
            })
        });
        let report = RwSignal::new(None);
        let scoring = TaskSlot::default();
        let score = async move || {
            breathe().await;
            let (settings, price) = spec.with_value(|spec| (spec.settings.clone(), spec.limits.price));
            let mut draft = state.read_untracked().unscored_report(
                &data.read_value().dataset,
                &key.read_untracked(),
                &settings,
                price,
            );
            loop {
                breathe().await;
                if !state.read_untracked().score_more(&mut draft, &key.read_untracked()) {
                    return report.set(Some(draft));
                }
            }
        };
        Effect::new(move || {
            if milestones.get().0 {
                scoring.run(async move { score().await });
            }
        });
        Self {
            spec,
            data,
            state,
            run,
            place,
            is_on_server,
            is_read: RwSignal::new(false),
            is_active,
            is_trained,
            milestones,
            key,
            report,
            cases,
            shown,
        }
    }

    pub fn api(self, rest: &str) -> String {
        format!("api/analyses/{}/{rest}", self.run.read_untracked().id)
    }

    pub fn title(self, case: CaseId) -> String {
        self.state.read_untracked().question.title(&self.data.read_value().dataset, case)
    }

    /// Shows the case under the graph, and moves there.
    pub fn go_to(self, case: CaseId) {
        self.show(case, "case-title");
    }

    /// Moves to the discussion that is going on, or between two to that of the case on show.
    pub fn watch(self) {
        let live = self.state.read_untracked().debates.iter().find(|(_, it)| it.decision.is_none()).map(|it| *it.0);
        if let Some(case) = live.or(self.shown.get_untracked()) {
            self.show(case, "discussion-title");
        }
    }

    fn show(self, case: CaseId, heading: &'static str) {
        self.place.pick(case);
        if !self.place.tab.read_untracked().is_empty() {
            self.place.tab.set(String::new());
        }
        request_animation_frame(move || {
            let heading =
                document().get_element_by_id(heading).map(wasm_bindgen::JsCast::unchecked_into::<web_sys::HtmlElement>);
            heading.inspect(|heading| heading.scroll_into_view()).map(|heading| heading.focus());
        });
    }

    /// `body` once the GNNs are trained, and until then why there is nothing.
    pub fn once_trained(self, body: impl Fn() -> AnyView + Send + Sync + 'static) -> AnyView {
        let show = move || {
            if self.is_trained.get() {
                untrack(&body)
            } else {
                view! {
                    <p class="empty">
                        {move || {
                            if self.is_read.get() {
                                "This appears once the GNNs are trained."
                            } else {
                                "Reading the run…"
                            }
                        }}
                    </p>
                }
                .into_any()
            }
        };
        show.into_any()
    }
}
