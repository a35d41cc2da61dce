//! The edits that the board's views and buttons make.

use graphmoot_core::graph::{GraphKind, Weight, WeightError};
use graphmoot_core::learn::{Change, Key, SceneError};
use leptos::prelude::*;

use super::state::Board;

#[derive(Clone, Copy)]
pub enum EdgeEdit {
    Add,
    Remove,
    Contract,
    Subdivide,
    Reverse,
    SetWeight,
}

impl Board {
    pub(super) fn apply(self, change: Change) {
        self.edit(|scene| scene.insert(&[change]));
    }

    pub(super) fn add_node(self, position: Option<[f32; 2]>) {
        self.add_node_by(Change::AddNode, position);
    }

    fn add_node_by(self, change: impl FnOnce(Key) -> Change, position: Option<[f32; 2]>) {
        self.edit(|scene| {
            let key = scene.fresh_key();
            // The key may have belonged to a node that was moved, and whose operation was then deleted.
            scene.places.remove(&key);
            if let Some(position) = position {
                scene.place(key, position);
            }
            scene.insert(&[change(key)])
        });
    }

    pub(super) fn move_node(self, key: Key, position: [f32; 2]) {
        let mut scene = self.scene.get_untracked();
        scene.place(key, position);
        self.replace_scene(scene, None);
    }

    pub(super) fn rename(self, key: Key, name: &str) {
        self.edit(|scene| scene.rename(key, name));
    }

    pub(super) fn set_kind(self, kind: GraphKind) {
        self.edit(|scene| Ok::<_, SceneError>(self.opened.read_untracked().set_kind(scene, kind)));
    }

    pub(super) fn toggle_edge(self, pair: [Key; 2]) {
        let has_edge = self.frame.read_untracked().has_edge(pair);
        self.edit_edge(if has_edge { EdgeEdit::Remove } else { EdgeEdit::Add }, pair);
    }

    pub(super) fn edit_edge(self, edit: EdgeEdit, [u, v]: [Key; 2]) {
        let is_weighted = self.kind.get_untracked().weighted;
        match edit {
            EdgeEdit::Add if is_weighted => self.apply_weight(|weight| Change::AddWeightedEdge(u, v, weight)),
            EdgeEdit::Add => self.apply(Change::AddEdge(u, v)),
            EdgeEdit::Remove => self.apply(Change::RemoveEdge(u, v)),
            EdgeEdit::Contract => self.apply(Change::ContractEdge(u, v)),
            EdgeEdit::Subdivide => self.add_node_by(|key| Change::SubdivideEdge(u, v, key), None),
            EdgeEdit::Reverse => self.apply(Change::ReverseEdge(u, v)),
            EdgeEdit::SetWeight => self.apply_weight(|weight| Change::SetWeight(u, v, weight)),
        }
    }

    /// Makes the typed weight the pair's cell of the matrix, so 0 removes its edge.
    pub(super) fn enter_weight(self, pair: [Key; 2]) {
        let old_weight = self.frame.read_untracked().weight(pair);
        match (old_weight, self.typed_weight()) {
            (Some(old), Ok(new)) if old == new => {}
            (Some(_), Ok(Weight::ZERO)) => {
                self.typed_weight.set(Weight::ONE.to_string());
                self.edit_edge(EdgeEdit::Remove, pair);
            }
            (Some(_), _) => self.edit_edge(EdgeEdit::SetWeight, pair),
            (None, _) => self.edit_edge(EdgeEdit::Add, pair),
        }
    }

    fn typed_weight(self) -> Result<Weight, WeightError> {
        self.typed_weight.read_untracked().parse()
    }

    fn apply_weight(self, change: impl FnOnce(Weight) -> Change) {
        match self.typed_weight() {
            Ok(weight) => self.apply(change(weight)),
            Err(error) => self.show_error(format!("The weight cannot be used: {error}.")),
        }
    }

    /// Makes the graph at this step the start of a new timeline, with each node where it is.
    pub fn start_from_here(self) {
        let scene = self.scene.get_untracked();
        let (graph, keys) = scene.shown_graph();
        let all_names = scene.all_names();
        let names = keys.iter().map(|key| all_names.get(key).cloned()).collect();
        let mut restarted = match scene.with_named_graph(graph, names) {
            Ok(restarted) => restarted,
            Err(error) => return self.show_error(error),
        };
        let positions = self.positions.get_untracked();
        for (row, key) in (0..).zip(keys) {
            restarted.place(row, positions[key as usize]);
        }
        let note = "This graph is now the start. Undo brings the operations back.";
        self.replace_scene(restarted, Some(note.to_owned()));
    }
}
