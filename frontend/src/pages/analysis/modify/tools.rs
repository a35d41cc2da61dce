//! The fields and buttons that change the graph.

use graphmoot_core::dataset::{Revised, Revision};
use graphmoot_core::graph::{Edit, NodeId};
use graphmoot_core::wording::{clipped, counted};
use leptos::prelude::*;

use super::editor::RevisionEditor;
use crate::components::{ErrorMessage, Starter, button, button_if};

const MAX_LISTED_EDGES: usize = 60;
const NOT_APPLIED: &str = "The GNNs do not see this text until you press Change the text.";

pub fn tools_card(editor: RevisionEditor, starter: Starter) -> impl IntoView {
    // A memo, so that an edit which leaves the node as it is does not overwrite an id that is being typed.
    let node_id = Memo::new(move |_| match editor.node() {
        Some(node) => editor.prediction.read().revised.dataset.nodes[node.index()].id.clone(),
        None => String::new(),
    });
    // The node is chosen while its id is typed. On leaving the field, that would redraw the button being clicked.
    let choose = move |event| {
        if let Some(node) = editor.node_with_id(&event_target_value(&event)) {
            editor.choose(node);
        }
    };
    let check_id = move |event| _ = editor.find(&event_target_value(&event));
    let error = Signal::derive(move || editor.error.message().or(starter.error.message()));
    let history = move || {
        let sentences = editor.prediction.read().revised.sentences.clone();
        sentences.into_iter().map(|sentence| view! { <li>{sentence}</li> }).collect_view()
    };
    view! {
        <section class="card" id="tools" aria-busy=move || editor.is_busy.get().to_string()>
            <div class="row fields">
                <label class="field grows">
                    <span>"Node"</span>
                    <input class="full" placeholder="its id" prop:value=node_id on:input=choose on:change=check_id />
                </label>
                {button("Add a node", move || editor.edit(Edit::AddNode))}
                {button_if("Undo", move || !editor.revisions.read().is_empty(), move || editor.undo())}
            </div>
            {move || editor.node().map(|node| node_tools(editor, node))}
            <ErrorMessage message=error />
            <ol class="steps small">{history}</ol>
        </section>
    }
}

fn node_tools(editor: RevisionEditor, node: NodeId) -> AnyView {
    let prediction = editor.prediction.get();
    let applied_text = StoredValue::new(prediction.revised.dataset.nodes[node.index()].text.clone());
    let text =
        Memo::new(move |_| editor.drafts.read().texts.get(&node).cloned().unwrap_or_else(|| applied_text.get_value()));
    let type_text = move |event| {
        editor.drafts.write().texts.insert(node, event_target_value(&event));
    };
    let reminder = move || (*text.read() != *applied_text.read_value()).then_some(NOT_APPLIED);
    let change_text = move || editor.add(Revision::Text { node: node.0, text: text.get() });
    let remove_node = move || editor.edit(Edit::RemoveNode { node: node.0 });
    view! {
        <label class="field">
            <span>"Its text"</span>
            <textarea rows="3" prop:value=text on:input=type_text />
        </label>
        <p class="note small" role="status">
            {reminder}
        </p>
        <div class="row">{button("Change the text", change_text)} {button("Remove the node", remove_node)}</div>
        {edge_tools(editor, &prediction.revised, node)}
    }
    .into_any()
}

fn neighbours(revised: &Revised, node: NodeId) -> Vec<NodeId> {
    let edges = revised.question.visible_edges(&revised.dataset).map(|edge| revised.dataset.edges[edge]);
    edges.filter(|ends| ends.contains(&node)).map(|[u, v]| if u == node { v } else { u }).collect()
}

fn edge_tools(editor: RevisionEditor, revised: &Revised, node: NodeId) -> AnyView {
    let neighbours = neighbours(revised, node);
    let chip = |&neighbour: &NodeId| {
        let id = &revised.dataset.nodes[neighbour.index()].id;
        let remove = move |_| editor.edit(Edit::RemoveEdge { u: node.0, v: neighbour.0 });
        view! {
            <button class="chip" aria-label=format!("Remove the edge to {id}") on:click=remove>
                {format!("{} ×", clipped(id, 30))}
            </button>
        }
    };
    let other_id = Memo::new(move |_| editor.drafts.read().other_node_id.clone());
    let type_other_id = move |event| editor.drafts.write().other_node_id = event_target_value(&event);
    let add_edge = move || {
        if let Some(other) = editor.find(&other_id.get()) {
            editor.edit(Edit::add_edge(node.0, other.0));
        }
    };
    let remove_edge = move || {
        if let Some(other) = editor.find(&other_id.get()) {
            editor.edit(Edit::RemoveEdge { u: node.0, v: other.0 });
        }
    };
    let has_unlisted_edges = neighbours.len() > MAX_LISTED_EDGES;
    view! {
        <fieldset>
            <legend>{format!("{}: press one to remove it", counted(neighbours.len(), "edge"))}</legend>
            <div class="row tight" id="edges">
                {neighbours.iter().take(MAX_LISTED_EDGES).map(chip).collect_view()}
            </div>
        </fieldset>
        <div class="row fields">
            <label class="field grows">
                <span>"Another node's id"</span>
                <input class="full" prop:value=other_id on:input=type_other_id />
            </label>
            {button("Add the edge", add_edge)}
            {has_unlisted_edges.then(|| button("Remove the edge", remove_edge))}
        </div>
    }
    .into_any()
}
