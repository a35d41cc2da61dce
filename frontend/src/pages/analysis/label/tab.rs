//! Lays the tab out, and shows the node that is to be labelled.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{FinalLabel, LabelSource};
use graphmoot_core::wording::{clipped, counted};
use leptos::prelude::*;

use super::keys::{KEYS_HELP, listen_to_picker_keys, listen_to_queue_keys, release_focus_after_clicks};
use super::neighbours::neighbours_view;
use super::progress::{PROGRESS_CARD_ID, PROGRESS_ID, progress_card};
use super::queue::{LabelQueue, Step};
use super::type_ahead;
use super::updater::Updater;
use crate::browser::{element_by_id, scroll_into_view};
use crate::components::{button, button_if, empty_state, loading, primary_button};
use crate::pages::analysis::class_picker::ClassPicker;
use crate::pages::analysis::explorer::Explorer;

const QUEUE_ID: &str = "label-queue";
const NODE_ID: &str = "label-node";
const MAX_TEXT_CHARS: usize = 20_000;

pub fn label_tab(explorer: Explorer) -> AnyView {
    let Some(corrector) = explorer.corrector else {
        let reason = explorer.spec.read_value().why_not_correctable().unwrap_or("this is a replay");
        return empty_state(format!("No labels can be given here, since {reason}."));
    };
    explorer.once_trained(move || queue_view(LabelQueue::start(explorer, corrector)))
}

/// Scrolls as little as it takes to show the card, and puts the focus on its heading.
fn show_soon(card_id: &'static str, heading_id: &'static str) {
    request_animation_frame(move || {
        if let Some((card, heading)) = element_by_id(card_id).zip(element_by_id(heading_id)) {
            scroll_into_view(&card);
            let _ = heading.focus();
        }
    });
}

/// Scrolls to show both cards. Where they do not fit, the progress is at the top, with the node below it.
fn show_both_cards_soon() {
    request_animation_frame(|| {
        for card in [QUEUE_ID, PROGRESS_CARD_ID].into_iter().filter_map(element_by_id) {
            scroll_into_view(&card);
        }
    });
}

fn queue_view(queue: LabelQueue) -> AnyView {
    let updater = Updater::new(queue);
    listen_to_queue_keys(queue, updater);
    release_focus_after_clicks();
    // The focus leaves whatever was pressed, so that Enter confirms.
    show_soon(PROGRESS_ID, PROGRESS_ID);
    Effect::new(move |has_shown_node: Option<bool>| {
        let has_shown_node = has_shown_node == Some(true);
        let shows_node = queue.current.get().is_some();
        if has_shown_node && shows_node {
            show_soon(QUEUE_ID, NODE_ID);
        } else if shows_node {
            show_both_cards_soon();
        }
        has_shown_node || shows_node
    });
    let content = move || match queue.current.get() {
        Some(case) => untrack(|| node_view(queue, updater, case)),
        None if queue.is_exhausted.get() => end_view(queue),
        None => loading("Choosing the nodes to label…"),
    };
    view! {
        {progress_card(queue, updater)}
        {queue.error.view()}
        <section class="card" id=QUEUE_ID>
            <div class="row spread small">
                <p role="status" id="last-step">
                    {move || last_step_text(queue)}
                </p>
                <p class="muted keys">{KEYS_HELP}</p>
            </div>
            {content}
        </section>
    }
    .into_any()
}

fn node_view(queue: LabelQueue, updater: Updater, case: CaseId) -> AnyView {
    let explorer = queue.explorer;
    let picker = ClassPicker::new(explorer, case, Callback::new(move |labels| queue.label(case, labels)));
    listen_to_picker_keys(picker);
    let typed = type_ahead::finish();
    if !typed.is_empty() {
        picker.open_with_search(typed);
    }
    Effect::new(move || updater.is_user_choosing.set_value(picker.is_in_use()));
    on_cleanup(move || updater.is_user_choosing.set_value(false));
    let data = explorer.data.get_value();
    let node = &data.dataset.nodes[case.index()];
    let text = if node.text.is_empty() { "This node has no text." } else { &node.text };
    view! {
        <div class="label-node">
            <div class="stack">
                <h2 id=NODE_ID tabindex="-1">
                    {node.id.clone()}
                </h2>
                <p class="node-text" tabindex="0">
                    {clipped(text, MAX_TEXT_CHARS)}
                </p>
            </div>
            <div class="stack label-choice">
                <p id="suggestion">{suggestion(&explorer.final_label(case))}</p>
                <div class="row">
                    {primary_button("Confirm", move || picker.confirm())} {button("Skip", move || queue.skip())}
                    {undo_button(queue)}
                </div>
                {picker.view(true)}
            </div>
            <div class="stack label-neighbours">{neighbours_view(explorer, case)}</div>
        </div>
    }
    .into_any()
}

fn suggestion(label: &FinalLabel) -> AnyView {
    let start = match label.source {
        LabelSource::Given | LabelSource::Corrected => "Your label is ",
        LabelSource::ModelLabelled => "It is model-labelled as ",
        LabelSource::Predicted => "The GNNs suggest ",
    };
    (start, view! { <strong>{label.labels.join(", ")}</strong> }, ".").into_any()
}

fn undo_button(queue: LabelQueue) -> AnyView {
    button_if("Undo", move || queue.last_step().is_some(), move || queue.undo())
}

fn last_step_text(queue: LabelQueue) -> Option<String> {
    let step = queue.last_step()?;
    let id = queue.explorer.title(step.case());
    let name = clipped(&id, 60);
    if matches!(step, Step::Skipped(_)) {
        return Some(format!("Skipped {name}."));
    }
    let labels = Vec::from_iter(queue.corrector.corrections.read().get(&id)?.iter().cloned());
    Some(format!("Labelled {name} as {}.", labels.join(", ")))
}

fn end_view(queue: LabelQueue) -> AnyView {
    // There is no node to search a class for.
    type_ahead::finish();
    let skipped = queue.skipped_count();
    let text = match skipped {
        0 => "No node is waiting for a label. To correct any node, pick it in the Graph tab.".to_owned(),
        _ => format!("You have come to the end of the queue, and skipped {}.", counted(skipped, "node")),
    };
    view! {
        {empty_state(text)}
        <div class="row">
            {undo_button(queue)}
            {(skipped > 0).then(|| button("Offer the skipped nodes again", move || queue.offer_skipped_again()))}
        </div>
    }
    .into_any()
}
