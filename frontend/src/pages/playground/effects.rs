//! The panel "What did the edit change?". It works only while it is open, and only after an edit has been painted.

use graphmoot_core::learn::{Effect, Property, StepEffects};
use leptos::prelude::*;

use super::debounced::debounced;
use super::session::Session;
use crate::components::{Binding, Select, column_headings, hint, table_frame, text_row, toggle_button};

pub fn effects_toggle(session: Session) -> AnyView {
    let is_open = move || session.path_ends.read().is_some();
    // Closing the panel for an edit must not change which path it is about.
    let ends_at_closing = StoredValue::new(None);
    let toggle = move || {
        let last_node = session.board.scene.read().graph.nodes.saturating_sub(1);
        if is_open() {
            ends_at_closing.set_value(session.path_ends.get().map(|ends| (last_node, ends)));
            session.path_ends.set(None);
        } else {
            let kept = ends_at_closing.get_value().filter(|&(last_then, _)| last_then == last_node);
            session.path_ends.set(Some(kept.map_or([0, last_node], |(_, ends)| ends)));
        }
    };
    toggle_button("chip", "What did the edit change?", is_open, toggle)
}

pub fn effects_panel(session: Session) -> AnyView {
    let board = session.board;
    let scene = debounced(Memo::new(move |_| board.scene.get()));
    let step = Memo::new(move |_| StepEffects::of(&scene.read(), session.path_ends.get().unwrap_or_default()));
    let chosen = RwSignal::new(None);
    let shown = Memo::new(move |_| step.read().shown(chosen.get()).map(|effect| effect.property));
    board.show_marks(move || step.read().shown(chosen.get()).map(|effect| effect.marks.clone()).unwrap_or_default());

    let options = Memo::new(move |_| {
        board.frame.read().present_nodes().map(|node| (node.key, node.label.clone())).collect::<Vec<_>>()
    });
    let path_end = move |which: usize| {
        let choose = move |key| {
            let mut ends = step.read().path_ends;
            ends[which] = key;
            session.path_ends.set(Some(ends));
            chosen.set(Some(Property::ShortestPath));
        };
        Binding::new(move || step.read().path_ends[which], choose)
    };
    view! {
        <div class="pane effects">
            <p class="question" role="status">
                {move || step.read().summary()}
            </p>
            {effects_table(step, shown, chosen)}
            <div class="row tight path-ends">
                <Select label="Path from" value=path_end(0) options />
                <Select label="to" value=path_end(1) options />
            </div>
            {move || shown.get().map(|property| hint(property.legend()))}
        </div>
    }
    .into_any()
}

/// A row's heading is a button, which shows that property in the drawing.
fn effects_table(
    step: Memo<StepEffects>,
    shown: Memo<Option<Property>>,
    chosen: RwSignal<Option<Property>>,
) -> AnyView {
    let properties = Memo::new(move |_| step.read().effects.iter().map(|effect| effect.property).collect::<Vec<_>>());
    let row = move |property: Property| {
        let effect = Memo::new(move |_| step.read().shown(Some(property)).cloned());
        let has_changed = move || effect.read().as_ref().is_some_and(|effect| effect.change.is_some());
        let values = move || {
            let Effect { before, after, .. } = effect.get()?;
            let texts = if step.read().is_start { vec![after] } else { vec![before, after] };
            Some(texts.iter().map(|text| path_cell(text)).collect_view())
        };
        let is_shown = move || shown.get() == Some(property);
        let button = toggle_button("", property.title(), is_shown, move || chosen.set(Some(property)));
        view! {
            <tr class:changed=has_changed>
                <th scope="row">{button}</th>
                {values}
            </tr>
        }
    };
    let header = move || match step.read().is_start {
        true => column_headings(text_row(["Show", "At the start"])),
        false => column_headings(text_row(["Show", "Before", "After"])),
    };
    let rows = move || properties.get().into_iter().map(row).collect_view();
    table_frame(header.into_any(), rows.into_any())
}

/// A line may break after an arrow, which keeps the names whole.
fn path_cell(text: &str) -> AnyView {
    let parts = text.split_inclusive('→').map(|part| (part.to_owned(), leptos::html::wbr())).collect_view();
    view! { <td>{parts}</td> }.into_any()
}
