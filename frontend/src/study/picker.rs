//! Marks cells of a matrix or stretches of a text, by tapping or with the keyboard.

use std::collections::BTreeSet;

use graphmoot_core::study::{Exhibit, Field, FieldKind};
use leptos::prelude::*;

pub fn view(
    field: &Field,
    exhibit: &Exhibit,
    picks: Memo<BTreeSet<usize>>,
    pick: Callback<BTreeSet<usize>>,
) -> AnyView {
    let is_text = field.kind == FieldKind::Spans;
    // Each piece with what stands before it.
    let pieces: Vec<(String, String)> = match &exhibit.matrices {
        Some(matrices) if !is_text => {
            let gap = |[row, column]: [usize; 2]| if column == 0 && row > 0 { "\n" } else { "" }.to_owned();
            exhibit.cells().into_iter().map(|cell| (gap(cell), matrices.read[cell[0]][cell[1]].to_string())).collect()
        }
        _ => {
            let words = exhibit.words();
            let part = |start: usize, end: usize| exhibit.text[start..end].to_owned();
            let ends = [0].into_iter().chain(words.iter().map(|word| word[1]));
            words.iter().zip(ends).map(|(&[start, end], before)| (part(before, start), part(start, end))).collect()
        }
    };
    let line_starts: Vec<usize> = (0..pieces.len()).filter(|&at| at == 0 || pieces[at].0.contains('\n')).collect();
    let count = pieces.len();
    let cursor = RwSignal::new(0_usize);
    let anchor = StoredValue::new(None::<usize>);
    let toggle = move |at: usize| {
        let mut picked = picks.get_untracked();
        let first = anchor.get_value().filter(|&first| first != at);
        anchor.set_value(None);
        if let Some(first) = first {
            picked.extend(first.min(at)..=first.max(at));
        } else if picked.insert(at) {
            anchor.set_value(is_text.then_some(at));
        } else {
            let is_marked = |word: &usize| is_text && picked.contains(word);
            let start = (0..at).rev().take_while(is_marked).last().unwrap_or(at);
            let end = (at..).take_while(is_marked).last().unwrap_or(at);
            picked.retain(|other| !(start..=end).contains(other));
        }
        cursor.set(at);
        pick.run(picked);
    };
    let prefix = StoredValue::new(field.id.clone());
    let id = move |at: usize| format!("pick-{}-{at}", prefix.read_value().as_str());
    let press = move |event: web_sys::KeyboardEvent| {
        let at = cursor.get_untracked();
        let line = line_starts.partition_point(|&start| start <= at) - 1;
        let on_line = |other: usize| {
            let end = line_starts.get(other.wrapping_add(1)).copied().unwrap_or(count);
            line_starts.get(other).map_or(at, |start| (start + at - line_starts[line]).min(end - 1))
        };
        match event.key().as_str() {
            " " => toggle(at),
            "ArrowLeft" => cursor.set(at.saturating_sub(1)),
            "ArrowRight" => cursor.set((at + 1).min(count - 1)),
            "ArrowUp" => cursor.set(on_line(line.wrapping_sub(1))),
            "ArrowDown" => cursor.set(on_line(line + 1)),
            _ => return,
        }
        event.prevent_default();
        if let Some(element) = document().get_element_by_id(&id(cursor.get_untracked())) {
            crate::files::reveal(&element);
        }
    };
    let cells = exhibit.cells();
    let is_cursor = Selector::new(move || cursor.get());
    let piece = |(at, (gap, text)): (usize, (String, String))| {
        let name =
            cells.get(at).filter(|_| !is_text).map(|[row, column]| format!("Row {row}, column {column}: {text}"));
        let is_cursor = is_cursor.clone();
        view! {
            {gap}
            <span
                role="option"
                id=id(at)
                title=name.clone()
                aria-label=name
                class:cursor=move || is_cursor.selected(&at)
                aria-selected=move || picks.read().contains(&at).to_string()
                on:click=move |_| toggle(at)
            >
                {text}
            </span>
        }
    };
    let hint = if is_text {
        "Tap the first word, then the last. Tap a mark to remove it."
    } else {
        "Tap the cells of the model's matrix."
    };
    view! {
        <p class="muted small">{hint} <span class="keys">" Or use the arrows and Space."</span></p>
        <div
            class="picker"
            class:cells=!is_text
            role="listbox"
            aria-multiselectable="true"
            aria-label=field.prompt.clone()
            tabindex="0"
            aria-activedescendant=move || id(cursor.get())
            on:keydown=press
        >
            {pieces.into_iter().enumerate().map(piece).collect_view()}
        </div>
    }
    .into_any()
}
