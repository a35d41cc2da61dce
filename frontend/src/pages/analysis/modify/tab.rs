//! Lays the tab out, and draws the changed graph.

use std::sync::Arc;

use graphmoot_core::api::DatasetView;
use graphmoot_core::dataset::{Dataset, Revised, Target};
use graphmoot_core::gmagent::Colouring;
use graphmoot_core::graph::NodeId;
use graphmoot_core::graph::layout::with_added_nodes;
use graphmoot_core::wording::clipped;
use leptos::prelude::*;

use super::changes::changes_view;
use super::editor::{Drafts, Prediction, RevisionEditor, has_new_vote, is_new_disagreement};
use super::tools::tools_card;
use crate::browser::{Route, has_server};
use crate::components::{Starter, muted, primary_link_button};
use crate::pages::analysis::canvas::{Colour, FADED, GREY, GraphCanvas, Marks};
use crate::pages::analysis::colouring::{NodeGroups, colour_of, node_groups};
use crate::pages::analysis::explorer::Explorer;

const WHY_NOT_IN_A_REPLAY: &str =
    "Predicting a changed graph takes the trained GNNs, and a replay holds only their predictions.";
const INSTRUCTIONS: &str =
    "Rings mark new predictions, and new disagreements among the GNNs. Click a node to change it.";

/// Keeps what is typed in the tab for as long as the caller is shown, also while another tab is open.
pub fn keep_drafts() {
    provide_context(RwSignal::new(Drafts::default()));
}

pub fn modify_tab(explorer: Explorer) -> AnyView {
    if !explorer.is_on_server {
        return replay_notice();
    }
    let drafts = use_context::<RwSignal<Drafts>>().unwrap_or_default();
    explorer.once_trained(move || RevisionEditor::new(explorer, drafts).map(editor_view).into_any())
}

fn replay_notice() -> AnyView {
    let (advice, link) = if has_server() {
        let advice =
            "Start an analysis of the sample graph, or of your own. Its Modify tab works once the GNNs are trained.";
        (advice, primary_link_button("Start an analysis", Route::Analyses.href()))
    } else {
        let advice =
            "Training them needs a Graphmoot server. In the playground, you can change a small graph without one.";
        (advice, primary_link_button("Open the playground", Route::Playground(None).href()))
    };
    view! {
        <section class="card">
            <h2>"A replay's graph cannot be changed"</h2>
            {muted(WHY_NOT_IN_A_REPLAY)}
            <p>{advice}</p>
            <div class="row">{link}</div>
        </section>
    }
    .into_any()
}

fn editor_view(editor: RevisionEditor) -> impl IntoView {
    let starter = Starter::default();
    view! {
        <div class="overview">{graph_card(editor)} {tools_card(editor, starter)}</div>
        <section class="card" id="changes" aria-live="polite">
            {move || changes_view(editor, starter)}
        </section>
    }
}

fn graph_card(editor: RevisionEditor) -> impl IntoView {
    let RevisionEditor { explorer, prediction, .. } = editor;
    let is_link = explorer.state.read_untracked().question.target == Target::Link;
    let groups =
        node_groups(explorer, Signal::stored(if is_link { Colouring::NodeType } else { Colouring::Prediction }));
    let graph = Memo::new(move |_| Arc::new(drawn_graph(&explorer.data.read_value(), &prediction.read().revised)));
    let colours = Memo::new(move |_| Arc::new(colours(&groups.get(), &prediction.read(), is_link)));
    let marks =
        Memo::new(move |_| Marks { rings: changed_nodes(&prediction.get()), focus: Vec::from_iter(editor.node()) });
    let hovered = RwSignal::new(None::<NodeId>);
    let caption = move || {
        let prediction = prediction.get();
        match hovered.get().and_then(|node| prediction.revised.dataset.nodes.get(node.index())) {
            Some(node) => format!("{} · {}", node.id, clipped(&node.text, 200)),
            None => INSTRUCTIONS.to_owned(),
        }
    };
    let on_pick = Callback::new(move |node| editor.choose(node));
    view! {
        <section class="card">
            <GraphCanvas graph=graph.into() colours=colours.into() marks=marks.into() hovered on_pick />
            <p class="muted small hovered">{caption}</p>
        </section>
    }
}

/// Only what the canvas needs: the edges that the GNNs see, and a position for each node.
fn drawn_graph(original: &DatasetView, revised: &Revised) -> DatasetView {
    let dataset = &revised.dataset;
    let edges: Vec<[NodeId; 2]> = revised.question.visible_edges(dataset).map(|edge| dataset.edges[edge]).collect();
    let layout = with_added_nodes(original.layout.clone(), dataset.nodes.len(), &edges);
    DatasetView { layout, dataset: Dataset { edges, ..Dataset::default() } }
}

fn colours(groups: &NodeGroups, Prediction { revised, changes, .. }: &Prediction, is_link: bool) -> Vec<Colour> {
    let mut colours: Vec<Colour> = groups.by_node().map(|group| group.map_or(GREY, |group| group.colour)).collect();
    colours.resize(revised.dataset.nodes.len(), GREY);
    if !is_link {
        for change in changes.iter().filter(|change| has_new_vote(change)) {
            if let Some(colour) = colours.get_mut(change.case.index()) {
                *colour = colour_of(Colouring::Prediction, change.after.vote.first());
            }
        }
    }
    for node in &revised.removed {
        colours[node.index()] = FADED;
    }
    colours
}

fn changed_nodes(Prediction { revised, changes, .. }: &Prediction) -> Vec<NodeId> {
    let notable = changes.iter().filter(|change| has_new_vote(change) || is_new_disagreement(change));
    notable.flat_map(|change| revised.question.nodes(change.case)).collect()
}
