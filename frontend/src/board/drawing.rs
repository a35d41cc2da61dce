//! The drawing. What the step added is bold, and what it removed is dashed.

use graphmoot_core::graph::course::Course;
use graphmoot_core::graph::layout::to_segment;
use graphmoot_core::learn::export::node_radius;
use graphmoot_core::learn::{Change, Fate, FrameNode, Key};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{KeyboardEvent, MouseEvent, PointerEvent};

use super::{Board, in_thousandths, unique_id};
use crate::patch::{Piece, keep_filled};

const SIDE: f32 = 400.0;
/// As shares of the side: how near an edge counts as on it, how far a press moves before it is a drag, and an arrow's move.
const EDGE_REACH: f32 = 0.025;
const DRAG_SLACK: f32 = 0.015;
const NUDGE: f32 = 0.03;

#[derive(Clone, Copy)]
struct Drawing {
    board: Board,
    /// The node under a finger or button that is down, and where that went down.
    pressed: StoredValue<Option<(Key, [f32; 2])>>,
    dragged: RwSignal<Option<(Key, [f32; 2])>>,
    /// The keyboard's node, counted among those present.
    cursor: RwSignal<usize>,
}

fn point_of(event: &MouseEvent) -> [f32; 2] {
    let Some(target) = event.current_target() else { return [0.0; 2] };
    let bounds = target.unchecked_into::<web_sys::Element>().get_bounding_client_rect();
    let [x, y] = [f64::from(event.client_x()) - bounds.left(), f64::from(event.client_y()) - bounds.top()];
    [(x / bounds.width()) as f32, (y / bounds.height()) as f32]
}

fn inside(point: [f32; 2]) -> [f32; 2] {
    point.map(|share| share.clamp(0.05, 0.95))
}

fn nearest<T>(candidates: impl Iterator<Item = (f32, T)>, reach: f32) -> Option<T> {
    candidates.filter(|(distance, _)| *distance <= reach).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}

impl Drawing {
    fn radius(self) -> f32 {
        node_radius(self.board.frame.read().nodes.len())
    }

    fn places(self) -> Vec<[f32; 2]> {
        let mut places = self.board.places.get();
        if let Some((key, point)) = self.dragged.get() {
            places[key as usize] = point;
        }
        places
    }

    fn node_at(self, point: [f32; 2]) -> Option<Key> {
        let frame = self.board.frame.read();
        let places = self.places();
        let distance =
            |node: &FrameNode| (to_segment(point, places[node.key as usize], places[node.key as usize]), node.key);
        nearest(frame.present_nodes().map(distance), self.radius() * 1.4)
    }

    fn courses(self) -> impl Fn([Key; 2]) -> Course {
        let places = self.places();
        let radius = self.radius();
        let nodes: Vec<[f32; 2]> = self.board.frame.read().nodes.iter().map(|node| places[node.key as usize]).collect();
        move |[u, v]| Course::between([u.min(v), u.max(v)].map(|key| places[key as usize]), &nodes, radius)
    }

    fn edge_at(self, point: [f32; 2]) -> Option<[Key; 2]> {
        let frame = self.board.frame.read();
        let course = self.courses();
        let distance = |[u, v]: [&FrameNode; 2]| (course([u.key, v.key]).distance_to(point), [u.key, v.key]);
        nearest(frame.present_edges().map(distance), EDGE_REACH).filter(|_| self.node_at(point).is_none())
    }

    fn cursor_key(self) -> Option<Key> {
        let frame = self.board.frame.read();
        frame.present_nodes().take(self.cursor.get() + 1).last().map(|node| node.key)
    }

    /// The first node picked waits for a second, and the two are then joined or parted.
    fn pick(self, key: Key) {
        let board = self.board;
        match board.picked.get() {
            _ if !board.is_editable => {}
            Some(first) if first == key => board.picked.set(None),
            Some(first) => {
                board.ends[1].set(key);
                board.toggle_edge([first, key]);
            }
            None => {
                board.ends[0].set(key);
                board.picked.set(Some(key));
            }
        }
    }

    fn put(self, key: Key, point: [f32; 2]) {
        self.board.revise(|scene| {
            scene.places.insert(key, in_thousandths(inside(point)));
            Ok(None)
        });
    }

    fn press(self, event: PointerEvent) {
        let point = point_of(&event);
        self.pressed.set_value(self.node_at(point).filter(|_| event.button() == 0).map(|key| (key, point)));
        if let Some(target) = event.current_target().filter(|_| self.pressed.get_value().is_some()) {
            let _ = target.unchecked_into::<web_sys::Element>().set_pointer_capture(event.pointer_id());
        }
    }

    fn glide(self, event: PointerEvent) {
        let point = point_of(&event);
        match self.pressed.get_value() {
            Some((key, from)) if self.dragged.get().is_some() || to_segment(point, from, from) > DRAG_SLACK => {
                self.dragged.set(Some((key, inside(point))));
            }
            Some(_) => {}
            None => self.board.light(self.edge_at(point)),
        }
    }

    fn release(self, event: PointerEvent) {
        match (self.dragged.get(), self.pressed.get_value()) {
            (Some((key, point)), _) => self.put(key, point),
            (None, Some((key, _))) => self.pick(key),
            (None, None) => {
                let edge = self.edge_at(point_of(&event));
                self.board.light(edge);
                self.board.picked.set(None);
                self.board.ends.iter().zip(edge.into_iter().flatten()).for_each(|(end, key)| end.set(key));
            }
        }
        self.let_go();
    }

    fn let_go(self) {
        self.pressed.set_value(None);
        self.dragged.set(None);
    }

    fn double_click(self, event: MouseEvent) {
        let board = self.board;
        let point = point_of(&event);
        match (self.node_at(point), self.edge_at(point)) {
            _ if !board.is_editable => {}
            (Some(key), _) => board.make(Change::RemoveNode(key)),
            (None, Some(edge)) => board.toggle_edge(edge),
            (None, None) => board.add_node(Some(inside(point))),
        }
    }

    fn key(self, event: KeyboardEvent) {
        let Some(key) = self.cursor_key().filter(|_| !event.ctrl_key() && !event.meta_key() && !event.alt_key()) else {
            return;
        };
        let board = self.board;
        let count = self.board.frame.read().present_nodes().count();
        let arrow = match event.key().as_str() {
            "ArrowLeft" => Some([-1.0, 0.0]),
            "ArrowRight" => Some([1.0, 0.0]),
            "ArrowUp" => Some([0.0, -1.0]),
            "ArrowDown" => Some([0.0, 1.0]),
            _ => None,
        };
        match (arrow, event.key().as_str()) {
            (Some([x, y]), _) if event.shift_key() => {
                let place = self.places()[key as usize];
                self.put(key, [place[0] + x * NUDGE, place[1] + y * NUDGE]);
            }
            (Some([x, y]), _) => {
                self.cursor.update(|cursor| {
                    *cursor = ((*cursor).min(count - 1) + if x + y > 0.0 { 1 } else { count - 1 }) % count
                });
                board.light(board.picked.get().zip(self.cursor_key()).map(<[Key; 2]>::from));
            }
            (None, "Enter" | " ") => self.pick(key),
            (None, "Escape") => board.picked.set(None),
            (None, "Delete" | "Backspace") if board.is_editable => board.make(Change::RemoveNode(key)),
            (None, "n" | "N" | "+") if board.is_editable => board.add_node(None),
            _ => return,
        }
        event.prevent_default();
    }

    /// All the lines of one kind are one path, which keeps a large graph quick.
    fn path(self, pairs: impl Iterator<Item = [Key; 2]>) -> String {
        pairs.map(self.courses()).map(|course| course.path(SIDE)).collect()
    }
}

pub fn drawing(board: Board) -> AnyView {
    let drawing =
        Drawing { board, pressed: StoredValue::new(None), dragged: RwSignal::new(None), cursor: RwSignal::new(0) };
    let cursor_id = unique_id();
    let edges = move |fate: Fate| {
        let path = move || {
            let frame = board.frame.read();
            drawing.path(
                frame
                    .edges
                    .iter()
                    .filter(|edge| edge.fate == fate)
                    .map(|edge| edge.rows.map(|row| frame.nodes[row].key)),
            )
        };
        view! { <path class=fate.name() d=path /> }
    };
    let lit = move || board.lit.get().filter(|pair| pair.iter().all(|&key| board.frame.read().row(key).is_some()));
    let nodes = move || {
        let places = drawing.places();
        let radius = drawing.radius() * SIDE;
        let cursor = drawing.cursor_key();
        let picked = board.picked.get();
        let circle = |node: &FrameNode| {
            let [x, y] = places[node.key as usize].map(|share| (share * SIDE).round());
            let is_gone = node.fate == Fate::Removed;
            let was = if is_gone { Some(&node.label) } else { node.was.as_ref() };
            let (label, scale) =
                if is_gone { ("×".to_owned(), 1.0) } else { (node.label.clone(), node.label_scale()) };
            let was = was.map_or(String::new(), |was| format!(" was {was}"));
            let below = if y > SIDE * 0.9 { -1.55 } else { 1.55 };
            let number = |value: f32| format!("{value:.1}");
            let text = |size: f32| Piece::new("text").with("font-size", number(radius * size));
            (Piece::new("g").with("role", "button").with("class", node.fate.name()).hidden_if(is_gone))
                .with("id", if cursor == Some(node.key) { cursor_id.get_value() } else { String::new() })
                .with("transform", format!("translate({x} {y})"))
                .with("aria-label", format!("Node {}{was}", node.label))
                .with("aria-pressed", (picked == Some(node.key)).to_string())
                .holding([
                    Piece::new("circle").with("r", number(radius)),
                    text(scale).text(label),
                    text(0.72).with("class", "was").with("y", number(radius * below)).text(was),
                ])
        };
        board.frame.read().nodes.iter().map(circle).collect::<Vec<_>>()
    };
    let stroke_width = Memo::new(move |_| (drawing.radius() * SIDE / 11.0 * 4.0).round() / 4.0);
    let layer = NodeRef::<leptos::svg::G>::new();
    keep_filled(move || layer.get().map(Into::into), nodes);
    let keys = if board.is_editable {
        "Arrows choose a node, Enter on two nodes joins or parts them, N adds one, Delete removes it, and Shift with an arrow moves it."
    } else {
        "Arrows choose a node, and Shift with an arrow moves it."
    };
    view! {
        <svg
            class="drawing"
            viewBox="0 0 400 400"
            stroke-width=stroke_width
            role="application"
            tabindex="0"
            aria-label=move || format!("A drawing of {}. {keys}", board.frame.read().size())
            aria-activedescendant=cursor_id.get_value()
            on:pointerdown=move |event| drawing.press(event)
            on:pointermove=move |event| drawing.glide(event)
            on:pointerup=move |event| drawing.release(event)
            on:pointercancel=move |_| drawing.let_go()
            // A finger leaves as it lifts, and what it touched should stay lit.
            on:pointerleave={move |event: PointerEvent| {
                if event.pointer_type() != "touch" {
                    board.light(None)
                }
            }}
            // A finger on a node drags it, and anywhere else scrolls the page.
            on:touchstart=move |event| {
                if drawing.pressed.get_value().is_some() {
                    event.prevent_default()
                }
            }
            on:dblclick=move |event| drawing.double_click(event)
            on:keydown=move |event| drawing.key(event)
        >
            <path
                class="lit"
                class:absent=move || lit().is_some_and(|pair| !board.frame.read().has_edge(pair))
                d=move || drawing.path(lit().into_iter())
            />
            {[Fate::Kept, Fate::Removed, Fate::Added].map(edges)}
            <g node_ref=layer />
        </svg>
    }
    .into_any()
}
