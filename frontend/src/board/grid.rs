//! A matrix whose cells can be pointed at and flipped. Of a large one, a map shows the whole and the table a window.

use std::fmt::Write;
use std::ops::Range;

use graphmoot_core::learn::{Fate, FrameNode};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, MouseEvent};

use super::unique_id;
use crate::patch::{Piece, keep_filled};

const MOST_SHOWN_WHOLE: usize = 26;
const WINDOW: usize = 12;
const MAX_ROW_LETTERS: usize = 9;
/// Cells are sized for one of these numbers of columns, so that most added nodes resize none of them.
const SIZED_FOR: [usize; 6] = [6, 8, 12, 16, 22, MOST_SHOWN_WHOLE];

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Cell {
    pub value: u32,
    /// A class of `graphs.css`.
    pub mark: &'static str,
}

#[derive(Clone, PartialEq)]
pub struct Cells {
    /// For rows and columns alike, and as many as the longer of the two.
    pub headings: Vec<FrameNode>,
    pub rows: Vec<Vec<Cell>>,
    /// An animation starts again only under a new name, so steps take turns with two.
    pub is_odd_step: bool,
}

/// Flips a cell, and deletes a row with its column.
type Edits = (Callback<[usize; 2]>, Callback<usize>);

#[derive(Clone, Copy)]
pub struct Grid {
    pub name: &'static str,
    pub cells: Memo<Cells>,
    pub lit: Signal<Option<[usize; 2]>>,
    pub on_point: Callback<Option<[usize; 2]>>,
    pub edits: Option<Edits>,
}

impl Cells {
    fn is_present(&self, index: usize) -> bool {
        self.headings.get(index).is_some_and(|node| node.fate != Fate::Removed)
    }

    /// The nearest row that is present, looking first in the direction given.
    fn settle(&self, index: usize, goes_up: bool) -> usize {
        let index = index.min(self.headings.len().saturating_sub(1));
        let before = index.wrapping_sub(1);
        let after = index + 1;
        let order = if goes_up { [index, before, after] } else { [index, after, before] };
        order.into_iter().find(|&row| self.is_present(row)).unwrap_or(0)
    }

    fn window(&self, origin: usize) -> Range<usize> {
        match self.headings.len() {
            size @ ..=MOST_SHOWN_WHOLE => 0..size,
            size => origin.min(size - WINDOW)..origin.min(size - WINDOW) + WINDOW,
        }
    }
}

fn cell_under(event: &MouseEvent) -> Option<[usize; 2]> {
    let place = event.target()?.dyn_into::<Element>().ok()?.get_attribute("data-cell")?;
    place.split_once(',').and_then(|(row, column)| Some([row.parse().ok()?, column.parse().ok()?]))
}

fn classes<const N: usize>(names: [(bool, &str); N]) -> String {
    names
        .into_iter()
        .filter(|(applies, name)| *applies && !name.is_empty())
        .map(|(_, name)| name)
        .collect::<Vec<_>>()
        .join(" ")
}

/// `leaving` is the class of what a removal takes away.
fn heading(node: &FrameNode, scope: &'static str, is_lit: bool, leaving: &str) -> Piece {
    let shown = node.label.chars().take(if scope == "col" { 3 } else { MAX_ROW_LETTERS });
    let is_gone = node.fate == Fate::Removed;
    let was = Piece::new("s").hidden_if(true).text(node.was.clone().unwrap_or_default());
    (Piece::new("th").with("scope", scope).with("title", &node.label).hidden_if(is_gone))
        .with("class", classes([(is_lit, "lit"), (node.fate == Fate::Added, "added"), (is_gone, leaving)]))
        .holding([was, Piece::new("span").text(shown.collect::<String>())])
}

impl Grid {
    pub fn view(self) -> AnyView {
        let Self { name, cells, lit, on_point, edits } = self;
        let moved_to = RwSignal::new([0, 1]);
        let origin = RwSignal::new([0, 0]);
        let cursor_id = unique_id();
        let cursor = Memo::new(move |_| moved_to.get().map(|index| cells.read().settle(index, false)));
        let windows = move || origin.get().map(|origin| cells.read().window(origin));
        let move_to = move |cell: [usize; 2]| {
            moved_to.set(cell);
            origin.set([0, 1].map(|axis| origin.get()[axis].clamp(cell[axis].saturating_sub(WINDOW - 1), cell[axis])));
        };
        let flip = move |cell: [usize; 2]| {
            move_to(cell);
            if let Some((on_toggle, _)) = edits.filter(|_| cell.iter().all(|&index| cells.read().is_present(index))) {
                on_toggle.run(cell);
            }
        };
        let key = move |event: KeyboardEvent| {
            let [row, column] = cursor.get();
            let step = |index: usize, goes_up| {
                cells.read().settle(if goes_up { index.saturating_sub(1) } else { index + 1 }, goes_up)
            };
            match (event.key().as_str(), edits) {
                ("ArrowUp", _) => move_to([step(row, true), column]),
                ("ArrowDown", _) => move_to([step(row, false), column]),
                ("ArrowLeft", _) => move_to([row, step(column, true)]),
                ("ArrowRight", _) => move_to([row, step(column, false)]),
                ("Home", _) => move_to([row, cells.read().settle(0, false)]),
                ("End", _) => move_to([row, cells.read().settle(usize::MAX, true)]),
                ("Enter" | " ", Some(_)) => flip([row, column]),
                ("Delete" | "Backspace", Some((_, on_delete))) => on_delete.run(row),
                _ => return,
            }
            event.prevent_default();
            on_point.run(Some(cursor.get()));
        };
        let content = move || {
            let [rows, columns] = windows();
            let cursor = cursor.get();
            let lit = lit.get();
            let cells = cells.read();
            let is_lit = |index: usize| lit.is_some_and(|pair| pair.contains(&index));
            let leaving = if cells.is_odd_step { "removed odd" } else { "removed" };
            let cell = |row: usize, column: usize| {
                let cell = cells.rows.get(row).and_then(|cells| cells.get(column));
                let fates = [row, column].map(|index| cells.headings[index].fate);
                let class = classes([
                    (cell.is_some_and(|cell| cell.value != 0), "one"),
                    (lit.is_some_and(|pair| pair == [row, column] || pair == [column, row]), "lit"),
                    (row == column, "diagonal"),
                    (fates.contains(&Fate::Removed), leaving),
                    (fates[0] == Fate::Removed, "flat"),
                    (fates[1] == Fate::Removed, "thin"),
                    (fates.contains(&Fate::Added), "added"),
                    (true, cell.map_or("", |cell| cell.mark)),
                ]);
                (Piece::new("td").with("class", class).with("data-cell", format!("{row},{column}")))
                    .with("id", if cursor == [row, column] { cursor_id.get_value() } else { String::new() })
                    .hidden_if(fates.contains(&Fate::Removed))
                    .text(cell.map_or(String::new(), |cell| cell.value.to_string()))
            };
            let line = |row: usize| {
                let node = &cells.headings[row];
                let pieces = [heading(node, "row", is_lit(row), leaving)]
                    .into_iter()
                    .chain(columns.clone().map(|column| cell(row, column)));
                Piece::new("tr").with("role", "row").hidden_if(node.fate == Fate::Removed).holding(pieces)
            };
            let tops = columns.clone().map(|column| heading(&cells.headings[column], "col", is_lit(column), leaving));
            let top = Piece::new("tr")
                .with("role", "row")
                .holding([Piece::new("td").with("class", "corner")].into_iter().chain(tops));
            vec![Piece::new("thead").holding([top]), Piece::new("tbody").holding(rows.map(line))]
        };
        let table = NodeRef::<leptos::html::Table>::new();
        keep_filled(move || table.get().map(Element::from), content);
        let letters = Memo::new(move |_| {
            let length =
                |node: &FrameNode| node.label.len().min(MAX_ROW_LETTERS) * if node.was.is_some() { 2 } else { 1 };
            // Room for an old number beside a new one is kept at all times.
            cells.read().headings.iter().map(length).fold(4, usize::max)
        });
        let sized_for =
            Memo::new(move |_| SIZED_FOR.into_iter().find(|&columns| columns >= windows()[1].len()).unwrap_or(WINDOW));
        let is_large = Memo::new(move |_| cells.read().headings.len() > MOST_SHOWN_WHOLE);
        let show = Callback::new(move |cell: [usize; 2]| {
            moved_to.set(cell);
            origin.set(cell.map(|index| index.saturating_sub(WINDOW / 2)));
        });
        let keys =
            if edits.is_some() { ". Arrows move, Enter flips a cell, and Delete removes its row's node." } else { "" };
        view! {
            <div class="grid-box">
                {move || is_large.get().then(|| self.map(Signal::derive(windows), show))}
                <table
                    class="matrix live"
                    class:editable=edits.is_some()
                    node_ref=table
                    style=("--columns", move || sized_for.get().to_string())
                    style=("--letters", move || letters.get().to_string())
                    role="grid"
                    tabindex="0"
                    aria-label=format!("{name}{keys}")
                    aria-activedescendant=cursor_id.get_value()
                    on:click=move |event| cell_under(&event).into_iter().for_each(flip)
                    on:mouseover=move |event| on_point.run(cell_under(&event))
                    on:mouseleave=move |_| on_point.run(None)
                    on:blur=move |_| on_point.run(None)
                    on:keydown=key
                />
            </div>
        }
        .into_any()
    }

    fn map(self, windows: Signal<[Range<usize>; 2]>, show: Callback<[usize; 2]>) -> AnyView {
        let size = move || self.cells.read().headings.len();
        let ones = move || {
            let mut path = String::new();
            for (row, cells) in self.cells.read().rows.iter().enumerate() {
                for (column, _) in cells.iter().enumerate().filter(|(_, cell)| cell.value != 0) {
                    let _ = write!(path, "M{column} {row}h1v1h-1z");
                }
            }
            path
        };
        let lit = move || self.lit.get().map_or(String::new(), |[u, v]| format!("M{u}.5 {v}.5h0M{v}.5 {u}.5h0"));
        let window = move || {
            windows.with(|[rows, columns]| format!("M{} {}h{WINDOW}v{WINDOW}h-{WINDOW}z", columns.start, rows.start))
        };
        let click = move |event: MouseEvent| {
            let Some(bounds) =
                event.current_target().map(|map| map.unchecked_into::<Element>().get_bounding_client_rect())
            else {
                return;
            };
            let offsets = [f64::from(event.client_y()) - bounds.top(), f64::from(event.client_x()) - bounds.left()];
            show.run(offsets.map(|offset| ((offset / bounds.width() * size() as f64) as usize).min(size() - 1)));
        };
        view! {
            <svg
                class="matrix-map"
                viewBox=move || format!("0 0 {0} {0}", size())
                role="img"
                aria-label="The whole matrix. Click a part to see it in the table."
                on:click=click
            >
                <path d=ones />
                <path class="window" d=window />
                <path class="lit" d=lit />
            </svg>
        }
        .into_any()
    }
}
