//! A case's surroundings, as a drawing and as a table.

use graphmoot_core::dataset::{CaseId, Dataset};
use graphmoot_core::gmagent::{Colouring, Ego, EgoNode};
use graphmoot_core::wording::{clipped, counted, percent};
use leptos::prelude::*;

use crate::browser::{AsyncMemo, yield_to_browser};
use crate::components::{Table, joined, muted, text_row};
use crate::pages::analysis::canvas::css;
use crate::pages::analysis::colouring::colour_of;
use crate::pages::analysis::explorer::Explorer;

const SIDE: f32 = 420.0;
/// `explorer.css` has this many styles of walk.
const WALK_STYLES: usize = 3;

/// Nodes are named by their position in `ego.nodes`, where the case's own come first.
struct Surroundings {
    ego: Ego,
    /// 1 for a node, and 2 for a pair.
    own_count: usize,
}

pub fn ego_view(explorer: Explorer, case: CaseId) -> AnyView {
    let has_debate = Memo::new(move |_| explorer.state.read().debates.contains_key(&case));
    let ego = AsyncMemo::new(move || {
        // A debate brings the experts' walks. A memo that is only tracked, and never read, never changes.
        let _ = has_debate.get();
        async move {
            // Finding the neighbours reads every edge of the graph.
            yield_to_browser().await;
            Some(Ego::of(&explorer.state.read_untracked(), &explorer.data.read_value().dataset, case))
        }
    });
    (move || ego.latest().map(|ego| drawing_and_table(explorer, case, ego))).into_any()
}

fn drawing_and_table(explorer: Explorer, case: CaseId, ego: Ego) -> AnyView {
    let state = explorer.state.read_untracked();
    let data = explorer.data.get_value();
    let own_count = ego.nodes.iter().filter(|node| node.ring == 0).count();
    let surroundings = Surroundings { ego, own_count };
    let evidence = state.debates.get(&case).map(|debate| debate.evidence.description.clone());
    view! {
        <div class="ego">
            <div class="stack">{surroundings.drawing(&state.question.classes)} {surroundings.walk_list()}</div>
            <div class="stack small">
                {muted(surroundings.caption(evidence.is_some()))} <Table rows=surroundings.table(&data.dataset) />
            </div>
        </div>
        {evidence.map(evidence_details)}
    }
    .into_any()
}

fn evidence_details(text: String) -> impl IntoView {
    view! {
        <details>
            <summary>"All the evidence, of which each expert reads a part"</summary>
            <pre>{text}</pre>
        </details>
    }
}

impl Surroundings {
    fn has_attention(&self) -> bool {
        self.ego.nodes[0].attention[0].is_some()
    }

    /// A neighbour's number, or "?" for the node in question, or "A" and "B" for a pair.
    fn symbol(&self, index: usize) -> String {
        match index.checked_sub(self.own_count) {
            Some(rank) => (rank + 1).to_string(),
            None if self.own_count == 1 => "?".to_owned(),
            None if index == 0 => "A".to_owned(),
            None => "B".to_owned(),
        }
    }

    fn position(&self, index: usize) -> [f32; 2] {
        self.ego.nodes[index].point.map(|share| share * SIDE)
    }

    /// The `points` of a polyline through the nodes.
    fn points(&self, path: &[usize]) -> String {
        path.iter().map(|&index| self.position(index)).map(|[x, y]| format!("{x},{y} ")).collect()
    }

    fn drawing(&self, classes: &[String]) -> AnyView {
        let asked_link =
            (self.own_count == 2).then(|| view! { <polyline class="asked" points=self.points(&[0, 1]) /> });
        let edge = |&[own, neighbour]: &[usize; 2]| {
            let attention = self.ego.nodes[neighbour].attention[own].unwrap_or(0.0);
            let width = 1.0 + 14.0 * attention.clamp(0.0, 1.0);
            view! { <polyline class="spoke" points=self.points(&[own, neighbour]) stroke-width=width /> }
        };
        let walk = |(number, walk): (usize, &Vec<usize>)| {
            view! { <polyline class=format!("walk walk-{}", number % WALK_STYLES) points=self.points(walk) /> }
        };
        let nodes = (0..self.ego.nodes.len()).map(|index| self.circle(index, classes));
        view! {
            <svg
                viewBox=format!("0 0 {SIDE} {SIDE}")
                role="img"
                aria-label="The case's surroundings. The table beside it has the same nodes."
            >
                {asked_link}
                {self.ego.spokes.iter().map(edge).collect_view()}
                {self.ego.walks.iter().enumerate().map(walk).collect_view()}
                {nodes.collect_view()}
            </svg>
        }
        .into_any()
    }

    fn circle(&self, index: usize, classes: &[String]) -> AnyView {
        let node = &self.ego.nodes[index];
        let first_class = |label: &String| {
            classes.iter().position(|class| label == class || label.starts_with(&format!("{class}, ")))
        };
        let colour = node.known_label.as_ref().and_then(first_class).map(|class| colour_of(Colouring::Label, class));
        let is_own = node.ring == 0;
        let radius = if is_own { 16 } else { 11 };
        let [x, y] = self.position(index);
        view! {
            <g class:own=is_own class:known=colour.is_some()>
                <circle cx=x cy=y r=radius stroke=colour.map(css) />
                <text x=x y=y>
                    {self.symbol(index)}
                </text>
            </g>
        }
        .into_any()
    }

    fn walk_list(&self) -> AnyView {
        let entry = |(number, walk): (usize, &Vec<usize>)| {
            let class = format!("walk-{}", number % WALK_STYLES);
            let path = joined(walk.iter().map(|&index| self.symbol(index)), " → ");
            view! { <li class=class>{format!("Walk {}: {path}", number + 1)}</li> }
        };
        view! { <ul class="walks small">{self.ego.walks.iter().enumerate().map(entry).collect_view()}</ul> }.into_any()
    }

    fn caption(&self, was_debated: bool) -> String {
        let mut caption = String::from(if was_debated {
            "These are the neighbours and walks that the experts were shown."
        } else {
            "These are its neighbours."
        });
        if self.ego.neighbours_left_out > 0 {
            caption += &format!(" That leaves out {}.", counted(self.ego.neighbours_left_out, "more neighbour"));
        }
        if self.has_attention() {
            caption += " The thicker an edge, the more attention GAT's first layer gives it.";
        }
        caption
    }

    fn table(&self, dataset: &Dataset) -> Vec<Vec<String>> {
        let has_labels = self.ego.nodes.iter().any(|node| node.known_label.is_some());
        let mut header = text_row(["No.", "Node"]);
        if has_labels {
            header.push("Known label".to_owned());
        }
        if self.has_attention() {
            for own in 0..self.own_count {
                let whose = if self.own_count == 1 { "GAT".to_owned() } else { self.symbol(own) };
                header.push(format!("{whose}'s attention"));
            }
        }
        let mut rows = vec![header];
        for (index, node) in self.ego.nodes.iter().enumerate() {
            let mut row = vec![self.symbol(index), short_text(dataset, node)];
            if has_labels {
                row.push(node.known_label.clone().unwrap_or("–".to_owned()));
            }
            if self.has_attention() {
                row.extend(
                    node.attention.iter().map(|share| share.map_or("–".to_owned(), |share| percent(share.into()))),
                );
            }
            rows.push(row);
        }
        rows
    }
}

fn short_text(dataset: &Dataset, node: &EgoNode) -> String {
    let record = &dataset.nodes[node.node.index()];
    if record.text.starts_with(&record.id) {
        clipped(&record.text, 70)
    } else {
        clipped(&format!("{} · {}", record.id, record.text), 70)
    }
}
