//! How far the labelling has come: the corrections, the Update button, the accuracy, and what the last Update changed.

use graphmoot_core::api::{BeforeUpdate, LabellingProgress};
use graphmoot_core::dataset::{CaseId, Corrections, Split};
use graphmoot_core::gmagent::{Accuracy, LabelChange};
use graphmoot_core::stats::Estimate;
use graphmoot_core::wording::{clipped, counted, thousands};
use leptos::prelude::*;

use super::queue::LabelQueue;
use super::updater::Updater;
use crate::browser::AsyncMemo;
use crate::components::{folded, hint, shown_or_error};
use crate::io::{FOR_SPREADSHEETS, server};

pub const PROGRESS_CARD_ID: &str = "labelling";
pub const PROGRESS_ID: &str = "labelling-title";
const MAX_LISTED_CHANGES: usize = 30;
const MAX_LISTED_NODES: usize = 50;

pub fn progress_card(queue: LabelQueue, updater: Updater) -> AnyView {
    let explorer = queue.explorer;
    let progress = AsyncMemo::new(move || {
        // Debates change the predictions, so it is asked again when they end.
        let _ = explorer.is_active.get();
        async move { Some(server::get::<LabellingProgress>(&explorer.api_path("labelling")).await) }
    });
    Effect::new(move || {
        if let Some(Ok(LabellingProgress { later_update: Some(id), .. })) = progress.latest() {
            updater.follow(id);
        }
    });
    let count = Memo::new(move |_| queue.corrector.corrections.read().len());
    let status = move || match (updater.activity.get(), updater.pending.get()) {
        (Some(activity), _) => activity,
        (None, 0) if count.get() == 0 => "Label some nodes, and then press Update.".to_owned(),
        (None, 0) => "The GNNs have learnt from every correction.".to_owned(),
        (None, pending) => format!("The GNNs have yet to learn from {}.", counted(pending, "change")),
    };
    let file = explorer.api_path(&format!("{}?{FOR_SPREADSHEETS}", Corrections::FILE_NAME));
    view! {
        <section class="card" id=PROGRESS_CARD_ID>
            <div class="row">
                <h2 id=PROGRESS_ID tabindex="-1">
                    {move || counted(count.get(), "correction")}
                </h2>
                <button
                    class="primary"
                    aria-disabled=move || (!updater.can_start()).then_some("true")
                    on:click=move |_| updater.start()
                >
                    "Update"
                </button>
                <span class="muted grows" role="status">
                    {status}
                </span>
                <a class="small" href=file download=Corrections::FILE_NAME hidden=move || count.get() == 0>
                    "Download the corrections"
                </a>
            </div>
            {updater.error.view()}
            {move || progress.latest().map(|reply| shown_or_error(reply, |progress| progress_view(queue, progress)))}
        </section>
    }
    .into_any()
}

fn progress_view(queue: LabelQueue, progress: LabellingProgress) -> AnyView {
    let LabellingProgress { accuracy, before, .. } = progress;
    let accuracy_before = before.as_ref().map(|before| before.accuracy);
    let is_tested = accuracy.tested.trials > 0;
    let tested_title = format!("Right on {}", counted(accuracy.tested.trials as usize, "test node"));
    let tested = is_tested.then(|| {
        tile("tested", tested_title, accuracy.tested.wilson(), accuracy_before.map(|before| before.tested.wilson()))
    });
    let estimated_before = accuracy_before.map(|before| before.estimated);
    view! {
        <div class="row">
            <dl class="tiles">
                {tile("estimated", "Estimated accuracy".to_owned(), accuracy.estimated, estimated_before)} {tested}
            </dl>
            {explanation(queue, accuracy)}
        </div>
        {before.map(|before| changes_view(queue, before))}
    }
    .into_any()
}

/// `before` is `None` unless this is an Update.
fn tile(id: &'static str, title: String, now: Option<Estimate>, before: Option<Option<Estimate>>) -> AnyView {
    let in_words = |estimate: Option<Estimate>| estimate.map_or("unknown".to_owned(), Estimate::in_percent);
    let before = before.map(|before| format!(" before: {}", in_words(before)));
    view! {
        <div id=id>
            <dt>{title}</dt>
            <dd>{in_words(now)} <span class="muted small before">{before}</span></dd>
        </div>
    }
    .into_any()
}

fn explanation(queue: LabelQueue, accuracy: Accuracy) -> AnyView {
    if accuracy.estimated.is_none() {
        return (move || hint(why_no_estimate(queue, accuracy))).into_any();
    }
    let labels = counted(accuracy.known_labels, "known label");
    let text = format!(
        "The estimate is the mean confidence of the predicted labels, calibrated on {labels} that the GNNs predicted \
         without seeing them. The brackets hold a 95% interval. The queue picks hard nodes, so after many of them the \
         estimate tends to be a few points too low."
    );
    folded("How it is estimated", hint(text))
}

fn why_no_estimate(queue: LabelQueue, accuracy: Accuracy) -> String {
    let needed = Accuracy::MIN_KNOWN_LABELS;
    if !queue.explorer.spec.read_value().settings.routes_by_risk {
        return "There is no estimate, because this analysis does not calibrate its confidence.".to_owned();
    }
    if accuracy.known_labels >= needed {
        return "There is no estimate, because every node has a label of yours.".to_owned();
    }
    let known = known_labels_now(queue, accuracy);
    let next_step = if known >= needed && queue.explorer.unlearnt_changes() > 0 {
        "Press Update for an estimate.".to_owned()
    } else {
        format!("An estimate takes {needed} known labels, and this analysis has {known}.")
    };
    format!("{next_step} The confidences are not calibrated yet.")
}

/// With the corrections that the GNNs have yet to learn from, and those that were too few to cross-validate.
fn known_labels_now(queue: LabelQueue, accuracy: Accuracy) -> usize {
    let state = queue.explorer.state.read_untracked();
    let question = &state.question;
    // Where validation nodes calibrate, corrections only train.
    if question.splits.contains(&Split::Validation) {
        return accuracy.known_labels;
    }
    let corrections = queue.corrector.corrections.read();
    let given = question.cases().filter(|&case| question.split_before_corrections(case) == Split::Train);
    let uncorrected = given.filter(|&case| corrections.get(&queue.explorer.title(case)).is_none());
    uncorrected.count() + corrections.len()
}

fn changes_view(queue: LabelQueue, BeforeUpdate { changes, .. }: BeforeUpdate) -> AnyView {
    let title = |change: &LabelChange| {
        format!("{} from {} to {}", thousands(change.cases.len() as u64), change.from.join(", "), change.to.join(", "))
    };
    let Some(commonest) = changes.first() else {
        return view! { <p id="label-changes">"The Update changed no other node's prediction."</p> }.into_any();
    };
    let total: usize = changes.iter().map(|change| change.cases.len()).sum();
    let summary =
        format!("The Update changed {}. The commonest change: {}.", counted(total, "prediction"), title(commonest));
    let group = |change: &LabelChange| folded(title(change), nodes_view(queue, &change.cases));
    let rest: usize = changes.iter().skip(MAX_LISTED_CHANGES).map(|change| change.cases.len()).sum();
    view! {
        <details id="label-changes">
            <summary>{summary}</summary>
            <div class="change-groups">{changes.iter().take(MAX_LISTED_CHANGES).map(group).collect_view()}</div>
            {(rest > 0).then(|| hint(format!("Rarer changes account for {} more.", thousands(rest as u64))))}
        </details>
    }
    .into_any()
}

fn nodes_view(queue: LabelQueue, cases: &[CaseId]) -> AnyView {
    let link = |&case: &CaseId| {
        view! {
            <button class="link small" on:click=move |_| queue.open(case)>
                {clipped(&queue.explorer.title(case), 40)}
            </button>
        }
    };
    let rest = cases.len().saturating_sub(MAX_LISTED_NODES);
    view! {
        <div class="row">
            {cases.iter().take(MAX_LISTED_NODES).map(link).collect_view()}
            {(rest > 0).then(|| hint(format!("and {} more", thousands(rest as u64))))}
        </div>
    }
    .into_any()
}
