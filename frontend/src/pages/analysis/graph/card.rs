//! The whole graph with its colouring, its legend and its search.

use std::sync::Arc;

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::Colouring;
use graphmoot_core::graph::NodeId;
use graphmoot_core::wording::{clipped, counted, thousands};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::filter::{NodeFilter, best_match};
use super::links::show_links_of;
use super::picture::graph_downloads;
use crate::browser::target_tag;
use crate::components::{Binding, GrowingText, Select, button};
use crate::pages::analysis::canvas::{Colour, FADED, GraphCanvas, Marks, css};
use crate::pages::analysis::colouring::{Group, NodeGroups, node_groups};
use crate::pages::analysis::explorer::Explorer;

/// More rings than this would hide the graph.
const MAX_RINGED_CASES: usize = 300;
const LISTED_AT_ONCE: usize = 20;
const INSTRUCTIONS: &str =
    "Rings mark the cases in doubt. Click a node to open it, drag to pan, and hold Ctrl and scroll to zoom.";
const LINK_INSTRUCTIONS: &str = "Click a node for its missing links. Drag to pan, and hold Ctrl and scroll to zoom.";

pub fn graph_card(explorer: Explorer) -> AnyView {
    let (colouring, colouring_title, colouring_field) = colouring_choice(explorer);
    let groups = node_groups(explorer, colouring);
    let filter = NodeFilter::new(explorer);
    let is_filtered = Memo::new(move |_| filter.is_active());
    let colours = Memo::new(move |_| Arc::new(filter.colours(&groups.get())));
    let chosen_node = explorer.select(|view_state| view_state.modified_node);
    let marks = Memo::new(move |_| marks(explorer, chosen_node.get(), &colours.get()));
    let graph = Signal::stored(explorer.data.get_value());
    let hovered = RwSignal::new(None);
    let on_pick = Callback::new(move |node| {
        if explorer.predicts_links() {
            show_links_of(explorer, Some(node));
        } else if let Some(case) = case_of(explorer, node) {
            explorer.view_state.write().pick(case);
        }
    });
    let caption = move || match hovered.get() {
        Some(node) => NodeDescription::of(explorer, &groups.get(), node).in_one_line(),
        None if explorer.predicts_links() => LINK_INSTRUCTIONS.to_owned(),
        None => INSTRUCTIONS.to_owned(),
    };
    let listed = RwSignal::new(LISTED_AT_ONCE);
    let found = move || is_filtered.get().then(|| found_nodes(explorer, &groups.get(), &colours.get(), listed));
    view! {
        <section class="card">
            <div class="row fields" on:keydown=move |event| open_match_on_enter(explorer, &event)>
                {colouring_field}
                {search_field(explorer)}
            </div>
            <GraphCanvas graph colours=colours.into() marks=marks.into() hovered on_pick />
            <p class="muted small hovered">{caption}</p>
            {legend(explorer, groups, filter)}
            {found}
            {graph_downloads(explorer, colouring_title, groups, colours.into())}
        </section>
    }
    .into_any()
}

/// The colouring that the view state names, its title, and the field that chooses it.
fn colouring_choice(explorer: Explorer) -> (Signal<Colouring>, Signal<String>, AnyView) {
    let offered = Colouring::offered(&explorer.data.read_value().dataset, &explorer.spec.read_value().settings);
    let options: Vec<(String, String)> = offered.iter().map(|(_, name, title)| (name.clone(), title.clone())).collect();
    let chosen_name = explorer.select(|view_state| view_state.colouring.clone());
    let chosen = Memo::new(move |_| {
        let index = offered.iter().position(|(_, name, _)| *name == *chosen_name.read()).unwrap_or(0);
        offered[index].clone()
    });
    let colouring = Signal::derive(move || chosen.read().0);
    let title = Signal::derive(move || chosen.read().2.clone());
    let choose = move |name| {
        let mut view_state = explorer.view_state.write();
        view_state.colouring = name;
        view_state.hidden_groups.clear();
    };
    let field = view! { <Select label="Colour by" value=Binding::new(move || chosen_name.get(), choose) options /> };
    (colouring, title, field.into_any())
}

fn search_field(explorer: Explorer) -> impl IntoView {
    let search = explorer.select(|view_state| view_state.search.clone());
    let value = Binding::new(move || search.get(), move |text| explorer.view_state.write().search = text);
    view! { <GrowingText label="Find" value placeholder="an id, or words of a text" is_search=true /> }
}

fn open_match_on_enter(explorer: Explorer, event: &KeyboardEvent) {
    if event.key() != "Enter" || event.is_composing() || target_tag(event) != "INPUT" {
        return;
    }
    let search = explorer.view_state.read_untracked().search.clone();
    let found = best_match(&explorer.data.read_value().dataset.nodes, &search);
    if let Some(node) = found {
        open_node(explorer, node);
    }
}

/// Scrolls to the node's case, or in a link analysis to its missing links.
fn open_node(explorer: Explorer, node: NodeId) {
    if explorer.predicts_links() {
        show_links_of(explorer, Some(node));
    } else if let Some(case) = case_of(explorer, node) {
        explorer.go_to(case);
    }
}

/// In a link analysis, a node that the user has chosen takes the focus, and the rings go to its missing links.
fn marks(explorer: Explorer, chosen_node: Option<NodeId>, colours: &[Colour]) -> Marks {
    let shown_case = explorer.shown_case.get();
    let cases = explorer.cases.read();
    let state = explorer.state.read_untracked();
    let in_doubt = cases.iter().flatten().filter(|&&case| state.trial_answer(case).is_none());
    let mut rings: Vec<NodeId> = in_doubt.take(MAX_RINGED_CASES).flat_map(|&case| state.question.nodes(case)).collect();
    rings.retain(|node| colours.get(node.index()) != Some(&FADED));
    let focus = shown_case.map(|case| state.question.nodes(case)).unwrap_or_default();
    match chosen_node.filter(|node| explorer.predicts_links() && node.index() < colours.len()) {
        Some(node) => {
            Marks { rings: state.missing_links.of(node).iter().map(|link| link.target).collect(), focus: vec![node] }
        }
        None => Marks { rings, focus },
    }
}

/// The node as a case, once the GNNs are trained. In a link analysis a node is no case.
fn case_of(explorer: Explorer, node: NodeId) -> Option<CaseId> {
    (explorer.is_trained.get() && !explorer.predicts_links()).then_some(CaseId(node.0))
}

struct NodeDescription {
    id: String,
    group: String,
    text: String,
}

impl NodeDescription {
    fn of(explorer: Explorer, groups: &NodeGroups, node: NodeId) -> Self {
        let record = &explorer.data.read_value().dataset.nodes[node.index()];
        let group = groups.of(node).map(|group| group.name.clone()).unwrap_or_default();
        Self { id: record.id.clone(), group, text: clipped(&record.text, 200) }
    }

    fn in_one_line(self) -> String {
        let mut parts = vec![self.id, self.group, self.text];
        parts.retain(|part| !part.is_empty());
        parts.join(" · ")
    }
}

fn legend(explorer: Explorer, groups: Signal<Arc<NodeGroups>>, filter: NodeFilter) -> impl IntoView {
    let entries = move || groups.get().legend.iter().filter(|group| group.node_count > 0).cloned().collect::<Vec<_>>();
    let entry = move |Group { index, name, colour, node_count }| {
        let is_shown = move || !filter.hidden_groups.read().contains(&index);
        let toggle = move |_| {
            let hidden_groups = &mut explorer.view_state.write().hidden_groups;
            if !hidden_groups.remove(&index) {
                hidden_groups.insert(index);
            }
        };
        view! {
            <button class="key" aria-pressed=move || is_shown().to_string() on:click=toggle>
                <span class="swatch" style:background=css(colour)></span>
                {name}
                " "
                <span class="muted">{thousands(node_count as u64)}</span>
            </button>
        }
    };
    view! {
        <div class="row tight legend" role="group" aria-label="Legend: press an entry to fade its nodes">
            <For each=entries key=Clone::clone children=entry />
        </div>
    }
}

/// The nodes that are not faded.
fn found_nodes(explorer: Explorer, groups: &NodeGroups, colours: &[Colour], listed: RwSignal<usize>) -> AnyView {
    let nodes: Vec<NodeId> =
        (0..colours.len() as u32).map(NodeId).filter(|node| colours[node.index()] != FADED).collect();
    let entries = nodes.iter().take(listed.get()).map(|&node| found_node(explorer, groups, node)).collect_view();
    let list_more = move || *listed.write() += 10 * LISTED_AT_ONCE;
    let more = (nodes.len() > listed.get()).then(|| view! { <li>{button("List more", list_more)}</li> });
    view! {
        <p class="small" role="status">
            {format!("Showing {}", counted(nodes.len(), "node"))}
        </p>
        <ul class="conflicts" id="found">
            {entries}
            {more}
        </ul>
    }
    .into_any()
}

fn found_node(explorer: Explorer, groups: &NodeGroups, node: NodeId) -> AnyView {
    let NodeDescription { id, group, text } = NodeDescription::of(explorer, groups, node);
    let is_disabled = case_of(explorer, node).is_none() && !explorer.predicts_links();
    view! {
        <li>
            <button aria-disabled=is_disabled.then_some("true") on:click=move |_| open_node(explorer, node)>
                <strong>{id}</strong>
                <span class="muted small text">{text}</span>
                <span class="small">{group}</span>
            </button>
        </li>
    }
    .into_any()
}
