//! The items behind a number, each with its prompt, its response and what was read from it.

use graphmoot_core::api::ItemPage;
use graphmoot_core::modqa::report::{Filter, Selection};
use graphmoot_core::modqa::run::GradedItem;
use graphmoot_core::modqa::{Outcome, Restatement};
use leptos::prelude::*;
use strum::VariantArray;

use super::filter::all_or_one_of;
use crate::components::{Binding, Select, Tone, VerdictView, badge, loaded, muted};
use crate::io::server;

const PAGE_SIZE: usize = 5;

#[component]
pub fn ItemsDialog(selection: Selection, on_close: Callback<()>) -> impl IntoView {
    let dialog = NodeRef::<leptos::html::Dialog>::new();
    Effect::new(move || {
        if let Some(dialog) = dialog.get() {
            let _ = dialog.show_modal();
        }
    });
    let conditions = selection.filter.pairs().into_iter().filter(|(name, _)| name != "outcome");
    let conditions = conditions.map(|(name, value)| badge(format!("{name}: {value}"), Tone::Plain)).collect_view();
    let outcome = RwSignal::new(selection.filter.outcome);
    let offset = RwSignal::new(0);
    let choose_outcome = move |chosen| {
        outcome.set(chosen);
        offset.set(0);
    };
    let outcome_binding = Binding::new(move || outcome.get(), choose_outcome);
    let page = LocalResource::new(move || {
        let mut pairs = Filter { outcome: outcome.get(), ..selection.filter.clone() }.pairs();
        pairs.push(("offset".to_owned(), offset.get().to_string()));
        pairs.push(("limit".to_owned(), PAGE_SIZE.to_string()));
        let path = format!("api/benchmarks/{}/items?{}", selection.run, server::query(&pairs));
        async move { server::get::<ItemPage>(&path).await }
    });
    view! {
        <dialog node_ref=dialog aria-label="Items" on:close=move |_: web_sys::Event| on_close.run(())>
            <div class="stack">
                <div class="row spread">
                    <div class="row">
                        <h2>"Items"</h2>
                        {conditions}
                    </div>
                    <button on:click=move |_| on_close.run(())>"Close"</button>
                </div>
                <div class="row">
                    <Select label="Outcome" value=outcome_binding options=all_or_one_of(Outcome::VARIANTS) />
                </div>
                {move || loaded(page.get(), |page| page_view(page, offset))}
            </div>
        </dialog>
    }
}

fn page_view(page: ItemPage, offset: RwSignal<usize>) -> impl IntoView {
    let start = offset.get_untracked();
    let end = start + page.items.len();
    let position = match page.total {
        0 => "There are no such items.".to_owned(),
        total => format!("Items {} to {end} of {total}", start + 1),
    };
    let is_first_page = start == 0;
    let is_last_page = end >= page.total;
    view! {
        <div class="row">
            <button disabled=is_first_page on:click=move |_| offset.set(start.saturating_sub(PAGE_SIZE))>
                "Previous"
            </button>
            <button disabled=is_last_page on:click=move |_| offset.set(end)>
                "Next"
            </button>
            <span class="muted" id="position">
                {position}
            </span>
        </div>
        {page.items.into_iter().map(item_card).collect_view()}
    }
}

fn item_card(GradedItem { answered, verdict }: GradedItem) -> impl IntoView {
    let item = answered.item;
    let problem = item.problem;
    let prompt = if item.prompt.is_empty() { "The imported line had no prompt.".to_owned() } else { item.prompt };
    let mut sentences = problem.solve().map(|trace| problem.operation_sentences(&trace.start)).unwrap_or_default();
    sentences.push(problem.question_text());
    let restatement = answered.restated.map(|Restatement { model, text }| {
        view! {
            <details open=true>
                <summary>{format!("The answer as {model} restated it")}</summary>
                <pre>{text}</pre>
            </details>
        }
    });
    view! {
        <article class="card">
            <div class="row">
                <h3>{item.id}</h3>
                {answered.cached.then(|| badge("from the cache", Tone::Plain))}
            </div>
            {muted(sentences.join(" "))}
            <details>
                <summary>"The prompt"</summary>
                <pre>{prompt}</pre>
            </details>
            <VerdictView problem response=answered.response verdict />
            {restatement}
        </article>
    }
}
