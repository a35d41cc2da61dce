//! The cards that a link analysis leads with: the user's pairs, and the likeliest missing links.

use graphmoot_core::gmagent::{AskedPair, MissingLink};
use graphmoot_core::graph::NodeId;
use graphmoot_core::wording::percent;
use leptos::prelude::*;

use crate::browser::element_by_id;
use crate::components::{button, cells, column_headings, empty_state, hint, table_frame, text_row};
use crate::pages::analysis::explorer::Explorer;

const LISTED_AT_ONCE: usize = 6;
const ASKED_LISTED_AT_FIRST: usize = 20;
const CAPTION_CHARS: usize = 60;
const MISSING_LINKS_ID: &str = "missing-links";
const HOW_TO_CHOOSE: &str = "For one node's own, press it here, click it in the graph, or find it there.";

/// `None` unless the data has pairs to predict.
pub fn asked_pairs_card(explorer: Explorer) -> Option<AnyView> {
    if explorer.data.read_value().dataset.links.candidates.is_empty() {
        return None;
    }
    let content = explorer.once_trained(move || asked_pairs(explorer));
    Some(
        view! {
            <section class="card" id="asked-pairs">
                {content}
            </section>
        }
        .into_any(),
    )
}

fn asked_pairs(explorer: Explorer) -> AnyView {
    let pairs = Memo::new(move |_| {
        explorer.track_predictions();
        AskedPair::all(&explorer.state.read_untracked(), &explorer.data.read_value().dataset)
    });
    let listed = RwSignal::new(ASKED_LISTED_AT_FIRST);
    let row = move |pair: &AskedPair| {
        let case = pair.case;
        let [first, second] = pair.ends.map(|end| caption(explorer, end));
        let facts = vec![pair.answer.clone(), percent(pair.probability), pair.common_neighbours.to_string()];
        view! {
            <tr>
                <td>
                    <button class="link" on:click=move |_| explorer.go_to(case)>
                        {first}
                        <br />
                        {second}
                    </button>
                </td>
                {cells(facts)}
            </tr>
        }
    };
    let rows = move || pairs.read().iter().take(listed.get()).map(row).collect_view();
    let header = column_headings(text_row(["Pair", "Answer", "Probability", "Common neighbours"]));
    view! {
        <h2>{move || AskedPair::title(pairs.read().len())}</h2>
        {table_frame(header, rows.into_any())}
        {move || (pairs.read().len() > listed.get()).then(|| list_more(listed))}
        {hint(AskedPair::NOTE)}
    }
    .into_any()
}

/// Of the whole graph, or of the node that the user has chosen.
pub fn missing_links_card(explorer: Explorer) -> AnyView {
    let chosen = explorer.select(|view_state| view_state.modified_node);
    let link_count = Memo::new(move |_| explorer.state.read().missing_links.all().len());
    let listed = RwSignal::new(LISTED_AT_ONCE);
    let content = move || {
        let node = chosen.get().filter(|node| node.index() < explorer.data.read_value().dataset.nodes.len());
        match node {
            _ if link_count.get() == 0 => no_missing_links(explorer),
            Some(node) => links_of_node(explorer, node),
            None => links_of_graph(explorer, listed),
        }
    };
    view! {
        <section class="card" id=MISSING_LINKS_ID tabindex="-1">
            <h2>"The likeliest missing links"</h2>
            {content}
        </section>
    }
    .into_any()
}

/// Lists the node's missing links, and scrolls to them.
pub fn show_links_of(explorer: Explorer, node: Option<NodeId>) {
    explorer.view_state.write().modified_node = node;
    if let Some(card) = element_by_id(MISSING_LINKS_ID) {
        // The button that was pressed may go, and the focus must not go with it.
        let _ = card.focus();
    }
}

fn no_missing_links(explorer: Explorer) -> AnyView {
    if explorer.is_trained.get() && !explorer.is_active.get() {
        empty_state("This analysis has no ranking of missing links.")
    } else {
        explorer.not_trained_notice()
    }
}

fn links_of_graph(explorer: Explorer, listed: RwSignal<usize>) -> AnyView {
    let mut links = explorer.state.read_untracked().missing_links.likeliest(listed.get() + 1);
    let has_more = links.len() > listed.get();
    links.truncate(listed.get());
    let pair = |link: &MissingLink| {
        view! {
            <div>{node_button(explorer, link.source)}</div>
            <div>{node_button(explorer, link.target)}</div>
        }
        .into_any()
    };
    view! {
        {links_table("Pair", &links, pair)}
        {has_more.then(|| list_more(listed))}
        {hint(format!("{} {HOW_TO_CHOOSE}", MissingLink::NOTE))}
    }
    .into_any()
}

fn links_of_node(explorer: Explorer, node: NodeId) -> AnyView {
    let links = explorer.state.read_untracked().missing_links.of(node).to_vec();
    let table = if links.is_empty() {
        empty_state("No missing link was ranked for this node.")
    } else {
        links_table("May be linked to", &links, |link| node_button(explorer, link.target))
    };
    view! {
        <p>"Of " <strong>{caption(explorer, node)}</strong></p>
        {table}
        <div class="row">{button("Back to the whole graph's", move || show_links_of(explorer, None))}</div>
        {hint(MissingLink::NOTE)}
    }
    .into_any()
}

fn links_table(heading: &str, links: &[MissingLink], first_cell: impl Fn(&MissingLink) -> AnyView) -> AnyView {
    let row = |link: &MissingLink| {
        let facts = vec![format!("{:.3}", link.score), link.common_neighbours.to_string()];
        view! {
            <tr>
                <td>{first_cell(link)}</td>
                {cells(facts)}
            </tr>
        }
    };
    let header = column_headings(text_row([heading, "Score", "Common neighbours"]));
    table_frame(header, links.iter().map(row).collect_view().into_any())
}

fn node_button(explorer: Explorer, node: NodeId) -> AnyView {
    view! {
        <button class="link" on:click=move |_| show_links_of(explorer, Some(node))>
            {caption(explorer, node)}
        </button>
    }
    .into_any()
}

fn caption(explorer: Explorer, node: NodeId) -> String {
    explorer.data.read_value().dataset.caption(node, CAPTION_CHARS)
}

fn list_more(listed: RwSignal<usize>) -> AnyView {
    view! { <div class="row">{button("List more", move || *listed.write() *= 4)}</div> }.into_any()
}
