//! The experts' names and roles, which the user may rewrite.

use graphmoot_core::gmagent::Expert;
use leptos::prelude::*;

use super::form::AnalysisForm;
use crate::components::button_if;

pub fn role_fields(form: AnalysisForm) -> impl IntoView {
    let indices = move || 0..form.experts().len();
    let reset = move || form.edited_experts.set(Vec::new());
    view! {
        <For each=indices key=|index| *index children=move |index| expert_fields(form, index) />
        <div class="row">{button_if("Back to the built-in roles", move || form.has_edited_experts(), reset)}</div>
    }
}

fn expert_fields(form: AnalysisForm, index: usize) -> impl IntoView {
    let expert = move || form.experts().into_iter().nth(index);
    let edit = move |event, part: fn(&mut Expert) -> &mut String| {
        let mut experts = form.experts();
        if let Some(expert) = experts.get_mut(index) {
            *part(expert) = event_target_value(&event);
        }
        form.edited_experts.set(experts);
    };
    let edit_name = move |event| edit(event, |expert| &mut expert.name);
    let edit_role = move |event| edit(event, |expert| &mut expert.role);
    view! {
        <div class="row fields">
            <label class="field">
                <span>{format!("Expert {}", index + 1)}</span>
                <input class="name" prop:value=move || expert().map(|expert| expert.name) on:change=edit_name />
            </label>
            <label class="field grows">
                <span>{format!("Role {}", index + 1)}</span>
                <input class="full" prop:value=move || expert().map(|expert| expert.role) on:change=edit_role />
            </label>
        </div>
    }
}
