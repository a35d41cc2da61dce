//! Where things are in the drawing, and what the pointer and the keyboard do to them. Points are in the unit square.

use graphmoot_core::learn::export::node_radius;
use graphmoot_core::learn::{Change, Diff, Key, Shapes};
use leptos::prelude::*;
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent};

use super::taps::Taps;
use crate::board::edge_keys::on_edge_key;
use crate::board::state::{Board, Field};
use crate::browser::{current_target, has_modifier};

/// How near to an edge a point must be to count as on it.
const EDGE_TOLERANCE: f32 = 0.025;
/// The same for a node's outline, in radii.
const NODE_TOLERANCE_RADII: f32 = 0.4;
/// How far a press must move to become a drag.
const DRAG_THRESHOLD: f32 = 0.015;
/// How far Shift with an arrow moves a node.
const ARROW_STEP: f32 = 0.03;

#[derive(Clone, Copy)]
pub struct Controller {
    pub board: Board,
    pub radius: Memo<f32>,
    /// With a dragged node under the pointer.
    pub shapes: Memo<Shapes>,
    taps: StoredValue<Taps>,
    /// The node under a finger or button that is down, and where that went down.
    pressed: StoredValue<Option<(Key, [f32; 2])>>,
    dragged: RwSignal<Option<(Key, [f32; 2])>>,
    /// The keyboard's node, counted among those present.
    cursor: RwSignal<usize>,
}

fn point_of(event: &MouseEvent) -> [f32; 2] {
    let Some(target) = current_target(event) else { return [0.0; 2] };
    let bounds = target.get_bounding_client_rect();
    let x = (f64::from(event.client_x()) - bounds.left()) / bounds.width();
    let y = (f64::from(event.client_y()) - bounds.top()) / bounds.height();
    [x as f32, y as f32]
}

fn within_margins(point: [f32; 2]) -> [f32; 2] {
    point.map(|share| share.clamp(0.05, 0.95))
}

fn distance(from: [f32; 2], to: [f32; 2]) -> f32 {
    (from[0] - to[0]).hypot(from[1] - to[1])
}

/// The candidate with the least distance, if that is within `tolerance`.
fn nearest<T>(candidates: impl Iterator<Item = (f32, T)>, tolerance: f32) -> Option<T> {
    let (distance, nearest) = candidates.min_by(|a, b| a.0.total_cmp(&b.0))?;
    (distance <= tolerance).then_some(nearest)
}

fn arrow_direction(key: &str) -> Option<[f32; 2]> {
    match key {
        "ArrowLeft" => Some([-1.0, 0.0]),
        "ArrowRight" => Some([1.0, 0.0]),
        "ArrowUp" => Some([0.0, -1.0]),
        "ArrowDown" => Some([0.0, 1.0]),
        _ => None,
    }
}

impl Controller {
    pub fn new(board: Board) -> Self {
        let dragged = RwSignal::new(None::<(Key, [f32; 2])>);
        let radius = Memo::new(move |_| {
            // Nodes keep their size until there are a quarter more of them, so that most edits leave them alone.
            let first_count = board.scene.read().graph.nodes as usize;
            node_radius(first_count.max(board.frame.read().nodes.len() * 4 / 5))
        });
        let shapes = Memo::new(move |_| {
            let mut positions = board.positions.get();
            if let Some((key, point)) = dragged.get() {
                positions[key as usize] = point;
            }
            let radius = radius.get();
            board.frame.read().shapes(&positions, radius)
        });
        Self {
            board,
            radius,
            shapes,
            taps: StoredValue::default(),
            pressed: StoredValue::new(None),
            dragged,
            cursor: RwSignal::new(0),
        }
    }

    pub fn cursor_key(self) -> Option<Key> {
        let frame = self.board.frame.read();
        frame.present_nodes().take(self.cursor.get() + 1).last().map(|node| node.key)
    }

    pub fn is_node_pressed(self) -> bool {
        self.pressed.get_value().is_some()
    }

    fn node_at(self, point: [f32; 2]) -> Option<Key> {
        let shapes = self.shapes.read();
        let frame = self.board.frame.read();
        let present = frame.nodes.iter().zip(&shapes.nodes).filter(|(node, _)| node.diff != Diff::Removed);
        let candidates = present.map(|(node, shape)| (shape.outline.gap_to(point), node.key));
        nearest(candidates, self.radius.get() * NODE_TOLERANCE_RADII)
    }

    fn edge_at(self, point: [f32; 2]) -> Option<[Key; 2]> {
        if self.node_at(point).is_some() {
            return None;
        }
        let shapes = self.shapes.read();
        let frame = self.board.frame.read();
        let present = frame.edges.iter().zip(&shapes.edges).filter(|(edge, _)| edge.diff != Diff::Removed);
        let candidates = present.map(|(edge, curve)| (curve.distance_to(point), edge.rows));
        nearest(candidates, EDGE_TOLERANCE).map(|rows| rows.map(|row| frame.nodes[row].key))
    }

    /// The first node picked waits for a second, and the edge between the two is then added or removed.
    fn pick(self, key: Key) {
        let board = self.board;
        if !board.is_editable {
            return;
        }
        match board.picked.get() {
            Some(first) if first == key => board.picked.set(None),
            Some(first) => {
                board.selected[1].set(key);
                board.toggle_edge([first, key]);
            }
            None => {
                board.selected[0].set(key);
                board.picked.set(Some(key));
            }
        }
    }

    fn select_edge(self, edge: Option<[Key; 2]>) {
        self.board.highlight(edge);
        self.board.picked.set(None);
        match edge {
            Some(edge) if self.board.is_editable => self.board.select(edge),
            _ => self.board.selected_edge.set(None),
        }
    }

    pub fn on_pointer_down(self, event: PointerEvent) {
        let point = point_of(&event);
        let is_main_button = event.button() == 0;
        let node = self.node_at(point).filter(|_| is_main_button);
        self.pressed.set_value(node.map(|key| (key, point)));
        if node.is_some()
            && let Some(target) = current_target(&event)
        {
            let _ = target.set_pointer_capture(event.pointer_id());
        }
    }

    pub fn on_pointer_move(self, event: PointerEvent) {
        let point = point_of(&event);
        let Some((key, start)) = self.pressed.get_value() else {
            self.board.highlight(self.edge_at(point));
            return;
        };
        if self.dragged.get().is_some() || distance(point, start) > DRAG_THRESHOLD {
            self.dragged.set(Some((key, within_margins(point))));
        }
    }

    pub fn on_pointer_up(self, event: PointerEvent) {
        let point = point_of(&event);
        let dragged = self.dragged.get();
        let is_double_tap = self.taps.write_value().is_second(&event, dragged.is_some());
        if let Some((key, point)) = dragged {
            self.board.move_node(key, point);
        } else if let Some((key, _)) = self.pressed.get_value() {
            self.pick(key);
        } else {
            self.select_edge(self.edge_at(point));
        }
        self.end_press();
        if is_double_tap {
            self.add_or_remove_at(point);
        }
    }

    pub fn on_pointer_leave(self, event: PointerEvent) {
        // A finger leaves as it lifts, and what it touched should stay highlighted.
        if event.pointer_type() != "touch" {
            self.board.highlight(None);
        }
    }

    pub fn end_press(self) {
        self.pressed.set_value(None);
        self.dragged.set(None);
    }

    pub fn on_double_click(self, event: MouseEvent) {
        // Some browsers also make a double click of a double tap, which has been dealt with.
        if !self.taps.read_value().was_touch() {
            self.add_or_remove_at(point_of(&event));
        }
    }

    fn add_or_remove_at(self, point: [f32; 2]) {
        let board = self.board;
        if !board.is_editable {
            return;
        }
        if let Some(key) = self.node_at(point) {
            // If the node is now picked, the first click ended one edge at it and the second began another.
            if board.picked.get() != Some(key) {
                board.apply(Change::RemoveNode(key));
            }
        } else if let Some(edge) = self.edge_at(point) {
            board.toggle_edge(edge);
        } else {
            board.add_node(Some(within_margins(point)));
        }
    }

    pub fn on_key(self, event: KeyboardEvent) {
        if has_modifier(&event) {
            return;
        }
        let Some(node) = self.cursor_key() else { return };
        let board = self.board;
        let key = event.key();
        match arrow_direction(&key) {
            Some(direction) if event.shift_key() => self.shift_node(node, direction),
            Some([x, y]) => self.move_cursor(x + y > 0.0),
            None => match key.as_str() {
                "Enter" | " " => self.pick(node),
                "Escape" => board.picked.set(None),
                "Delete" | "Backspace" if board.is_editable => board.apply(Change::RemoveNode(node)),
                "n" | "N" if board.is_editable => board.add_node(None),
                "F2" if board.is_own_graph => {
                    board.selected[0].set(node);
                    board.ask_for(Field::Name);
                }
                _ => return on_edge_key(board, &event),
            },
        }
        event.prevent_default();
    }

    fn shift_node(self, key: Key, [right, down]: [f32; 2]) {
        let [x, y] = self.board.positions.read()[key as usize];
        self.board.move_node(key, within_margins([x + right * ARROW_STEP, y + down * ARROW_STEP]));
    }

    /// Moves to the next or the previous node, and wraps round at the ends.
    fn move_cursor(self, is_forward: bool) {
        let count = self.board.frame.read().present_nodes().count();
        let cursor = self.cursor.get().min(count - 1);
        let offset = if is_forward { 1 } else { count - 1 };
        self.cursor.set((cursor + offset) % count);
        let pair = self.board.picked.get().zip(self.cursor_key());
        self.board.highlight(pair.map(Into::into));
    }
}
