//! The scene that is being edited, its undo history, and what the user is pointing at.

use std::fmt::Display;

use graphmoot_core::graph::GraphKind;
use graphmoot_core::graph::layout::layout_with_room;
use graphmoot_core::learn::{Frame, History, Key, MAX_CHANGES, Marks, Opened, Playback, Scene};
use graphmoot_core::modqa::GraphSpec;
use leptos::prelude::*;

/// What the board says about the last edit.
#[derive(Clone)]
pub enum Notice {
    Note(String),
    /// Why the edit was not made.
    Error(String),
}

/// One of the toolbar's text fields.
#[derive(Clone, Copy, PartialEq)]
pub enum Field {
    Weight,
    Name,
}

#[derive(Clone, Copy)]
pub struct Board {
    pub scene: RwSignal<Scene>,
    /// Read this in place of the scene's own methods, each of which plays the whole timeline again.
    pub playback: Memo<Playback>,
    pub kind: Memo<GraphKind>,
    /// The graph at the scene's step.
    pub frame: Memo<Frame>,
    /// By key, in the unit square. They do not depend on the step.
    pub positions: Memo<Vec<[f32; 2]>>,
    /// What the user last pasted or dropped, which may have a second reading.
    pub opened: RwSignal<Opened>,
    pub(super) marks: RwSignal<Marks>,
    pub(super) notice: RwSignal<Option<Notice>>,
    pub(super) is_editable: bool,
    /// Whether the user may also rename nodes, and give the graph directions or weights.
    pub(super) is_own_graph: bool,
    /// The edge, or pair of nodes, that the user is pointing at in any view.
    pub(super) highlighted: RwSignal<Option<[Key; 2]>>,
    /// The two nodes that the toolbar acts on.
    pub(super) selected: [RwSignal<Key>; 2],
    /// The same two, from when the user selects their edge until the next edit.
    pub(super) selected_edge: RwSignal<Option<[Key; 2]>>,
    /// The toolbar's weight as it was typed. A new edge takes it.
    pub(super) typed_weight: RwSignal<String>,
    /// The field that is to get the focus.
    pub(super) wanted_field: RwSignal<Option<Field>>,
    /// A node that was picked in the drawing, and waits for a second.
    pub(super) picked: RwSignal<Option<Key>>,
    history: RwSignal<History>,
}

impl Board {
    /// For a graph that is the user's own, and not part of a task.
    pub fn of_own_graph(scene: Scene) -> Self {
        Self { is_own_graph: true, ..Self::editable(scene) }
    }

    pub fn editable(scene: Scene) -> Self {
        Self { is_editable: true, ..Self::read_only(scene) }
    }

    /// Its nodes can still be moved, and its timeline stepped through.
    pub fn read_only(scene: Scene) -> Self {
        let scene = RwSignal::new(scene);
        // Directions and weights are left out, so that no node moves when they are switched on or off.
        let graph =
            Memo::new(move |_| scene.with(|scene| GraphSpec::plain(scene.graph.nodes, scene.graph.edges.clone())));
        let node_width = Memo::new(move |_| scene.read().node_width());
        let layout = Memo::new(move |_| {
            let graph = graph.read().build().unwrap_or_default();
            layout_with_room(&graph, MAX_CHANGES, node_width.get())
        });
        let playback = Memo::new(move |_| scene.read().play());
        let positions = Memo::new(move |_| scene.read().positions(layout.get()));
        Self {
            scene,
            playback,
            kind: Memo::new(move |_| scene.read().graph.kind()),
            frame: Memo::new(move |_| playback.read().frame.clone()),
            positions,
            opened: RwSignal::default(),
            marks: RwSignal::default(),
            notice: RwSignal::new(None),
            is_editable: false,
            is_own_graph: false,
            highlighted: RwSignal::new(None),
            selected: [RwSignal::new(0), RwSignal::new(1)],
            selected_edge: RwSignal::new(None),
            typed_weight: RwSignal::new("1".to_owned()),
            wanted_field: RwSignal::new(None),
            picked: RwSignal::new(None),
            history: RwSignal::default(),
        }
    }

    /// Shows another scene, in a way that can be undone.
    pub fn replace_scene(self, scene: Scene, note: Option<String>) {
        if scene != *self.scene.read_untracked() {
            let before = std::mem::replace(&mut *self.scene.write(), scene);
            self.history.write().record(before, &self.scene.read_untracked());
        }
        self.finish_edit(note.map(Notice::Note));
    }

    /// Shows a scene that was just made, or why it could not be.
    pub fn open(self, scene: Result<Scene, impl Display>) {
        match scene {
            Ok(scene) => self.replace_scene(scene, None),
            Err(error) => self.show_error(error),
        }
    }

    /// Points these out in the drawing, for as long as the calling component is shown.
    pub fn show_marks(self, marks: impl Fn() -> Marks + 'static) {
        Effect::new(move || self.marks.set(marks()));
        on_cleanup(move || {
            self.marks.try_set(Marks::default());
        });
    }

    pub fn show_error(self, error: impl Display) {
        self.finish_edit(Some(Notice::Error(error.to_string())));
    }

    /// Changes the scene in a way that can be undone. `change` may return a note, and its error leaves the scene as is.
    pub(super) fn edit<E: Display>(self, change: impl FnOnce(&mut Scene) -> Result<Option<String>, E>) {
        let mut scene = self.scene.get_untracked();
        match change(&mut scene) {
            Ok(note) => self.replace_scene(scene, note),
            Err(error) => self.show_error(error),
        }
    }

    fn finish_edit(self, notice: Option<Notice>) {
        self.picked.set(None);
        self.selected_edge.set(None);
        self.notice.set(notice);
    }

    pub(super) fn can_undo(self) -> bool {
        self.history.read().can_undo()
    }

    pub(super) fn can_redo(self) -> bool {
        self.history.read().can_redo()
    }

    pub(super) fn undo(self) {
        self.history.write().undo(&mut self.scene.write());
        self.finish_edit(None);
    }

    pub(super) fn redo(self) {
        self.history.write().redo(&mut self.scene.write());
        self.finish_edit(None);
    }

    pub(super) fn go_to(self, step: usize) {
        self.scene.update(|scene| scene.step = step.min(scene.changes.len()));
        self.finish_edit(None);
    }

    /// Makes the two nodes the ones that the toolbar acts on, and shows their edge's weight there.
    pub(super) fn select(self, pair: [Key; 2]) {
        self.selected[0].set(pair[0]);
        self.selected[1].set(pair[1]);
        let frame = self.frame.read_untracked();
        self.selected_edge.set(frame.has_edge(pair).then_some(pair));
        if let Some(weight) = frame.weight(pair) {
            self.typed_weight.set(weight.to_string());
        }
    }

    pub(super) fn ask_for(self, field: Field) {
        self.wanted_field.set(Some(field));
    }

    pub(super) fn highlight(self, pair: Option<[Key; 2]>) {
        if self.highlighted.get_untracked() != pair {
            self.highlighted.set(pair);
        }
    }
}
