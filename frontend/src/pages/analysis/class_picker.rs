//! Lets the user choose a node's label among the classes, the likeliest first.

use std::collections::BTreeSet;

use graphmoot_core::dataset::{CaseId, Target, plain_label};
use graphmoot_core::wording::percent;
use leptos::prelude::*;
use web_sys::KeyboardEvent;

use super::explorer::Explorer;
use crate::browser::{element_by_id, has_modifier};
use crate::components::{button, button_if, hint};

/// One for each digit.
const LISTED_AT_FIRST: usize = 10;
const SEARCH_ID: &str = "class-search";

#[derive(Clone, PartialEq)]
struct Class {
    name: String,
    description: Option<String>,
    /// `None` for a class that the agents were not trained on.
    probability: Option<f64>,
}

#[derive(Clone, Copy)]
pub struct ClassPicker {
    takes_several: bool,
    present: StoredValue<BTreeSet<String>>,
    /// At first the node's present label.
    chosen: RwSignal<BTreeSet<String>>,
    search: RwSignal<String>,
    /// The position of the match that Enter picks.
    highlighted: RwSignal<usize>,
    lists_all: RwSignal<bool>,
    class_count: usize,
    listed: Memo<Vec<Class>>,
    on_label: Callback<BTreeSet<String>>,
}

/// The `present` labels come first, and then the likeliest.
fn ranked_classes(explorer: Explorer, case: CaseId, present: &BTreeSet<String>) -> Vec<Class> {
    let state = explorer.state.read_untracked();
    let dataset = &explorer.data.read_value().dataset;
    let probabilities = state.deciding_gnns(case).vote_probabilities(case);
    let class = |name: &String| {
        let position = state.question.classes.iter().position(|class| class == name);
        let probability = position.and_then(|position| probabilities.get(position).copied());
        Class { name: name.clone(), description: dataset.class_descriptions.get(name).cloned(), probability }
    };
    let mut classes: Vec<Class> = dataset.known_classes().into_iter().map(class).collect();
    let rank = |class: &Class| f64::from(present.contains(&class.name)) + class.probability.unwrap_or(-0.5);
    classes.sort_by(|a, b| rank(b).total_cmp(&rank(a)));
    classes
}

/// The class that is called so comes first, then those that start so, and then those that have the text anywhere.
fn matching(classes: &[Class], search: &str) -> Vec<Class> {
    let search = plain_label(search);
    let rank = |class: &Class| {
        let name = plain_label(&class.name);
        let in_description = class.description.as_deref().is_some_and(|text| plain_label(text).contains(&search));
        [name == search, name.starts_with(&search), name.contains(&search), in_description].iter().position(|&is| is)
    };
    let mut matches: Vec<(usize, &Class)> = classes.iter().filter_map(|class| Some((rank(class)?, class))).collect();
    matches.sort_by_key(|&(rank, _)| rank);
    matches.into_iter().map(|(_, class)| class.clone()).collect()
}

impl ClassPicker {
    pub fn new(explorer: Explorer, case: CaseId, on_label: Callback<BTreeSet<String>>) -> Self {
        let present = BTreeSet::from_iter(untrack(|| explorer.final_label(case)).labels);
        let classes = ranked_classes(explorer, case, &present);
        let class_count = classes.len();
        let chosen = RwSignal::new(present.clone());
        let search = RwSignal::new(String::new());
        let lists_all = RwSignal::new(false);
        let listed = Memo::new(move |_| {
            if !search.read().trim().is_empty() {
                return matching(&classes, &search.read());
            }
            let is_listed = |(position, class): &(usize, &Class)| {
                *position < LISTED_AT_FIRST || lists_all.get() || chosen.read().contains(&class.name)
            };
            classes.iter().enumerate().filter(is_listed).map(|(_, class)| class.clone()).collect()
        });
        let takes_several = explorer.state.read_untracked().question.target == Target::SeveralLabels;
        Self {
            takes_several,
            present: StoredValue::new(present),
            chosen,
            search,
            highlighted: RwSignal::new(0),
            lists_all,
            class_count,
            listed,
            on_label,
        }
    }

    /// Labels the node with the class that is listed at this position. With several labels, ticks or unticks it.
    pub fn pick(self, position: usize) {
        let Some(Class { name, .. }) = self.listed.read_untracked().get(position).cloned() else { return };
        self.end_search();
        if !self.takes_several {
            self.chosen.set([name].into());
            return self.confirm();
        }
        self.chosen.update(|chosen| {
            if !chosen.remove(&name) {
                chosen.insert(name);
            }
        });
    }

    pub fn confirm(self) {
        let labels = self.chosen.get_untracked();
        if !labels.is_empty() {
            self.on_label.run(labels);
        }
    }

    pub fn start_search(self) {
        if let Some(field) = element_by_id(SEARCH_ID) {
            let _ = field.focus();
        }
    }

    /// For a picker that is not in the page yet.
    pub fn open_with_search(self, text: String) {
        self.search.set(text);
        request_animation_frame(move || self.start_search());
    }

    /// What Enter does outside the search field. A search that has lost the focus still counts.
    pub fn pick_match_or_confirm(self) {
        if self.is_searching() {
            self.pick(self.highlighted.get());
        } else {
            self.confirm();
        }
    }

    /// Whether there is a search, or a tick that is not saved.
    pub fn is_in_use(self) -> bool {
        let has_new_ticks = self.takes_several && *self.chosen.read() != *self.present.read_value();
        self.is_searching() || has_new_ticks
    }

    fn end_search(self) {
        self.search.set(String::new());
        self.highlighted.set(0);
        if let Some(field) = element_by_id(SEARCH_ID) {
            let _ = field.blur();
        }
    }

    fn is_searching(self) -> bool {
        !self.search.read().trim().is_empty()
    }

    fn on_search_key(self, event: &KeyboardEvent) {
        if has_modifier(event) || event.is_composing() {
            return;
        }
        let highlighted = self.highlighted.get();
        let last = self.listed.read().len().saturating_sub(1);
        match event.key().as_str() {
            "Enter" if self.is_searching() => self.pick(highlighted),
            "Enter" | "Escape" => self.end_search(),
            "ArrowDown" => self.highlighted.set(last.min(highlighted + 1)),
            "ArrowUp" => self.highlighted.set(highlighted.saturating_sub(1)),
            _ => return,
        }
        event.prevent_default();
    }

    /// A ticked class keeps the focus, where Enter would untick it again.
    fn on_class_key(self, event: &KeyboardEvent) {
        if self.takes_several && event.key() == "Enter" && !has_modifier(event) {
            event.prevent_default();
            self.confirm();
        }
    }

    /// `shows_keys` puts each class's digit beside it.
    pub fn view(self, shows_keys: bool) -> AnyView {
        let type_in = move |event| {
            self.search.set(event_target_value(&event));
            self.highlighted.set(0);
        };
        let buttons = move || {
            let shows_keys = shows_keys && !self.is_searching();
            let button = |(position, class)| self.class_button(position, class, shows_keys);
            self.listed.get().into_iter().enumerate().map(button).collect_view()
        };
        let has_more = move || !self.is_searching() && self.listed.read().len() < self.class_count;
        let save_button =
            || button_if("Save these labels", move || !self.chosen.read().is_empty(), move || self.confirm());
        view! {
            <label class="field">
                <span>"Find a class"</span>
                <input
                    id=SEARCH_ID
                    class="full"
                    autocomplete="off"
                    autocapitalize="off"
                    prop:value=move || self.search.get()
                    on:input=type_in
                    on:keydown=move |event| self.on_search_key(&event)
                />
            </label>
            <div class="class-choices" role="group" aria-label="Classes">
                {buttons}
            </div>
            {move || self.listed.read().is_empty().then(|| hint("No class is called that."))}
            <Show when=has_more>{button("List all classes", move || self.lists_all.set(true))}</Show>
            {self.takes_several.then(save_button)}
        }
        .into_any()
    }

    fn class_button(self, position: usize, class: Class, shows_key: bool) -> AnyView {
        let Class { name, description, probability } = class;
        let digit = (shows_key && position < LISTED_AT_FIRST).then(|| ((position + 1) % 10).to_string());
        let own_name = name.clone();
        view! {
            <button
                type="button"
                class:highlighted=move || self.is_searching() && self.highlighted.get() == position
                aria-pressed=move || self.chosen.read().contains(&own_name).to_string()
                on:click=move |_| self.pick(position)
                on:keydown=move |event| self.on_class_key(&event)
            >
                {digit.map(|digit| view! { <kbd aria-hidden="true">{digit}</kbd> })}
                <strong>{name}</strong>
                <span class="muted small meaning" title=description.clone()>
                    {description.clone()}
                </span>
                <span class="muted small">{probability.map(percent)}</span>
            </button>
        }
        .into_any()
    }
}
