//! A node's neighbours, with their labels as the results have them. A label that is hidden for testing stays hidden.

use graphmoot_core::dataset::{CaseId, Split};
use graphmoot_core::gmagent::FinalLabel;
use graphmoot_core::wording::{clipped, counted};
use leptos::prelude::*;

use crate::components::{Tone, badge, hint};
use crate::pages::analysis::explorer::Explorer;

const MAX_LISTED: usize = 12;

pub fn neighbours_view(explorer: Explorer, case: CaseId) -> AnyView {
    let data = explorer.data.get_value();
    let other_end = |[u, v]: [u32; 2]| if u == case.0 { Some(v) } else { (v == case.0).then_some(u) };
    let cases = data.dataset.edges.iter().filter_map(|ends| other_end(ends.map(|end| end.0))).map(CaseId);
    let mut neighbours: Vec<_> = cases.map(|neighbour| (neighbour, label_of(explorer, neighbour))).collect();
    let confidence = |label: &Option<FinalLabel>| label.as_ref().map_or(0.0, |label| label.confidence);
    neighbours.sort_by(|(_, a), (_, b)| confidence(b).total_cmp(&confidence(a)));
    let count = neighbours.len();
    let item = |(neighbour, label): (CaseId, Option<FinalLabel>)| {
        let node = &data.dataset.nodes[neighbour.index()];
        view! {
            <li>
                <div class="row tight">
                    <strong class="breaks">{clipped(&node.id, 60)}</strong>
                    {label.as_ref().map(label_badge)}
                </div>
                <p class="muted small">{clipped(&node.text, 140)}</p>
            </li>
        }
    };
    view! {
        <h3>{counted(count, "neighbour")}</h3>
        <ul>{neighbours.into_iter().take(MAX_LISTED).map(item).collect_view()}</ul>
        {(count > MAX_LISTED).then(|| hint(format!("These are the {MAX_LISTED} whose labels are surest.")))}
    }
    .into_any()
}

/// `None` for a node that only passes messages.
fn label_of(explorer: Explorer, case: CaseId) -> Option<FinalLabel> {
    let label = explorer.final_label(case);
    (label.source.is_users() || explorer.state.read_untracked().split(case) != Split::Context).then_some(label)
}

fn label_badge(label: &FinalLabel) -> AnyView {
    let tone = if label.source.is_users() { Tone::Good } else { Tone::Plain };
    badge(format!("{} · {}", label.labels.join(", "), label.source.words()), tone)
}
