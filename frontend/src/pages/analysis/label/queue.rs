//! Which node the tab shows, and the way back through those that it has shown.

use std::collections::BTreeSet;
use std::time::Duration;

use graphmoot_core::api::QueuedNode;
use graphmoot_core::dataset::CaseId;
use leptos::prelude::*;
use serde::{Deserialize, Serialize};

use crate::browser::{TaskSlot, sleep, store_in_tab, stored_in_tab, until_shown};
use crate::components::ErrorSlot;
use crate::io::server;
use crate::pages::analysis::corrections::Corrector;
use crate::pages::analysis::explorer::Explorer;

const NODES_A_REQUEST: usize = 20;
const RETRY_DELAY: Duration = Duration::from_secs(2);

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub enum Step {
    Skipped(CaseId),
    Labelled { case: CaseId, correction_before: BTreeSet<String> },
}

impl Step {
    pub fn case(&self) -> CaseId {
        match *self {
            Self::Skipped(case) | Self::Labelled { case, .. } => case,
        }
    }
}

/// What the user has done. The browser's tab keeps it through reloads and Updates.
#[derive(Default, Serialize, Deserialize)]
struct Trail {
    steps: Vec<Step>,
    /// A node that is shown ahead of the queue.
    opened: Option<CaseId>,
}

impl Trail {
    fn skipped(&self) -> impl Iterator<Item = CaseId> {
        self.steps.iter().filter(|step| matches!(step, Step::Skipped(_))).map(Step::case)
    }
}

#[derive(Clone, Copy)]
pub struct LabelQueue {
    pub explorer: Explorer,
    pub corrector: Corrector,
    /// `None` while more nodes are being fetched, and once there are no more.
    pub current: Memo<Option<CaseId>>,
    pub is_exhausted: RwSignal<bool>,
    pub error: ErrorSlot,
    offered: RwSignal<Vec<CaseId>>,
    trail: RwSignal<Trail>,
    trail_key: StoredValue<String>,
}

impl LabelQueue {
    pub fn start(explorer: Explorer, corrector: Corrector) -> Self {
        let trail_key = format!("label-trail.{}", explorer.spec.read_value().first_run(&explorer.run.read().id));
        let trail = stored_in_tab(&trail_key).and_then(|json| serde_json::from_str(&json).ok());
        let trail: RwSignal<Trail> = RwSignal::new(trail.unwrap_or_default());
        let offered = RwSignal::new(Vec::new());
        let current = Memo::new(move |_| {
            let trail = trail.read();
            let corrections = corrector.corrections.read();
            let is_open = |case: &CaseId| {
                corrections.get(&explorer.title(*case)).is_none() && trail.skipped().all(|skipped| skipped != *case)
            };
            trail.opened.or_else(|| offered.read().iter().copied().find(is_open))
        });
        let queue = Self {
            explorer,
            corrector,
            current,
            is_exhausted: RwSignal::new(false),
            error: ErrorSlot::default(),
            offered,
            trail,
            trail_key: StoredValue::new(trail_key),
        };
        let fetching = TaskSlot::default();
        Effect::new(move || {
            if current.get().is_none() && !queue.is_exhausted.get() {
                fetching.run(queue.fetch_more());
            } else {
                fetching.cancel();
            }
        });
        queue
    }

    async fn fetch_more(self) {
        loop {
            // The server knows of neither the skipped nodes nor the unsent labels.
            let passed = self.trail.read_untracked().skipped().count() + self.corrector.unsent_count.get_untracked();
            let count = (NODES_A_REQUEST + passed).min(QueuedNode::MAX_COUNT);
            let reply = server::get::<Vec<QueuedNode>>(&self.explorer.api_path(&format!("queue?count={count}"))).await;
            if let Some(nodes) = self.error.report(reply) {
                self.offered.set(nodes.iter().map(|node| node.case).collect());
                self.is_exhausted.set(self.current.get_untracked().is_none());
                return;
            }
            sleep(RETRY_DELAY).await;
            until_shown().await;
        }
    }

    fn change_trail(self, change: impl FnOnce(&mut Trail)) {
        self.trail.update(change);
        let json = serde_json::to_string(&*self.trail.read_untracked()).unwrap_or_default();
        store_in_tab(&self.trail_key.read_value(), &json);
    }

    fn take(self, step: Step) {
        self.change_trail(|trail| {
            trail.steps.push(step);
            trail.opened = None;
        });
    }

    pub fn label(self, case: CaseId, labels: BTreeSet<String>) {
        let id = self.explorer.title(case);
        let correction_before = self.corrector.corrections.read_untracked().get(&id).cloned().unwrap_or_default();
        self.corrector.set(id, labels);
        self.take(Step::Labelled { case, correction_before });
    }

    pub fn skip(self) {
        if let Some(case) = self.current.get_untracked() {
            self.take(Step::Skipped(case));
        }
    }

    /// Takes the last step back, and shows its node again.
    pub fn undo(self) {
        let Some(step) = untrack(|| self.last_step()) else { return };
        self.change_trail(|trail| {
            trail.steps.pop();
            trail.opened = Some(step.case());
        });
        if let Step::Labelled { case, correction_before } = step {
            self.corrector.set(self.explorer.title(case), correction_before);
        }
    }

    pub fn open(self, case: CaseId) {
        self.change_trail(|trail| trail.opened = Some(case));
    }

    pub fn offer_skipped_again(self) {
        self.change_trail(|trail| trail.steps.retain(|step| !matches!(step, Step::Skipped(_))));
        self.is_exhausted.set(false);
    }

    pub fn last_step(self) -> Option<Step> {
        self.trail.read().steps.last().cloned()
    }

    pub fn skipped_count(self) -> usize {
        self.trail.read().skipped().count()
    }
}
