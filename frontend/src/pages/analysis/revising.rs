//! Changes the graph, and has the trained GNNs predict again.

use std::sync::Arc;

use graphmoot_core::api::{DatasetView, DebateAgain, Revise, RevisedCase, Standpoint};
use graphmoot_core::dataset::{Revised, Revision, Split, Target};
use graphmoot_core::gmagent::Colouring;
use graphmoot_core::graph::layout::with_added_nodes;
use graphmoot_core::graph::{Edit, NodeId};
use graphmoot_core::wording::{clipped, counted, percent};
use leptos::prelude::*;

use super::canvas::{GraphCanvas, Marks};
use super::graph::{FAINT, GREY, colour_of, groups};
use super::page::Page;
use crate::browser::TaskSlot;
use crate::components::{Starter, Trouble, badge, button, button_if};
use crate::route::Route;
use crate::server::{self, as_sentence};

const MAX_LISTED: usize = 60;

#[derive(Clone, Copy)]
struct Bench {
    page: Page,
    /// The graph as the server last accepted it, with what changed on it.
    revised: RwSignal<Arc<Revised>>,
    changes: RwSignal<Vec<RevisedCase>>,
    node: RwSignal<Option<NodeId>>,
    is_busy: RwSignal<bool>,
    trouble: RwSignal<Option<String>>,
    task: TaskSlot,
}

impl Bench {
    /// Nothing changes on the page unless all of `revisions` can be made.
    fn propose(self, revisions: Vec<Revision>) {
        let page = self.page;
        self.is_busy.set(true);
        self.task.run(async move {
            let predicting = async {
                let revised =
                    Revised::of(&page.data.read_value().dataset, &page.state.read_untracked().question, &revisions);
                let revised = revised.map_err(|cause| as_sentence(&cause))?;
                self.changes.set(server::post(&page.api("revisions"), &Revise { revisions: revisions.clone() }).await?);
                let count = revised.dataset.nodes.len();
                match revisions.last() {
                    Some(Revision::Edit(Edit::AddNode)) => self.node.set(Some(NodeId(count as u32 - 1))),
                    _ if self
                        .node
                        .get_untracked()
                        .is_some_and(|node| node.index() >= count || revised.removed.contains(&node)) =>
                    {
                        self.node.set(None)
                    }
                    _ => {}
                }
                self.revised.set(Arc::new(revised));
                page.place.revisions.set(revisions);
                Ok(())
            };
            self.trouble.set(predicting.await.err());
            self.is_busy.set(false);
        });
    }

    fn add(self, revision: Revision) {
        if !self.is_busy.get() {
            self.propose([self.page.place.revisions.get(), vec![revision]].concat());
        }
    }

    fn find(self, id: &str) -> Option<NodeId> {
        let position = self.revised.read().dataset.nodes.iter().position(|node| node.id == id.trim());
        self.trouble.set(position.is_none().then(|| format!("No node has the id {:?}.", id.trim())));
        position.map(|position| NodeId(position as u32))
    }

    fn node_tools(self, node: NodeId) -> Option<AnyView> {
        let revised = self.revised.get();
        let dataset = &revised.dataset;
        let other = RwSignal::new(String::new());
        let text = RwSignal::new(dataset.nodes.get(node.index())?.text.clone());
        let ends =
            revised.question.visible_edges(dataset).map(|edge| dataset.edges[edge]).filter(|ends| ends.contains(&node));
        let neighbours: Vec<NodeId> = ends.map(|[u, v]| if u == node { v } else { u }).collect();
        let edge = |&neighbour: &NodeId| {
            let id = &dataset.nodes[neighbour.index()].id;
            let remove = move |_| self.add(Revision::Edit(Edit::RemoveEdge { u: node.0, v: neighbour.0 }));
            view! {
                <button class="chip" aria-label=format!("Remove the edge to {id}") on:click=remove>
                    {format!("{} ×", clipped(id, 30))}
                </button>
            }
        };
        let join = move || {
            self.find(&other.get())
                .into_iter()
                .for_each(|other| self.add(Revision::Edit(Edit::AddEdge { u: node.0, v: other.0 })))
        };
        let tools = view! {
            <label class="field">
                <span>"Its text"</span>
                <textarea rows="3" bind:value=text />
            </label>
            <div class="row">
                {button(
                    "Change the text",
                    move || {
                        self.add(Revision::Text {
                            node: node.0,
                            text: text.get(),
                        })
                    },
                )} {button("Remove the node", move || self.add(Revision::Edit(Edit::RemoveNode { node: node.0 })))}
            </div>
            <fieldset>
                <legend>{format!("{}: press one to remove it", counted(neighbours.len(), "edge"))}</legend>
                <div class="row tight" id="edges">
                    {neighbours.iter().take(MAX_LISTED).map(edge).collect_view()}
                </div>
            </fieldset>
            <div class="row fields">
                <label class="field grows">
                    <span>"Another node's id"</span>
                    <input class="full" bind:value=other />
                </label>
                {button("Join them", join)}
                {(neighbours.len() > MAX_LISTED)
                    .then(|| button(
                        "Part them",
                        move || {
                            self.find(&other.get())
                                .into_iter()
                                .for_each(|other| {
                                    self.add(
                                        Revision::Edit(Edit::RemoveEdge {
                                            u: node.0,
                                            v: other.0,
                                        }),
                                    )
                                })
                        },
                    ))}
            </div>
        };
        Some(tools.into_any())
    }

    fn change_table(self, starter: Starter) -> AnyView {
        let revised = self.revised.get();
        let changes = self.changes.get();
        let page = self.page;
        let words = |standpoint: &Standpoint| {
            format!("{}, {}", revised.question.words(&standpoint.vote), percent(standpoint.confidence))
        };
        let row = |own: &RevisedCase| {
            let case = own.case;
            let debate = move |_| {
                let again = DebateAgain { revisions: page.place.revisions.get(), case };
                starter.start(page.api("debates"), again, Route::Analysis);
            };
            let can_be_debated =
                matches!(revised.question.splits.get(case.index()), Some(Split::Test | Split::Unlabelled));
            let was_conflict = own.before.as_ref().is_some_and(|before| before.is_conflict);
            view! {
                <tr>
                    <td>{revised.question.title(&revised.dataset, case)}</td>
                    <td>{own.before.as_ref().map_or("–".to_owned(), words)}</td>
                    <td>{words(&own.after)}</td>
                    <td>
                        <div class="row tight">
                            {has_new_vote(own).then(|| badge("new prediction", "live"))}
                            {(own.after.is_conflict != was_conflict)
                                .then(|| {
                                    if was_conflict {
                                        badge("conflict gone", "good")
                                    } else {
                                        badge("new conflict", "bad")
                                    }
                                })}
                            {can_be_debated
                                .then(|| {
                                    view! {
                                        <button class="chip" disabled=starter.is_busy on:click=debate>
                                            "Debate it"
                                        </button>
                                    }
                                })}
                        </div>
                    </td>
                </tr>
            }
        };
        let new_conflicts = changes.iter().filter(|own| is_new_conflict(own)).count();
        let summary = format!(
            "{} and {}",
            counted(changes.iter().filter(|own| has_new_vote(own)).count(), "new prediction"),
            counted(new_conflicts, "new conflict")
        );
        if page.place.revisions.read().is_empty() {
            return view! { <p class="empty">"Make a change, and the predictions that follow it light up."</p> }
                .into_any();
        }
        view! {
            <h2>{summary}</h2>
            <div class="scrolls">
                <table class="data">
                    <thead>
                        <tr>
                            <th>"Case"</th>
                            <th>"GNN vote before"</th>
                            <th>"Now"</th>
                            <th>"What changed"</th>
                        </tr>
                    </thead>
                    <tbody>{changes.iter().take(MAX_LISTED).map(row).collect_view()}</tbody>
                </table>
            </div>
            <p class="muted small">
                {(changes.len() > MAX_LISTED)
                    .then(|| format!("The first {MAX_LISTED} of {} are listed. ", changes.len()))}
                {format!(
                    "A debate is a new run, with {}.",
                    page.spec.read_value().model.as_deref().unwrap_or("the server's default model"),
                )}
            </p>
        }
        .into_any()
    }
}

fn has_new_vote(own: &RevisedCase) -> bool {
    own.before.as_ref().is_none_or(|before| before.vote != own.after.vote)
}

fn is_new_conflict(own: &RevisedCase) -> bool {
    own.after.is_conflict && own.before.as_ref().is_none_or(|before| !before.is_conflict)
}

fn workbench(page: Page) -> AnyView {
    let state = page.state.read_untracked();
    let data = page.data.get_value();
    let Ok(unchanged) = Revised::of(&data.dataset, &state.question, &[]) else { return ().into_any() };
    let is_link = state.question.target == Target::Link;
    let starter = Starter::default();
    let hovered = RwSignal::new(None::<NodeId>);
    let bench = Bench {
        page,
        revised: RwSignal::new(Arc::new(unchanged)),
        changes: RwSignal::default(),
        node: RwSignal::new(page.shown.get().map(|case| state.question.nodes(case)[0])),
        is_busy: RwSignal::default(),
        trouble: RwSignal::default(),
        task: TaskSlot::default(),
    };
    // With no revisions too, so that the server has its agents ready for the first.
    bench.propose(page.place.revisions.get());
    let graph = Memo::new_with_compare(
        move |_| {
            let revised = bench.revised.get();
            let edges: Vec<[NodeId; 2]> =
                revised.question.visible_edges(&revised.dataset).map(|edge| revised.dataset.edges[edge]).collect();
            let layout = with_added_nodes(data.layout.clone(), revised.dataset.nodes.len(), &edges);
            Arc::new(DatasetView { layout, dataset: graphmoot_core::dataset::Dataset { edges, ..Default::default() } })
        },
        |_, _| true,
    );
    let marks = Memo::new(move |_| {
        let revised = bench.revised.read();
        let changes = bench.changes.read();
        let lit = changes.iter().filter(|own| has_new_vote(own) || is_new_conflict(own));
        Marks {
            rings: lit.flat_map(|own| revised.question.nodes(own.case)).collect(),
            focus: Vec::from_iter(bench.node.get()),
        }
    });
    let groups = groups(page, Signal::stored(if is_link { Colouring::NodeType } else { Colouring::Prediction }));
    let colours = Memo::new(move |_| {
        let revised = bench.revised.read();
        let colour = |group: usize| colour_of(Colouring::Prediction, group);
        let mut colours: Vec<_> = groups.read().of_nodes.iter().map(|group| group.map_or(GREY, colour)).collect();
        colours.resize(revised.dataset.nodes.len(), GREY);
        for own in bench.changes.read().iter().filter(|own| !is_link && has_new_vote(own)) {
            colours.get_mut(own.case.index()).into_iter().for_each(|slot| *slot = colour(own.after.vote.first()));
        }
        revised.removed.iter().for_each(|node| colours[node.index()] = FAINT);
        Arc::new(colours)
    });
    let node_at = move |node: Option<NodeId>| bench.revised.read().dataset.nodes.get(node?.index()).cloned();
    let caption = move || {
        node_at(hovered.get())
            .map_or("Rings mark new predictions and new conflicts. Click a node to change it.".to_owned(), |node| {
                format!("{} · {}", node.id, clipped(&node.text, 200))
            })
    };
    let choose =
        move |event| bench.find(&event_target_value(&event)).into_iter().for_each(|node| bench.node.set(Some(node)));
    let undo = move || {
        bench.propose(page.place.revisions.get().split_last().map(|(_, earlier)| earlier.to_vec()).unwrap_or_default())
    };
    view! {
        <div class="overview">
            <section class="card">
                <GraphCanvas
                    graph=graph.into()
                    colours=colours.into()
                    marks=marks.into()
                    hovered
                    on_pick=Callback::new(move |node| bench.node.set(Some(node)))
                />
                <p class="muted small hovered">{caption}</p>
            </section>
            <section class="card" id="tools" aria-busy=move || bench.is_busy.get().to_string()>
                <div class="row fields">
                    <label class="field grows">
                        <span>"Node"</span>
                        <input
                            class="full"
                            placeholder="its id"
                            prop:value=move || node_at(bench.node.get()).map(|node| node.id).unwrap_or_default()
                            on:change=choose
                        />
                    </label>
                    {button("Add a node", move || bench.add(Revision::Edit(Edit::AddNode)))}
                    {button_if("Undo", move || !page.place.revisions.read().is_empty(), undo)}
                </div>
                {move || bench.node_tools(bench.node.get()?)}
                <Trouble message=Signal::derive(move || bench.trouble.get().or(starter.trouble.get())) />
                <ol class="steps small">
                    {move || {
                        bench
                            .revised
                            .read()
                            .sentences
                            .iter()
                            .map(|sentence| view! { <li>{sentence.clone()}</li> })
                            .collect_view()
                    }}
                </ol>
            </section>
        </div>
        <section class="card" id="changes" aria-live="polite">
            {move || bench.change_table(starter)}
        </section>
    }
    .into_any()
}

pub fn view(page: Page) -> AnyView {
    if page.is_on_server {
        page.once_trained(move || workbench(page))
    } else {
        view! {
            <p class="empty">
                "Predicting a changed graph takes the trained GNNs, which a recording does not hold. Start a run on a Graphmoot server to try it."
            </p>
        }.into_any()
    }
}
