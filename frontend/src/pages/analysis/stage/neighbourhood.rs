//! The case's text and its neighbourhood. Whatever the current speaker's prompt held lights up in its colour.

use graphmoot_core::dataset::{CaseId, Dataset};
use graphmoot_core::gmagent::{Neighbourhood, PromptContents, StageStep};
use graphmoot_core::graph::NodeId;
use graphmoot_core::wording::{clipped, counted};
use leptos::prelude::*;

use super::player::Player;
use crate::pages::analysis::speakers::speaker_class;

const MAX_TEXT_CHARS: usize = 1500;
const MAX_TOOLTIP_CHARS: usize = 200;

pub fn subject_view(player: Player, case: CaseId, prompt: Memo<PromptContents>) -> AnyView {
    let explorer = player.explorer;
    let data = explorer.data.get_value();
    let nodes = explorer.state.read_untracked().question.nodes(case);
    let has_debate = Memo::new(move |_| explorer.state.read().debates.contains_key(&case));
    let graph = move || {
        // A debate brings the experts' walks.
        let _ = has_debate.get();
        let data = explorer.data.get_value();
        drawing(&Neighbourhood::of(&explorer.state.read_untracked(), &data.dataset, case), &data.dataset)
    };
    view! {
        <section class=move || lighting_class(player, prompt)>
            <div class="subject" tabindex="0">
                {nodes
                    .iter()
                    .zip(symbols(nodes.len()))
                    .map(|(&node, symbol)| node_text(&data.dataset, node, symbol))
                    .collect_view()}
            </div>
            {graph}
        </section>
    }
    .into_any()
}

/// What is written on the case's own nodes.
fn symbols(own_count: usize) -> &'static [&'static str] {
    if own_count == 1 { &["?"] } else { &["A", "B"] }
}

fn lighting_class(player: Player, prompt: Memo<PromptContents>) -> String {
    let mut class = "card stage-subject".to_owned();
    let StageStep::Turn { speaker, .. } = player.position.read().step() else { return class };
    class += &format!(" lit {}", speaker_class(speaker));
    let prompt = prompt.read();
    let parts = [
        (prompt.has_text, " lit-text"),
        (prompt.has_neighbours, " lit-neighbours"),
        (prompt.has_walks, " lit-walks"),
        (prompt.has_centrality, " lit-centrality"),
    ];
    class.extend(parts.into_iter().filter(|(is_held, _)| *is_held).map(|(_, name)| name));
    class
}

fn node_text(dataset: &Dataset, node: NodeId, symbol: &str) -> AnyView {
    let record = &dataset.nodes[node.index()];
    let title = if symbol == "?" { record.id.clone() } else { format!("{symbol}: {}", record.id) };
    let text = record.text.strip_prefix(&format!("{}: ", record.id)).unwrap_or(&record.text);
    view! {
        <h2>{title}</h2>
        <p>{clipped(text, MAX_TEXT_CHARS)}</p>
    }
    .into_any()
}

fn drawing(graph: &Neighbourhood, dataset: &Dataset) -> AnyView {
    let line = |class: &'static str, path: &[usize]| {
        let dots = path.iter().map(|&index| graph.nodes[index].dot());
        let points: String = dots.map(|[x, y]| format!("{x},{y} ")).collect();
        // With a length of 1, a style can draw any line from its start to its end.
        view! { <polyline class=class points=points pathLength="1" /> }
    };
    let own_count = graph.nodes.iter().filter(|node| node.is_own).count();
    let listed_spokes = graph.spokes.iter().filter(|[_, neighbour]| graph.nodes[*neighbour].is_listed);
    let node = |index: usize| node_view(graph, index, symbols(own_count).get(index).copied(), dataset);
    let [width, height] = Neighbourhood::SIZE;
    let names: Vec<&str> = graph.nodes.iter().map(|node| node.name.as_str()).filter(|name| !name.is_empty()).collect();
    let left_out = (graph.neighbours_left_out > 0)
        .then(|| view! { <p class="muted">{format!("Not drawn: {}.", counted(graph.neighbours_left_out, "more neighbour"))}</p> });
    view! {
        <svg
            viewBox=format!("0 0 {width} {height}")
            role="img"
            aria-label=format!("The neighbourhood: {}", names.join(", "))
        >
            <g>{graph.edges().iter().map(|ends| line("edge", ends)).collect_view()}</g>
            {(own_count == 2).then(|| line("asked", &[0, 1]))}
            <g>{listed_spokes.map(|ends| line("spoke", ends)).collect_view()}</g>
            <g>{graph.walks.iter().map(|walk| line("walk", walk)).collect_view()}</g>
            {(0..graph.nodes.len()).map(node).collect_view()}
        </svg>
        {left_out}
    }
    .into_any()
}

fn node_view(graph: &Neighbourhood, index: usize, symbol: Option<&'static str>, dataset: &Dataset) -> AnyView {
    let node = &graph.nodes[index];
    let is_walked = graph.walks.iter().any(|walk| walk.contains(&index));
    let tooltip = dataset.nodes.get(node.node.index()).map(|record| clipped(&record.text, MAX_TOOLTIP_CHARS));
    let [x, y] = node.dot();
    let radius = if node.is_own { 12 } else { 7 };
    let [_, name_y] = node.name_centre();
    view! {
        <g class="place" class:own=node.is_own class:listed=node.is_listed class:walked=is_walked>
            <title>{tooltip.unwrap_or_default()}</title>
            <circle cx=x cy=y r=radius />
            <text class="symbol" x=x y=y>
                {symbol}
            </text>
            <text class="name" x=x y=name_y>
                {node.name.clone()}
            </text>
        </g>
    }
    .into_any()
}
