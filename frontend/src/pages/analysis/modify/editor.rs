//! The changed graph with its new predictions, and the edits that lead to the next one.

use std::collections::BTreeMap;
use std::sync::Arc;

use graphmoot_core::api::{Revise, RevisedCase};
use graphmoot_core::dataset::{Revised, Revision, RevisionError};
use graphmoot_core::graph::{Edit, NodeId};
use leptos::prelude::*;

use crate::browser::TaskSlot;
use crate::components::ErrorSlot;
use crate::io::{ServerError, as_sentence, server};
use crate::pages::analysis::explorer::Explorer;

#[derive(Debug, thiserror::Error)]
enum PredictError {
    #[error("{}", as_sentence(.0))]
    Impossible(#[from] RevisionError),
    #[error(transparent)]
    Server(#[from] ServerError),
}

/// A graph that the server has accepted.
pub struct Prediction {
    revisions: Vec<Revision>,
    pub revised: Revised,
    /// The cases on which the GNNs now stand differently.
    pub changes: Vec<RevisedCase>,
}

/// What the user has typed and not yet applied. It outlasts the fields, which every edit draws anew.
#[derive(Default)]
pub struct Drafts {
    pub texts: BTreeMap<NodeId, String>,
    pub other_node_id: String,
}

#[derive(Clone, Copy)]
pub struct RevisionEditor {
    pub explorer: Explorer,
    pub revisions: Memo<Vec<Revision>>,
    pub prediction: RwSignal<Arc<Prediction>>,
    pub is_busy: RwSignal<bool>,
    pub error: ErrorSlot,
    pub drafts: RwSignal<Drafts>,
    /// It may have been removed since it was chosen.
    chosen_node: Memo<Option<NodeId>>,
    task: TaskSlot,
}

pub fn has_new_vote(case: &RevisedCase) -> bool {
    case.before.as_ref().is_none_or(|before| before.vote != case.after.vote)
}

pub fn had_disagreement(case: &RevisedCase) -> bool {
    case.before.as_ref().is_some_and(|before| before.is_conflict)
}

pub fn is_new_disagreement(case: &RevisedCase) -> bool {
    case.after.is_conflict && !had_disagreement(case)
}

fn revise(explorer: Explorer, revisions: &[Revision]) -> Result<Revised, RevisionError> {
    let dataset = &explorer.data.read_value().dataset;
    Revised::of(dataset, &explorer.state.read_untracked().question, revisions)
}

async fn predict(explorer: Explorer, revisions: Vec<Revision>) -> Result<Prediction, PredictError> {
    let revised = revise(explorer, &revisions)?;
    let changes = server::post(&explorer.api_path("revisions"), &Revise { revisions: revisions.clone() }).await?;
    Ok(Prediction { revisions, revised, changes })
}

impl RevisionEditor {
    pub fn new(explorer: Explorer, drafts: RwSignal<Drafts>) -> Option<Self> {
        let unchanged = Prediction { revisions: Vec::new(), revised: revise(explorer, &[]).ok()?, changes: Vec::new() };
        let first_node = explorer.shown_case.get_untracked().map(|case| unchanged.revised.question.nodes(case)[0]);
        let editor = Self {
            explorer,
            revisions: explorer.select(|view_state| view_state.revisions.clone()),
            prediction: RwSignal::new(Arc::new(unchanged)),
            is_busy: RwSignal::new(true),
            error: ErrorSlot::default(),
            drafts,
            chosen_node: Memo::new(move |_| explorer.view_state.read().modified_node.or(first_node)),
            task: TaskSlot::default(),
        };
        // With no revisions too, so that the server has its agents ready for the first. Back and Forward bring others.
        Effect::new(move |has_run: Option<()>| {
            let revisions = editor.revisions.get();
            if has_run.is_none() || revisions != editor.prediction.read_untracked().revisions {
                editor.propose(revisions);
            }
        });
        Some(editor)
    }

    /// The node that the tools act on.
    pub fn node(self) -> Option<NodeId> {
        let node = self.chosen_node.get()?;
        let revised = &self.prediction.read().revised;
        let exists = node.index() < revised.dataset.nodes.len() && !revised.removed.contains(&node);
        exists.then_some(node)
    }

    pub fn choose(self, node: NodeId) {
        self.explorer.view_state.write().modified_node = Some(node);
    }

    pub fn node_with_id(self, id: &str) -> Option<NodeId> {
        let nodes = &self.prediction.read().revised.dataset.nodes;
        let position = nodes.iter().position(|node| node.id == id.trim())?;
        Some(NodeId(position as u32))
    }

    /// Shows an error if no node has the id.
    pub fn find(self, id: &str) -> Option<NodeId> {
        let node = self.node_with_id(id);
        match node {
            Some(_) => self.error.clear(),
            None => self.error.show(format!("No node has the id {:?}.", id.trim())),
        }
        node
    }

    /// Does nothing while the last change is still being predicted.
    pub fn add(self, revision: Revision) {
        if !self.is_busy.get() {
            let mut revisions = self.revisions.get();
            revisions.push(revision);
            self.propose(revisions);
        }
    }

    pub fn edit(self, edit: Edit) {
        self.add(Revision::Edit(edit));
    }

    pub fn undo(self) {
        let mut revisions = self.revisions.get();
        revisions.pop();
        self.propose(revisions);
    }

    /// Once a text is applied, its field follows the graph again, so that Undo shows the earlier text.
    fn forget_applied_drafts(self, revised: &Revised) {
        let is_applied =
            |node: NodeId, text: &str| revised.dataset.nodes.get(node.index()).is_some_and(|node| node.text == text);
        self.drafts.write().texts.retain(|&node, text| !is_applied(node, text));
    }

    /// Nothing changes on the page or in the address unless all of `revisions` can be made.
    fn propose(self, revisions: Vec<Revision>) {
        self.is_busy.set(true);
        self.task.run(async move {
            let outcome = predict(self.explorer, revisions.clone()).await;
            if let Some(prediction) = self.error.report(outcome) {
                if revisions.last() == Some(&Revision::Edit(Edit::AddNode)) {
                    self.choose(NodeId(prediction.revised.dataset.nodes.len() as u32 - 1));
                }
                self.forget_applied_drafts(&prediction.revised);
                self.prediction.set(Arc::new(prediction));
                self.explorer.view_state.write().revisions = revisions;
            }
            self.is_busy.set(false);
        });
    }
}
