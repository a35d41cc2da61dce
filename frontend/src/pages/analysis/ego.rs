//! A case's surroundings, as a drawing and as a table.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{Colouring, Ego, EgoNode};
use graphmoot_core::wording::{clipped, counted, percent};
use leptos::prelude::*;

use super::graph::{colour_of, css};
use super::page::Page;
use crate::components::Table;

const SIDE: f32 = 420.0;

pub fn view(page: Page, case: CaseId) -> AnyView {
    let state = page.state.read_untracked();
    let data = page.data.get_value();
    let Ego { nodes, spokes, walks, neighbours_left_out } = Ego::of(&state, &data.dataset, case);
    let own_count = nodes.iter().filter(|node| node.ring == 0).count();
    let mark = |index: usize| match index.checked_sub(own_count) {
        Some(rank) => (rank + 1).to_string(),
        None if own_count == 1 => "?".to_owned(),
        None => ["A", "B"][index % 2].to_owned(),
    };
    let at = |index: usize| nodes[index].point.map(|share| share * SIDE);
    let points =
        |path: &[usize]| path.iter().map(|&index| format!("{},{} ", at(index)[0], at(index)[1])).collect::<String>();
    let spoke = |ends: &[usize; 2]| {
        let width = 1.0 + 14.0 * nodes[ends[1]].attention[ends[0]].unwrap_or(0.0).clamp(0.0, 1.0);
        view! { <polyline class="spoke" points=points(ends) stroke-width=width /> }
    };
    let dot = |(index, node): (usize, &EgoNode)| {
        let class = node.known_label.as_ref().and_then(|label| {
            state.question.classes.iter().position(|class| label == class || label.starts_with(&format!("{class}, ")))
        });
        let [x, y] = at(index);
        view! {
            <g class:own=node.ring == 0 class:known=class.is_some()>
                <circle
                    cx=x
                    cy=y
                    r=if node.ring == 0 { 16 } else { 11 }
                    stroke=class.map(|class| css(colour_of(Colouring::Label, class)))
                />
                <text x=x y=y>
                    {mark(index)}
                </text>
            </g>
        }
    };
    let has_attention = nodes[0].attention[0].is_some();
    let has_labels = nodes.iter().any(|node| node.known_label.is_some());
    let row = |(index, node): (usize, &EgoNode)| {
        let own = &data.dataset.nodes[node.node.index()];
        let text = if own.text.starts_with(&own.id) { own.text.clone() } else { format!("{} · {}", own.id, own.text) };
        let attention = node
            .attention
            .iter()
            .filter(|_| has_attention)
            .map(|share| share.map_or("–".to_owned(), |share| percent(share.into())));
        let label = has_labels.then(|| node.known_label.clone().unwrap_or("–".to_owned()));
        [mark(index), clipped(&text, 70)].into_iter().chain(label).chain(attention).collect::<Vec<_>>()
    };
    let attending = (0..own_count)
        .filter(|_| has_attention)
        .map(|own| if own_count == 1 { "GAT's attention".to_owned() } else { format!("{}'s attention", mark(own)) });
    let header = ["No.", "Node"]
        .into_iter()
        .chain(has_labels.then_some("Known label"))
        .map(str::to_owned)
        .chain(attending)
        .collect();
    let walk_line = |(number, walk): (usize, &Vec<usize>)| {
        view! {
            <li class=format!(
                "walk-{}",
                number % 3,
            )>
                {format!("Walk {}: {}", number + 1, walk.iter().copied().map(mark).collect::<Vec<_>>().join(" → "))}
            </li>
        }
    };
    let description = state.debates.get(&case).map(|debate| debate.evidence.description.clone());
    let caption = [
        Some(
            if description.is_some() {
                "These are the neighbours and walks that the experts were shown."
            } else {
                "These are its neighbours."
            }
            .to_owned(),
        ),
        (neighbours_left_out > 0)
            .then(|| format!("That leaves out {}.", counted(neighbours_left_out, "more neighbour"))),
        has_attention.then(|| "The thicker an edge, the more GAT's first layer attends along it.".to_owned()),
    ];
    view! {
        <div class="ego">
            <div class="stack">
                <svg
                    viewBox=format!("0 0 {SIDE} {SIDE}")
                    role="img"
                    aria-label="The case's surroundings. The table beside it has the same nodes."
                >
                    {(own_count == 2).then(|| view! { <polyline class="asked" points=points(&[0, 1]) /> })}
                    {spokes.iter().map(spoke).collect_view()}
                    {walks
                        .iter()
                        .enumerate()
                        .map(|(number, walk)| {
                            view! { <polyline class=format!("walk walk-{}", number % 3) points=points(walk) /> }
                        })
                        .collect_view()}
                    {nodes.iter().enumerate().map(dot).collect_view()}
                </svg>
                <ul class="walks small">{walks.iter().enumerate().map(walk_line).collect_view()}</ul>
            </div>
            <div class="stack small">
                <p class="muted">{caption.into_iter().flatten().collect::<Vec<_>>().join(" ")}</p>
                <Table rows=[header].into_iter().chain(nodes.iter().enumerate().map(row)).collect() />
            </div>
        </div>
        {description
            .map(|text| {
                view! {
                    <details>
                        <summary>"All the evidence, of which each expert reads a part"</summary>
                        <pre>{text}</pre>
                    </details>
                }
            })}
    }
    .into_any()
}
