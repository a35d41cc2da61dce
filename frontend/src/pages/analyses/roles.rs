//! The experts' names and roles, which the user may rewrite.

use graphmoot_core::gmagent::Expert;
use leptos::prelude::*;

use crate::components::button_if;

/// `edited` stays empty, which stands for the built-in roles, until one is changed.
#[component]
pub(super) fn RoleFields(edited: RwSignal<Vec<Expert>>, built_in: Signal<Vec<Expert>>) -> impl IntoView {
    let fields = move |index: usize| {
        let expert = move || roles(edited, built_in).into_iter().nth(index);
        let change = move |event, part: fn(&mut Expert) -> &mut String| {
            let mut experts = roles(edited, built_in);
            experts.get_mut(index).into_iter().for_each(|expert| *part(expert) = event_target_value(&event));
            edited.set(experts);
        };
        view! {
            <div class="row fields">
                <label class="field">
                    <span>{format!("Expert {}", index + 1)}</span>
                    <input
                        class="name"
                        prop:value=move || expert().map(|expert| expert.name)
                        on:change=move |event| change(event, |expert| &mut expert.name)
                    />
                </label>
                <label class="field grows">
                    <span>{format!("Role {}", index + 1)}</span>
                    <input
                        class="full"
                        prop:value=move || expert().map(|expert| expert.role)
                        on:change=move |event| change(event, |expert| &mut expert.role)
                    />
                </label>
            </div>
        }
    };
    view! {
        <For each=move || 0..built_in.read().len() key=|index| *index children=fields />
        <div class="row">
            {button_if("Back to the built-in roles", move || !edited.read().is_empty(), move || edited.set(Vec::new()))}
        </div>
    }
}

pub(super) fn roles(edited: RwSignal<Vec<Expert>>, built_in: Signal<Vec<Expert>>) -> Vec<Expert> {
    let edited = edited.read();
    built_in.get().into_iter().enumerate().map(|(index, usual)| edited.get(index).cloned().unwrap_or(usual)).collect()
}
