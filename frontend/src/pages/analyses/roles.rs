//! The experts' names and roles, which the user may rewrite.

use graphmoot_core::gmagent::Expert;
use leptos::prelude::*;

use super::form::AnalysisForm;
use crate::components::{Binding, GrowingText, button_if};

pub fn role_fields(form: AnalysisForm) -> impl IntoView {
    let indices = move || 0..form.experts().len();
    let reset = move || form.edited_experts.set(Vec::new());
    view! {
        <For each=indices key=|index| *index children=move |index| expert_fields(form, index) />
        <div class="row">{button_if("Back to the built-in roles", move || form.has_edited_experts(), reset)}</div>
    }
}

fn expert_fields(form: AnalysisForm, index: usize) -> impl IntoView {
    let name = bind_part(form, index, |expert| &mut expert.name);
    let role = bind_part(form, index, |expert| &mut expert.role);
    view! {
        <div class="row fields expert-fields">
            <GrowingText label=format!("Expert {}", index + 1) value=name />
            <GrowingText label=format!("Role {}", index + 1) value=role />
        </div>
    }
}

fn bind_part(form: AnalysisForm, index: usize, part: fn(&mut Expert) -> &mut String) -> Binding<String> {
    let get = move || form.experts().get_mut(index).map(|expert| part(expert).clone()).unwrap_or_default();
    let set = move |text| {
        let mut experts = form.experts();
        if let Some(expert) = experts.get_mut(index) {
            *part(expert) = text;
        }
        form.edited_experts.set(experts);
    };
    Binding::new(get, set)
}
