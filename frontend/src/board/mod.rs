//! A scene on the page: its drawing, matrix, sentences and timeline, all in step.

mod drawing;
mod grid;
mod sentences;
mod timeline;
mod tools;

use graphmoot_core::graph::layout::layout_with_room;
use graphmoot_core::learn::{Change, Fate, Frame, Key, MAX_CHANGES, Scene};
use graphmoot_core::modqa::Encoding;
use graphmoot_core::names::Named;
use leptos::prelude::*;
use strum::VariantArray;

use crate::components::{Bound, Choice};
pub use grid::{Cell, Cells, Grid};
pub use timeline::timeline;
pub use tools::{edit_tools, notice};

const MAX_UNDOS: usize = 200;

/// A note on an edit that was made, or why it was not.
pub type Notice = Result<Option<String>, String>;

#[derive(Clone, Copy)]
pub struct Board {
    pub scene: RwSignal<Scene>,
    pub frame: Memo<Frame>,
    /// By key, in the unit square. They do not depend on the step.
    pub places: Memo<Vec<[f32; 2]>>,
    pub notice: RwSignal<Notice>,
    is_editable: bool,
    undone: RwSignal<Vec<Scene>>,
    earlier: RwSignal<Vec<Scene>>,
    /// The edge, or pair of nodes, that the user is pointing at in any view.
    lit: RwSignal<Option<[Key; 2]>>,
    /// The nodes that the toolbar acts on.
    ends: [RwSignal<Key>; 2],
    /// A node that was picked in the drawing, and waits for a second.
    picked: RwSignal<Option<Key>>,
}

fn in_thousandths(place: [f32; 2]) -> [u16; 2] {
    place.map(|share| (share * 1000.0).round() as u16)
}

/// For `aria-activedescendant`, of which a page may have several.
fn unique_id() -> StoredValue<String> {
    thread_local!(static NEXT: std::cell::Cell<u32> = const { std::cell::Cell::new(0) });
    StoredValue::new(format!("cursor-{}", NEXT.replace(NEXT.get() + 1)))
}

impl Board {
    pub fn new(scene: Scene, is_editable: bool) -> Self {
        let scene = RwSignal::new(scene);
        let graph = Memo::new(move |_| scene.read().graph.clone());
        let layout = Memo::new(move |_| layout_with_room(&graph.read().build().unwrap_or_default(), MAX_CHANGES));
        let places = Memo::new(move |_| {
            let mut places = layout.get();
            for (&key, put) in &scene.read().places {
                places
                    .get_mut(key as usize)
                    .into_iter()
                    .for_each(|place| *place = put.map(|part| f32::from(part.min(1000)) / 1000.0));
            }
            places
        });
        Self {
            scene,
            frame: Memo::new(move |_| scene.with(|scene| scene.frame(scene.step))),
            places,
            notice: RwSignal::new(Ok(None)),
            is_editable,
            undone: RwSignal::default(),
            earlier: RwSignal::default(),
            lit: RwSignal::new(None),
            ends: [0, 1].map(RwSignal::new),
            picked: RwSignal::new(None),
        }
    }

    /// Changes the scene in a way that can be undone. An error leaves it as it was.
    pub fn revise(self, change: impl FnOnce(&mut Scene) -> Notice) {
        let mut revised = self.scene.get_untracked();
        let notice = change(&mut revised);
        self.adopt(revised, notice);
    }

    fn adopt(self, revised: Scene, notice: Notice) {
        if notice.is_ok() && revised != *self.scene.read_untracked() {
            let before = std::mem::replace(&mut *self.scene.write(), revised);
            self.earlier.update(|earlier| {
                earlier.drain(..earlier.len().saturating_sub(MAX_UNDOS));
                earlier.push(before);
            });
            self.undone.write().clear();
        }
        self.picked.set(None);
        self.notice.set(notice);
    }

    fn restore(self, from: RwSignal<Vec<Scene>>, to: RwSignal<Vec<Scene>>) {
        let Some(scene) = from.write().pop() else { return };
        to.write().push(std::mem::replace(&mut *self.scene.write(), scene));
        self.picked.set(None);
        self.notice.set(Ok(None));
    }

    fn undo(self) {
        self.restore(self.earlier, self.undone);
    }

    fn redo(self) {
        self.restore(self.undone, self.earlier);
    }

    fn go_to(self, step: usize) {
        self.scene.update(|scene| scene.step = step.min(scene.changes.len()));
        self.picked.set(None);
        self.notice.set(Ok(None));
    }

    fn make(self, change: Change) {
        self.revise(|scene| scene.insert(&[change]));
    }

    fn add_node(self, place: Option<[f32; 2]>) {
        self.revise(|scene| {
            let key = scene.fresh_key();
            scene.places.extend(place.map(|place| (key, in_thousandths(place))));
            scene.insert(&[Change::AddNode(key)])
        });
    }

    fn toggle_edge(self, [u, v]: [Key; 2]) {
        let is_joined = self.frame.read_untracked().has_edge([u, v]);
        self.make(if is_joined { Change::RemoveEdge(u, v) } else { Change::AddEdge(u, v) });
    }

    /// Makes the graph at this step the start of a new timeline, with each node where it is.
    pub fn start_from_here(self) {
        self.revise(|scene| {
            let (graph, keys) = scene.shown_graph();
            let places = self.places.read_untracked();
            *scene = scene.with_graph(graph)?;
            scene.places = (0..).zip(keys).map(|(row, key)| (row, in_thousandths(places[key as usize]))).collect();
            Ok(Some("This graph is now the start. Undo brings the operations back.".to_owned()))
        });
    }

    fn light(self, pair: Option<[Key; 2]>) {
        if self.lit.get_untracked() != pair {
            self.lit.set(pair);
        }
    }

    pub fn drawing(self) -> AnyView {
        drawing::drawing(self)
    }

    pub fn sentences(self) -> AnyView {
        sentences::sentences(self)
    }

    pub fn matrix(self) -> AnyView {
        let cells = Memo::new(move |_| {
            let frame = self.frame.read();
            let mut rows = vec![vec![Cell::default(); frame.nodes.len()]; frame.nodes.len()];
            for edge in &frame.edges {
                let [u, v] = edge.rows;
                let leaves_with_node = [u, v].iter().any(|&end| frame.nodes[end].fate == Fate::Removed);
                let cell = match edge.fate {
                    Fate::Added => Cell { value: 1, mark: "edited" },
                    Fate::Removed if !leaves_with_node => Cell { value: 0, mark: "cleared" },
                    Fate::Kept | Fate::Removed => Cell { value: 1, mark: "" },
                };
                (rows[u][v], rows[v][u]) = (cell, cell);
            }
            Cells { headings: frame.nodes.clone(), rows, is_odd_step: self.scene.read().step % 2 == 1 }
        });
        let keys = move |rows: [usize; 2]| {
            let frame = self.frame.read_untracked();
            Some([frame.nodes.get(rows[0])?.key, frame.nodes.get(rows[1])?.key])
        };
        let lit = Signal::derive(move || {
            self.lit.get().and_then(|[u, v]| self.frame.with(|frame| Some([frame.row(u)?, frame.row(v)?])))
        });
        let on_toggle = Callback::new(move |rows| keys(rows).into_iter().for_each(|pair| self.toggle_edge(pair)));
        let on_delete = Callback::new(move |row| {
            keys([row, row]).into_iter().for_each(|[key, _]| self.make(Change::RemoveNode(key)))
        });
        let on_point = Callback::new(move |rows: Option<[usize; 2]>| self.light(rows.and_then(keys)));
        Grid {
            name: "Adjacency matrix",
            cells,
            lit,
            on_point,
            edits: self.is_editable.then_some((on_toggle, on_delete)),
        }
        .view()
    }

    /// All three views, side by side where there is room.
    pub fn views(self, offers_encodings: bool) -> AnyView {
        let pane = |title: AnyView, content: AnyView| {
            view! {
                <div class="pane">
                    <div class="pane-title muted small">{title}</div>
                    {content}
                </div>
            }
        };
        let encoding = Bound::new(
            move || self.scene.read().text_encoding(),
            move |encoding| self.scene.write().encoding = encoding,
        );
        let sentences_title = if offers_encodings {
            // The matrix has a pane of its own.
            view! { <Choice label="Sentences" value=encoding all=&Encoding::VARIANTS[1..] /> }.into_any()
        } else {
            (move || format!("Sentences ({})", encoding.get().name().replace('_', " "))).into_any()
        };
        view! {
            <div class="panes">
                {pane("Drawing".into_any(), self.drawing())} {pane("Adjacency matrix".into_any(), self.matrix())}
                {pane(sentences_title, self.sentences())}
            </div>
        }
        .into_any()
    }
}
