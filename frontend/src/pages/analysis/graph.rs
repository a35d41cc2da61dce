//! The whole graph with its colouring, its legend and its search.

use std::sync::Arc;

use graphmoot_core::dataset::{CaseId, Target};
use graphmoot_core::gmagent::{Colouring, Painter};
use graphmoot_core::graph::NodeId;
use graphmoot_core::wording::{clipped, counted, thousands};
use leptos::prelude::*;

use super::canvas::{Colour, GraphCanvas, Marks};
use super::page::Page;
use crate::browser::{TaskSlot, breathe};
use crate::components::{Bound, Select, button};

/// Paul Tol's and Okabe and Ito's colours, which stay apart for colour-blind readers and on both backgrounds.
const PALETTE: [u32; 10] =
    [0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0x56b4e9, 0xd55e00, 0x999933, 0x7b61d6, 0xaa4499, 0x44aa99];
const OUTCOMES: [u32; 4] = [0xb4bbc7, 0x0072b2, 0x009e73, 0xd55e00];
const CONFIDENCES: [u32; 5] = [0xd55e00, 0xe69f00, 0xc9c06a, 0x56b4e9, 0x0072b2];
pub const GREY: Colour = [0x8a, 0x93, 0xa3, 255];
pub const FAINT: Colour = [0x8a, 0x93, 0xa3, 36];
/// More rings than this would hide the graph.
const MAX_RINGED_CASES: usize = 300;
const NODES_A_BREATH: usize = 500;
const LISTED_AT_ONCE: usize = 20;

pub fn css([red, green, blue, opacity]: Colour) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}{opacity:02x}")
}

/// Past the palette its colours come again, lighter and then darker.
pub fn colour_of(colouring: Colouring, group: usize) -> Colour {
    let palette: &[u32] = match colouring {
        Colouring::Outcome => &OUTCOMES,
        Colouring::Confidence => &CONFIDENCES,
        _ => &PALETTE,
    };
    let [_, channels @ ..] = palette[group % palette.len()].to_be_bytes();
    let [red, green, blue] =
        channels.map(|channel| [channel, channel / 2 + 120, channel / 2 + 20][group / palette.len() % 3]);
    [red, green, blue, 255]
}

#[derive(Default)]
pub struct Groups {
    /// Each with its number of nodes.
    pub legend: Vec<(String, usize)>,
    pub of_nodes: Vec<Option<usize>>,
}

/// Follows the colouring and the run.
pub fn groups(page: Page, colouring: Signal<Colouring>) -> RwSignal<Groups> {
    let groups = RwSignal::new(Groups::default());
    let task = TaskSlot::default();
    Effect::new(move || {
        let colouring = colouring.get();
        let data = page.data.get_value();
        let _ = page.milestones.get();
        task.run(async move {
            breathe().await;
            let mut painter =
                Painter::new(colouring, &page.state.read_untracked(), &data.dataset, &page.key.read_untracked());
            let mut of_nodes = Vec::new();
            while of_nodes.len() < data.layout.len() {
                breathe().await;
                let state = page.state.read_untracked();
                let next = (of_nodes.len()..data.layout.len()).take(NODES_A_BREATH);
                of_nodes.extend(next.map(|node| painter.group(NodeId(node as u32), &state, &data.dataset)));
            }
            let mut legend: Vec<(String, usize)> = painter.names.into_iter().map(|name| (name, 0)).collect();
            of_nodes.iter().flatten().for_each(|&group| legend[group].1 += 1);
            groups.set(Groups { legend, of_nodes });
        });
    });
    groups
}

/// For each node whether its id or its text has the words that are searched for; empty where there are none.
fn matches(page: Page) -> RwSignal<Vec<bool>> {
    let matches = RwSignal::new(Vec::new());
    let task = TaskSlot::default();
    Effect::new(move || {
        let wanted = page.place.search.read().trim().to_lowercase();
        let data = page.data.get_value();
        task.run(async move {
            let mut found = Vec::new();
            for nodes in data.dataset.nodes.chunks(NODES_A_BREATH).filter(|_| !wanted.is_empty()) {
                found.extend(
                    nodes
                        .iter()
                        .map(|node| [&node.id, &node.text].iter().any(|text| text.to_lowercase().contains(&wanted))),
                );
                breathe().await;
            }
            if !(found.is_empty() && matches.read_untracked().is_empty()) {
                matches.set(found);
            }
        });
    });
    matches
}

pub fn view(page: Page) -> AnyView {
    let place = page.place;
    let hovered = RwSignal::new(None::<NodeId>);
    let listed = RwSignal::new(LISTED_AT_ONCE);
    let offered =
        StoredValue::new(Colouring::offered(&page.data.read_value().dataset, &page.spec.read_value().settings));
    let choice = Memo::new(move |_| {
        offered.read_value().iter().position(|(_, name, _)| *name == *place.colouring.read()).unwrap_or(0)
    });
    let colouring = Signal::derive(move || offered.read_value()[choice.get()].0);
    let choose = move |index: usize| {
        place.colouring.set(offered.read_value()[index].1.clone());
        place.hidden.write().clear();
    };
    let groups = groups(page, colouring);
    let matches = matches(page);
    let colours = Memo::new(move |_| {
        let groups = groups.read();
        let hidden = place.hidden.read();
        let matches = matches.read();
        let palette: Vec<Colour> = (0..groups.legend.len())
            .map(|group| if hidden.contains(&group) { FAINT } else { colour_of(colouring.get_untracked(), group) })
            .collect();
        let colour = |(node, group): (usize, &Option<usize>)| {
            if matches.get(node) == Some(&false) { FAINT } else { group.map_or(GREY, |group| palette[group]) }
        };
        Arc::new(groups.of_nodes.iter().enumerate().map(colour).collect::<Vec<_>>())
    });
    let is_filtered = Memo::new(move |_| !matches.read().is_empty() || !place.hidden.read().is_empty());
    let nodes_of = move |case: CaseId| page.state.read_untracked().question.nodes(case);
    let marks = Memo::new(move |_| {
        let cases = page.cases.read();
        let colours = colours.read();
        let ringed = cases
            .iter()
            .flatten()
            .copied()
            .filter(|&case| page.state.read_untracked().trial_answer(case).is_none())
            .take(MAX_RINGED_CASES)
            .flat_map(nodes_of);
        Marks {
            rings: ringed.filter(|node| colours.get(node.index()) != Some(&FAINT)).collect(),
            focus: page.shown.get().map(nodes_of).unwrap_or_default(),
        }
    });
    let case_of = move |node: NodeId| match page.state.read_untracked().question.target {
        Target::Link => page.cases.read().iter().flatten().copied().find(|&case| nodes_of(case).contains(&node)),
        _ => page.is_trained.get().then_some(CaseId(node.0)),
    };
    let describe = move |node: NodeId| {
        let groups = groups.read();
        let data = page.data.read_value();
        let group = groups.of_nodes.get(node.index()).copied().flatten().map(|group| groups.legend[group].0.clone());
        let own = &data.dataset.nodes[node.index()];
        (own.id.clone(), group.unwrap_or_default(), clipped(&own.text, 200))
    };
    let caption = move || match hovered.get().map(describe) {
        None => {
            "Rings mark the cases in doubt. Click a node to open it; drag to pan; Ctrl and the wheel zoom.".to_owned()
        }
        Some((id, group, text)) => {
            [id, group, text].into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" · ")
        }
    };
    let key = move |(group, (name, count)): (usize, (String, usize))| {
        let toggle = move |_| {
            place.hidden.update(|hidden| {
                if !hidden.remove(&group) {
                    hidden.insert(group);
                }
            });
        };
        view! {
            <button
                class="key"
                aria-pressed=move || (!place.hidden.read().contains(&group)).to_string()
                on:click=toggle
            >
                <span class="swatch" style:background=move || css(colour_of(colouring.get(), group))></span>
                {name}
                " "
                <span class="muted">{thousands(count as u64)}</span>
            </button>
        }
    };
    let legend = Memo::new(move |_| {
        groups.read().legend.iter().cloned().enumerate().filter(|(_, (_, count))| *count > 0).collect::<Vec<_>>()
    });
    let found = move || {
        let colours = colours.get();
        let lit = || (0..colours.len() as u32).map(NodeId).filter(|node| colours[node.index()] != FAINT);
        let entry = |node: NodeId| {
            let (id, group, text) = describe(node);
            let case = case_of(node);
            view! {
                <li>
                    <button
                        aria-disabled=case.is_none().then_some("true")
                        on:click=move |_| case.into_iter().for_each(|case| page.go_to(case))
                    >
                        <strong>{id}</strong>
                        <span class="muted small text">{text}</span>
                        <span class="small">{group}</span>
                    </button>
                </li>
            }
        };
        let more = (lit().count() > listed.get())
            .then(|| view! { <li>{button("List more", move || *listed.write() += 10 * LISTED_AT_ONCE)}</li> });
        view! {
            <p class="small" role="status">
                {format!("{} in colour", counted(lit().count(), "node"))}
            </p>
            <ul class="conflicts" id="found">
                {lit().take(listed.get()).map(entry).collect_view()}
                {more}
            </ul>
        }
    };
    let options: Vec<(usize, String)> =
        offered.get_value().into_iter().map(|(_, _, title)| title).enumerate().collect();
    let on_pick = Callback::new(move |node| case_of(node).into_iter().for_each(|case| place.pick(case)));
    view! {
        <section class="card">
            <div class="row fields">
                <Select label="Colour by" value=Bound::new(move || choice.get(), choose) options />
                <label class="field grows">
                    <span>"Find"</span>
                    <input class="full" type="search" placeholder="an id, or words of a text" bind:value=place.search />
                </label>
            </div>
            <GraphCanvas
                graph=Signal::stored(page.data.get_value())
                colours=colours.into()
                marks=marks.into()
                hovered
                on_pick
            />
            <p class="muted small hovered">{caption}</p>
            <div class="row tight legend" role="group" aria-label="Legend: press an entry to fade its nodes">
                <For each=move || legend.get() key=Clone::clone children=key />
            </div>
            {move || is_filtered.get().then(found)}
        </section>
    }
    .into_any()
}
