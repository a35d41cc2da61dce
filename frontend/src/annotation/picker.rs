//! Marks cells of a matrix or spans of a text, by tapping or with the keyboard.

use std::collections::BTreeSet;

use graphmoot_core::study::{Exhibit, Field, FieldKind, Matrices};
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use crate::browser::{element_by_id, scroll_into_view};
use crate::components::Binding;

/// A cell or a word.
struct Token {
    /// The white space before it.
    gap: String,
    text: String,
    /// For screen readers, where the text alone says too little.
    label: Option<String>,
}

fn cell_tokens(exhibit: &Exhibit, matrices: &Matrices) -> Vec<Token> {
    let token = |[row, column]: [usize; 2]| {
        let gap = if column == 0 && row > 0 { "\n" } else { "" };
        let text = matrices.read[row][column].to_string();
        let label = format!("Row {row}, column {column}: {text}");
        Token { gap: gap.to_owned(), text, label: Some(label) }
    };
    exhibit.cells().into_iter().map(token).collect()
}

fn word_tokens(exhibit: &Exhibit) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut last_end = 0;
    for [start, end] in exhibit.words() {
        let gap = exhibit.text[last_end..start].to_owned();
        tokens.push(Token { gap, text: exhibit.text[start..end].to_owned(), label: None });
        last_end = end;
    }
    tokens
}

#[derive(Clone, Copy)]
struct Picker {
    field_id: StoredValue<String>,
    is_text: bool,
    token_count: usize,
    /// The first token of each line.
    line_starts: StoredValue<Vec<usize>>,
    picks: Binding<BTreeSet<usize>>,
    cursor: RwSignal<usize>,
    /// The first word of a span whose last word is not picked yet.
    span_start: StoredValue<Option<usize>>,
}

impl Picker {
    fn element_id(self, token: usize) -> String {
        format!("pick-{}-{token}", self.field_id.read_value().as_str())
    }

    fn toggle(self, token: usize) {
        let span_start = self.span_start.write_value().take().filter(|&start| start != token);
        let mut picks = untrack(|| self.picks.get());
        if let Some(start) = span_start {
            picks.extend(start.min(token)..=start.max(token));
        } else if !picks.contains(&token) {
            picks.insert(token);
            self.span_start.set_value(self.is_text.then_some(token));
        } else if self.is_text {
            remove_span(&mut picks, token);
        } else {
            picks.remove(&token);
        }
        self.cursor.set(token);
        self.picks.set(picks);
    }

    /// The token in the cursor's column, `offset` lines further on, or the cursor's own if there is no such line.
    fn token_on_other_line(self, offset: isize) -> usize {
        let cursor = self.cursor.get_untracked();
        let line_starts = self.line_starts.read_value();
        let line = line_starts.partition_point(|&start| start <= cursor) - 1;
        let column = cursor - line_starts[line];
        let other_line = line.wrapping_add_signed(offset);
        let Some(start) = line_starts.get(other_line) else { return cursor };
        let end = line_starts.get(other_line + 1).copied().unwrap_or(self.token_count);
        (start + column).min(end - 1)
    }

    fn on_key(self, event: KeyboardEvent) {
        if self.token_count == 0 {
            return;
        }
        let cursor = self.cursor.get_untracked();
        match event.key().as_str() {
            " " => self.toggle(cursor),
            "ArrowLeft" => self.cursor.set(cursor.saturating_sub(1)),
            "ArrowRight" => self.cursor.set((cursor + 1).min(self.token_count - 1)),
            "ArrowUp" => self.cursor.set(self.token_on_other_line(-1)),
            "ArrowDown" => self.cursor.set(self.token_on_other_line(1)),
            _ => return,
        }
        event.prevent_default();
        if let Some(element) = element_by_id(&self.element_id(self.cursor.get_untracked())) {
            scroll_into_view(&element);
        }
    }
}

/// Removes the run of consecutive words that `word` is in.
fn remove_span(picks: &mut BTreeSet<usize>, word: usize) {
    let is_picked = |word: &usize| picks.contains(word);
    let first = (0..word).rev().take_while(is_picked).last().unwrap_or(word);
    let last = (word..).take_while(is_picked).last().unwrap_or(word);
    picks.retain(|other| !(first..=last).contains(other));
}

pub fn picker(field: &Field, exhibit: &Exhibit, picks: Binding<BTreeSet<usize>>) -> AnyView {
    let is_text = field.kind == FieldKind::Spans;
    let tokens = match &exhibit.matrices {
        Some(matrices) if !is_text => cell_tokens(exhibit, matrices),
        _ => word_tokens(exhibit),
    };
    let starts_line = |&index: &usize| index == 0 || tokens[index].gap.contains('\n');
    let picker = Picker {
        field_id: StoredValue::new(field.id.clone()),
        is_text,
        token_count: tokens.len(),
        line_starts: StoredValue::new((0..tokens.len()).filter(starts_line).collect()),
        picks,
        cursor: RwSignal::new(0),
        span_start: StoredValue::new(None),
    };
    // Every token reads these two, so neither may copy a set or notify them all needlessly.
    let picked = Memo::new(move |_| picks.get());
    let is_cursor = Selector::new(move || picker.cursor.get());
    let token_view = |(index, Token { gap, text, label }): (usize, Token)| {
        let is_cursor = is_cursor.clone();
        view! {
            {gap}
            <span
                role="option"
                id=picker.element_id(index)
                title=label.clone()
                aria-label=label
                class:cursor=move || is_cursor.selected(&index)
                aria-selected=move || picked.read().contains(&index).to_string()
                on:click=move |_| picker.toggle(index)
            >
                {text}
            </span>
        }
    };
    let instructions = if is_text {
        "Tap the first word, then the last. Tap a mark to remove it."
    } else {
        "Tap the cells of the model's matrix."
    };
    view! {
        <p class="muted small">{instructions} <span class="keys">" Or use the arrows and Space."</span></p>
        <div
            class="picker"
            class:cells=!is_text
            role="listbox"
            aria-multiselectable="true"
            aria-label=field.prompt.clone()
            tabindex="0"
            aria-activedescendant=move || picker.element_id(picker.cursor.get())
            on:keydown=move |event| picker.on_key(event)
        >
            {tokens.into_iter().enumerate().map(token_view).collect_view()}
        </div>
    }
    .into_any()
}
