//! Edits a study's texts: its questions and its guidelines.

use graphmoot_core::study::{Choice as Offered, Example, Field, FieldKind, Guidelines};
use leptos::prelude::*;
use strum::VariantArray;

use crate::components::{Bound, Choice, button, checkbox};

/// A part of a signal or of a [`Bound`], as a [`Bound`] of its own.
macro_rules! part {
    ($whole:ident $(.$path:ident)+) => {{
        let whole = $crate::components::Bound::from($whole);
        let set = move |value| {
            let mut changed = leptos::prelude::untrack(|| whole.get());
            changed$(.$path)+ = value;
            whole.set(changed);
        };
        $crate::components::Bound::new(move || whole.get()$(.$path)+, set)
    }};
}
pub(crate) use part;

pub fn text_line(label: &'static str, value: Bound<String>) -> AnyView {
    let shown = Memo::new(move |_| value.get());
    view! {
        <label class="field">
            <span>{label}</span>
            <input
                class="wide"
                prop:value=move || shown.get()
                on:change=move |event| value.set(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

pub fn text_area(label: &'static str, rows: usize, value: Bound<String>) -> AnyView {
    let shown = Memo::new(move |_| value.get());
    view! {
        <label class="field">
            <span>{label}</span>
            <textarea
                rows=rows
                prop:value=move || shown.get()
                on:change=move |event| value.set(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

/// `names` are those of the buttons that add and remove an entry.
fn list_editor<T: Clone + Send + Sync + 'static>(
    list: Bound<Vec<T>>,
    names: [&'static str; 2],
    blank: fn(usize) -> T,
    editor: fn(Bound<T>) -> AnyView,
) -> AnyView {
    let change = move |change: &dyn Fn(&mut Vec<T>)| {
        let mut changed = untrack(|| list.get());
        change(&mut changed);
        list.set(changed);
    };
    let entry = move |at: usize| {
        let set = move |value: T| change(&|all| all.iter_mut().skip(at).take(1).for_each(|own| *own = value.clone()));
        let own = Bound::new(move || list.get().into_iter().nth(at).unwrap_or_else(|| blank(at)), set);
        let remove = move || change(&|all| drop(all.drain(at.min(all.len())..all.len().min(at + 1))));
        view! { <div class="stack upload">{editor(own)}<div class="row">{button(names[1], remove)}</div></div> }
    };
    let count = Memo::new(move |_| list.get().len());
    view! {
        <div class="stack">
            {move || (0..count.get()).map(|at| untrack(|| entry(at))).collect_view()}
            <div class="row">{button(names[0], move || change(&|all| all.push(blank(all.len()))))}</div>
        </div>
    }
    .into_any()
}

fn field_editor(field: Bound<Field>) -> AnyView {
    let options = part!(field.options);
    let option = |line: &str| {
        let (id, text) = line.split_once(": ").unwrap_or((line, line));
        Offered { id: id.trim().to_owned(), text: text.trim().to_owned() }
    };
    let lines = Bound::new(
        move || options.get().iter().map(|it| format!("{}: {}\n", it.id, it.text)).collect(),
        move |text: String| options.set(text.lines().filter(|line| !line.trim().is_empty()).map(option).collect()),
    );
    let set_kind = move |kind: FieldKind| {
        field.set(Field { kind, options: if kind.has_options() { options.get() } else { Vec::new() }, ..field.get() })
    };
    view! {
        <div class="row fields">
            {text_line("Question", part!(field.prompt))} {text_line("Its id", part!(field.id))}
            <Choice label="Kind" value=Bound::new(move || field.get().kind, set_kind) all=FieldKind::VARIANTS />
            {checkbox("Optional", part!(field.optional))}
        </div>
        <Show when=move || {
            field.get().kind.has_options()
        }>{text_area("Options, one to a line, as id: text", 5, lines)}</Show>
    }
    .into_any()
}

pub fn fields_editor(fields: Bound<Vec<Field>>) -> AnyView {
    let blank = |at: usize| Field {
        id: format!("question_{}", at + 1),
        prompt: String::new(),
        kind: FieldKind::Single,
        options: Vec::new(),
        optional: false,
    };
    view! {
        <div class="stack" id="questions">
            <p class="muted small">
                "The machine knows questions and options by their ids, so keep those that it should make gold items for."
            </p>
            {list_editor(fields, ["Add a question", "Remove this question"], blank, field_editor)}
        </div>
    }
    .into_any()
}

pub fn guidelines_editor(guidelines: Bound<Guidelines>) -> AnyView {
    let example = |example: Bound<Example>| {
        [text_area("The example", 2, part!(example.case)), text_area("How to label it", 2, part!(example.label))]
            .into_any()
    };
    view! {
        <div class="stack">
            {text_area("Guidelines", 10, part!(guidelines.text))}
            {list_editor(
                part!(guidelines.examples),
                ["Add an example", "Remove this example"],
                |_| Example::default(),
                example,
            )}
        </div>
    }
    .into_any()
}

pub fn previewing(screens: AnyView, close: impl Fn() + Send + Sync + 'static) -> AnyView {
    view! {
        <div class="row spread note">
            <span>"This is what a worker sees. Nothing that you do here is stored."</span>
            {button("End the preview", close)}
        </div>
        {screens}
    }
    .into_any()
}
