//! A scheme's fields, for one item.

use std::collections::BTreeSet;
use std::sync::Arc;

use graphmoot_core::study::{Answers, Exhibit, Field, FieldKind, Mark};
use leptos::prelude::*;

use super::picker;
use crate::components::Bound;

/// Given out in order to the options of all fields.
const KEYS: &str = "123456789abcdefghijklmnopqrstuvwxyz";

pub fn answer_form(
    fields: Vec<Field>,
    exhibit: Arc<Exhibit>,
    answers: RwSignal<Answers>,
    is_locked: Signal<bool>,
) -> AnyView {
    let fields: Vec<Field> = fields.into_iter().filter(|field| field.applies_to(&exhibit)).collect();
    // Fields that need an answer get their keys first, since a list of classes can use them all up.
    let mut in_turn: Vec<&Field> = fields.iter().collect();
    in_turn.sort_by_key(|field| (field.optional, field.optional && field.kind == FieldKind::Single));
    let options =
        in_turn.into_iter().flat_map(|field| (0..field.options.len()).map(|option| (field.id.clone(), option)));
    let keys: Vec<_> = options.zip(KEYS.chars()).collect();
    let one = |field: &Field| {
        let own = StoredValue::new((field.clone(), exhibit.clone()));
        let id = field.id.clone();
        let put = move |mark: Option<Mark>| {
            let id = own.read_value().0.id.clone();
            match mark {
                _ if is_locked.get_untracked() => {}
                Some(mark) => drop(answers.write().insert(id, mark)),
                None => drop(answers.write().remove(&id)),
            }
        };
        let picks = Memo::new(move |_| own.with_value(|(field, exhibit)| field.picked(&answers.read(), exhibit)));
        let pick = Callback::new(move |picks| put(own.with_value(|(field, exhibit)| field.mark(&picks, exhibit))));
        let title = format!("{}{}", field.prompt, if field.optional { " (optional)" } else { "" });
        match field.kind {
            FieldKind::Single | FieldKind::Multiple => {
                let keys = keys.iter().filter(|((own, _), _)| *own == id).map(|(_, key)| *key).collect();
                choices(field, title, keys, Bound::new(move || picks.get(), move |picks| pick.run(picks)), is_locked)
            }
            FieldKind::Cells | FieldKind::Spans => {
                let is_open = !field.optional || !picks.read_untracked().is_empty();
                view! {
                    <details class="marking" open=is_open>
                        <summary>{title}</summary>
                        {picker::view(field, &exhibit, picks, pick)}
                    </details>
                }
                .into_any()
            }
            FieldKind::Comment => {
                let write = move |event| {
                    put(Some(event_target_value(&event)).filter(|text| !text.trim().is_empty()).map(Mark::Text))
                };
                view! {
                    <label class="field">
                        <span>{title}</span>
                        <textarea
                            rows="2"
                            maxlength="5000"
                            readonly=move || is_locked.get()
                            prop:value=field.cell(&answers.read_untracked())
                            on:input=write
                        />
                    </label>
                }
                .into_any()
            }
        }
    };
    view! { <div class="stack answers">{fields.iter().map(one).collect_view()}</div> }.into_any()
}

fn choices(
    field: &Field,
    title: String,
    keys: Vec<char>,
    picks: Bound<BTreeSet<usize>>,
    is_locked: Signal<bool>,
) -> AnyView {
    let is_single = field.kind == FieldKind::Single;
    let is_optional = field.optional;
    let toggle = move |option: usize| {
        let mut picked = untrack(|| picks.get());
        let was_picked = picked.remove(&option) && (is_optional || !is_single);
        picked.retain(|_| !is_single);
        picks.set(picked.into_iter().chain((!was_picked).then_some(option)).collect());
    };
    let own_keys = keys.clone();
    let listener = window_event_listener(leptos::ev::keydown, move |event| {
        let is_typing = super::target_tag(&event) == "TEXTAREA";
        if !(is_typing || event.ctrl_key() || event.meta_key() || event.alt_key()) {
            own_keys.iter().position(|key| event.key() == key.to_string()).into_iter().for_each(toggle);
        }
    });
    on_cleanup(move || listener.remove());
    let option = |(at, option): (usize, &graphmoot_core::study::Choice)| {
        view! {
            <label class="option">
                <input
                    type=if is_single { "radio" } else { "checkbox" }
                    name=field.id.clone()
                    disabled=move || is_locked.get()
                    prop:checked=move || picks.get().contains(&at)
                    on:click=move |_| toggle(at)
                />
                <span>{option.text.clone()}</span>
                {keys.get(at).map(|key| view! { <kbd aria-hidden="true">{key.to_string()}</kbd> })}
            </label>
        }
    };
    view! {
        <fieldset>
            <legend>{title}</legend>
            <div class="options" class:many={field.options.len() > 20}>
                {field.options.iter().enumerate().map(option).collect_view()}
            </div>
        </fieldset>
    }
    .into_any()
}
