//! The scene that is being edited, its undo history, and what the user is pointing at.

use std::fmt::Display;

use graphmoot_core::graph::layout::layout_with_room;
use graphmoot_core::learn::{Change, Frame, Key, MAX_CHANGES, Scene};
use leptos::prelude::*;

const MAX_UNDOS: usize = 200;

/// What the board says about the last edit.
#[derive(Clone)]
pub enum Notice {
    Note(String),
    /// Why the edit was not made.
    Error(String),
}

#[derive(Clone, Copy)]
pub struct Board {
    pub scene: RwSignal<Scene>,
    /// The graph at the scene's step.
    pub frame: Memo<Frame>,
    /// By key, in the unit square. They do not depend on the step.
    pub positions: Memo<Vec<[f32; 2]>>,
    pub(super) notice: RwSignal<Option<Notice>>,
    pub(super) is_editable: bool,
    /// The edge, or pair of nodes, that the user is pointing at in any view.
    pub(super) highlighted: RwSignal<Option<[Key; 2]>>,
    /// The two nodes that the toolbar acts on.
    pub(super) selected: [RwSignal<Key>; 2],
    /// A node that was picked in the drawing, and waits for a second.
    pub(super) picked: RwSignal<Option<Key>>,
    undo_stack: RwSignal<Vec<Scene>>,
    redo_stack: RwSignal<Vec<Scene>>,
}

/// A scene stores positions as whole numbers, which keeps links short.
fn to_thousandths(position: [f32; 2]) -> [u16; 2] {
    position.map(|share| (share * 1000.0).round() as u16)
}

fn from_thousandths(position: [u16; 2]) -> [f32; 2] {
    position.map(|part| f32::from(part.min(1000)) / 1000.0)
}

impl Board {
    pub fn editable(scene: Scene) -> Self {
        Self { is_editable: true, ..Self::read_only(scene) }
    }

    /// Its nodes can still be moved, and its timeline stepped through.
    pub fn read_only(scene: Scene) -> Self {
        let scene = RwSignal::new(scene);
        let graph = Memo::new(move |_| scene.read().graph.clone());
        let layout = Memo::new(move |_| layout_with_room(&graph.read().build().unwrap_or_default(), MAX_CHANGES));
        let positions = Memo::new(move |_| {
            let mut positions = layout.get();
            for (&key, &moved_to) in &scene.read().places {
                if let Some(position) = positions.get_mut(key as usize) {
                    *position = from_thousandths(moved_to);
                }
            }
            positions
        });
        Self {
            scene,
            frame: Memo::new(move |_| scene.with(|scene| scene.frame(scene.step))),
            positions,
            notice: RwSignal::new(None),
            is_editable: false,
            highlighted: RwSignal::new(None),
            selected: [RwSignal::new(0), RwSignal::new(1)],
            picked: RwSignal::new(None),
            undo_stack: RwSignal::default(),
            redo_stack: RwSignal::default(),
        }
    }

    /// Shows another scene, in a way that can be undone.
    pub fn replace_scene(self, scene: Scene, note: Option<String>) {
        if scene != *self.scene.read_untracked() {
            let before = std::mem::replace(&mut *self.scene.write(), scene);
            let mut undo_stack = self.undo_stack.write();
            if undo_stack.len() > MAX_UNDOS {
                undo_stack.remove(0);
            }
            undo_stack.push(before);
            self.redo_stack.write().clear();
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

    /// Makes the graph at this step the start of a new timeline, with each node where it is.
    pub fn start_from_here(self) {
        let scene = self.scene.get_untracked();
        let (graph, keys) = scene.shown_graph();
        let mut restarted = match scene.with_graph(graph) {
            Ok(restarted) => restarted,
            Err(error) => return self.show_error(error),
        };
        let positions = self.positions.get_untracked();
        restarted.places = (0..).zip(keys).map(|(row, key)| (row, to_thousandths(positions[key as usize]))).collect();
        let note = "This graph is now the start. Undo brings the operations back.";
        self.replace_scene(restarted, Some(note.to_owned()));
    }

    fn finish_edit(self, notice: Option<Notice>) {
        self.picked.set(None);
        self.notice.set(notice);
    }

    fn restore(self, from: RwSignal<Vec<Scene>>, to: RwSignal<Vec<Scene>>) {
        let Some(scene) = from.write().pop() else { return };
        let replaced = std::mem::replace(&mut *self.scene.write(), scene);
        to.write().push(replaced);
        self.finish_edit(None);
    }

    pub(super) fn can_undo(self) -> bool {
        !self.undo_stack.read().is_empty()
    }

    pub(super) fn can_redo(self) -> bool {
        !self.redo_stack.read().is_empty()
    }

    pub(super) fn undo(self) {
        self.restore(self.undo_stack, self.redo_stack);
    }

    pub(super) fn redo(self) {
        self.restore(self.redo_stack, self.undo_stack);
    }

    pub(super) fn go_to(self, step: usize) {
        self.scene.update(|scene| scene.step = step.min(scene.changes.len()));
        self.finish_edit(None);
    }

    pub(super) fn apply(self, change: Change) {
        self.edit(|scene| scene.insert(&[change]));
    }

    pub(super) fn add_node(self, position: Option<[f32; 2]>) {
        self.edit(|scene| {
            let key = scene.fresh_key();
            if let Some(position) = position {
                scene.places.insert(key, to_thousandths(position));
            }
            scene.insert(&[Change::AddNode(key)])
        });
    }

    pub(super) fn move_node(self, key: Key, position: [f32; 2]) {
        let mut scene = self.scene.get_untracked();
        scene.places.insert(key, to_thousandths(position));
        self.replace_scene(scene, None);
    }

    pub(super) fn toggle_edge(self, [u, v]: [Key; 2]) {
        let has_edge = self.frame.read_untracked().has_edge([u, v]);
        self.apply(if has_edge { Change::RemoveEdge(u, v) } else { Change::AddEdge(u, v) });
    }

    pub(super) fn highlight(self, pair: Option<[Key; 2]>) {
        if self.highlighted.get_untracked() != pair {
            self.highlighted.set(pair);
        }
    }
}
