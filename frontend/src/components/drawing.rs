//! A small graph after its edits: what was added is bold, and what was removed is dashed.

use graphmoot_core::graph::layout::small_graph_layout;
use graphmoot_core::graph::{Graph, NodeId};
use graphmoot_core::modqa::{Problem, Trace};
use leptos::prelude::*;

const SIDE: f32 = 360.0;
const GOLDEN_ANGLE: f32 = 2.399_963;

/// The first graph is laid out alone, and added nodes go round it, so that no edit moves a node.
fn places(start: &Graph, nodes_ever: u32) -> Vec<[f32; 2]> {
    let inner = small_graph_layout(start).into_iter().map(|point| point.map(|share| SIDE * (0.14 + 0.72 * share)));
    let outer = (0..nodes_ever - start.ids_issued()).map(|added| {
        let (sin, cos) = (GOLDEN_ANGLE * added as f32 - 0.8).sin_cos();
        [cos, sin].map(|share| SIDE * (0.5 + 0.45 * share / cos.abs().max(sin.abs())))
    });
    inner.chain(outer).collect()
}

fn change(before: bool, after: bool) -> &'static str {
    match (before, after) {
        (false, _) => "added",
        (true, false) => "removed",
        (true, true) => "",
    }
}

#[component]
pub fn GraphDrawing(
    problem: Problem,
    trace: Trace,
    #[prop(optional, into)] selected: Signal<Option<NodeId>>,
    #[prop(optional)] on_node: Option<Callback<NodeId>>,
) -> impl IntoView {
    let (start, end) = (trace.start.graph(), trace.end.graph());
    let places = places(start, end.ids_issued());
    let edges = start.edges().into_iter().chain(end.edges().into_iter().filter(|&[u, v]| !start.has_edge(u, v)));
    let line = |[u, v]: [NodeId; 2]| {
        let ([x1, y1], [x2, y2]) = (places[u.index()], places[v.index()]);
        view! { <line x1=x1 y1=y1 x2=x2 y2=y2 class=change(start.has_edge(u, v), end.has_edge(u, v)) /> }
    };
    let nodes = start.nodes().into_iter().chain(end.nodes().into_iter().filter(|&node| !start.has_node(node)));
    let circle = |node: NodeId| {
        let [x, y] = places[node.index()];
        let label = trace.end.number(node).map_or("×".to_owned(), |number| problem.label(number));
        let on_node = on_node.filter(|_| end.has_node(node));
        view! {
            <g
                class=change(start.has_node(node), end.has_node(node))
                role=on_node.map(|_| "button")
                aria-pressed=move || on_node.map(|_| (selected.get() == Some(node)).to_string())
                on:click=move |_| on_node.into_iter().for_each(|on_node| on_node.run(node))
            >
                <circle cx=x cy=y r="14" />
                <text x=x y=y>{label}</text>
            </g>
        }
    };
    let summary = format!("A graph of {} nodes and {} edges", end.node_count(), end.edge_count());
    view! {
        <svg class="drawing" viewBox=format!("0 0 {SIDE} {SIDE}") role="group" aria-label=summary>
            {edges.map(line).collect_view()} {nodes.map(circle).collect_view()}
        </svg>
    }
}
