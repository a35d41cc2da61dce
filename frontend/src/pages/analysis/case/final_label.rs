//! A node's final label, and the form that corrects it.

use std::collections::BTreeSet;

use graphmoot_core::dataset::{CaseId, Split, Target};
use graphmoot_core::gmagent::LabelSource;
use leptos::prelude::*;

use crate::components::{Tone, badge, button};
use crate::pages::analysis::class_picker::ClassPicker;
use crate::pages::analysis::corrections::Corrector;
use crate::pages::analysis::explorer::Explorer;
use crate::pages::analysis::view_state::Tab;

/// `None` for a pair of nodes.
pub fn final_label_view(explorer: Explorer, case: CaseId) -> Option<AnyView> {
    if explorer.state.read_untracked().question.target == Target::Link {
        return None;
    }
    let label = Memo::new(move |_| {
        explorer.track_predictions();
        explorer.final_label(case)
    });
    let is_context = explorer.state.read_untracked().split(case) == Split::Context;
    let summary = move || {
        let label = label.get();
        let tone = if label.source.is_users() { Tone::Good } else { Tone::Plain };
        (label.source.is_users() || !is_context).then(|| {
            view! {
                <span class="breaks">"Final label: " <strong>{label.labels.join(", ")}</strong></span>
                {badge(label.source.words(), tone)}
            }
        })
    };
    let is_corrected = Signal::derive(move || label.read().source == LabelSource::Corrected);
    let (buttons, form) = explorer.corrector.map(|corrector| controls(explorer, corrector, case, is_corrected)).unzip();
    Some(
        (
            view! {
                <div class="row" id="final-label">
                    {summary}
                    {buttons}
                </div>
            },
            form,
        )
            .into_any(),
    )
}

/// The buttons, and the form that the first of them opens.
fn controls(explorer: Explorer, corrector: Corrector, case: CaseId, is_corrected: Signal<bool>) -> (AnyView, AnyView) {
    let is_open = RwSignal::new(false);
    let set = move |labels| {
        corrector.set(explorer.title(case), labels);
        is_open.set(false);
    };
    let buttons = view! {
        <button
            type="button"
            aria-expanded=move || is_open.get().to_string()
            on:click=move |_| is_open.set(!is_open.get())
        >
            "Correct the label"
        </button>
        <Show when=move || {
            is_corrected.get()
        }>
            {button("Withdraw the correction", move || set(BTreeSet::new()))}
            {button("Go to Update", move || explorer.view_state.write().tab = Tab::Label)}
        </Show>
    };
    let picker = move || {
        let picker = ClassPicker::new(explorer, case, Callback::new(set));
        picker.open_with_search(String::new());
        picker.view(false)
    };
    let form = move || is_open.get().then(|| view! { <div class="stack label-choice">{untrack(picker)}</div> });
    (buttons.into_any(), form.into_any())
}
