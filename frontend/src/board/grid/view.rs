//! The grid's markup, and what the pointer does in it.

use leptos::prelude::*;
use web_sys::{Element, FocusEvent, MouseEvent};

use super::canvas::GridCanvas;
use super::elements::Elements;
use super::geometry::columns_with_room;
use super::minimap::minimap;
use super::props::Grid;
use super::viewport::Viewport;
use crate::board::cursor_id::new_cursor_id;
use crate::browser::render_children;

const EDITING_KEYS: &str = ". Arrows move, Enter edits a cell, and Delete removes its row's node.";

/// A screen reader clicks a cell's element, and a pointer clicks the canvas.
fn cell_under(canvas: GridCanvas, event: &MouseEvent) -> Option<[usize; 2]> {
    let Some(position) = event_target::<Element>(event).get_attribute("data-cell") else {
        return canvas.cell_at([event.client_x(), event.client_y()]);
    };
    let (row, column) = position.split_once(',')?;
    Some([row.parse().ok()?, column.parse().ok()?])
}

impl Grid {
    pub fn view(self) -> AnyView {
        let Self { name, cells, highlighted, on_point, edits } = self;
        let viewport = Viewport::new(self);
        let canvas = GridCanvas::new(viewport);
        let cursor_id = new_cursor_id();
        let elements = move || {
            let windows = viewport.windows.get();
            let cursor = viewport.cursor.get();
            let highlighted = highlighted.get();
            Elements { cells: &cells.read(), highlighted, cursor, cursor_id: &cursor_id.read_value() }.rows(windows)
        };
        render_children(move || canvas.element.get().map(Element::from), elements);

        let columns = Memo::new(move |_| columns_with_room(viewport.windows.read()[1].len()));
        let is_large = Memo::new(move |_| !cells.read().is_shown_whole());
        let map = move || minimap(cells, highlighted, viewport.windows, move |cell| viewport.centre_on(cell));
        let pointed_at = RwSignal::new(None);
        let point_at = move |cell| {
            if pointed_at.get_untracked() != cell {
                pointed_at.set(cell);
                on_point.run(cell);
            }
        };
        let click = move |event| {
            viewport.shows_cursor.set(false);
            if let Some(cell) = cell_under(canvas, &event) {
                viewport.flip(cell);
            }
        };
        let focus = move |event: FocusEvent| {
            viewport.shows_cursor.set(event_target::<Element>(&event).matches(":focus-visible") == Ok(true));
        };
        let blur = move |_| {
            // A grid that is being removed loses the focus after its signals are gone.
            if viewport.shows_cursor.try_set(false).is_none() {
                on_point.run(None);
            }
        };
        let keys = if edits.is_some() { EDITING_KEYS } else { "" };
        view! {
            <div class="grid-box">
                {move || is_large.get().then(map)}
                <canvas
                    class="matrix"
                    class:clickable=move || edits.is_some() && pointed_at.get().is_some()
                    node_ref=canvas.element
                    style=("--columns", move || columns.get().to_string())
                    data-first-cell=canvas.first_cell()
                    role="grid"
                    tabindex="0"
                    aria-label=format!("{name}{keys}")
                    aria-activedescendant=cursor_id.get_value()
                    on:click=click
                    on:mousemove=move |event| point_at(cell_under(canvas, &event))
                    on:mouseleave=move |_| point_at(None)
                    on:focus=focus
                    on:blur=blur
                    on:keydown=move |event| viewport.on_key(event)
                    on:transitionend=move |_| canvas.start_afresh()
                />
            </div>
        }
        .into_any()
    }
}
