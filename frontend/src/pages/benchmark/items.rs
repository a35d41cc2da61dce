//! The items behind a number, each with its prompt, its response and what was read from it.

use graphmoot_core::api::ItemPage;
use graphmoot_core::modqa::report::Filter;
use graphmoot_core::modqa::run::GradedItem;
use graphmoot_core::modqa::{Outcome, Restatement};
use graphmoot_core::wording::spaced;
use leptos::prelude::*;
use strum::VariantArray;

use super::filter::all_or_one_of;
use super::view_state::{OpenItems, ViewState};
use crate::browser::AsyncMemo;
use crate::components::{Binding, Select, Tone, VerdictView, badge, button_if, loaded, muted};
use crate::io::{ServerResult, server};

const PAGE_SIZE: usize = 5;

/// It shows the view state's open items, and is removed when there are none.
#[component]
pub fn ItemsDialog(view_state: RwSignal<ViewState>) -> impl IntoView {
    let dialog = NodeRef::<leptos::html::Dialog>::new();
    Effect::new(move || {
        if let Some(dialog) = dialog.get() {
            let _ = dialog.show_modal();
        }
    });
    let open_items = Memo::new(move |_| view_state.read().items.clone());
    let change = move |change: &dyn Fn(&mut OpenItems)| {
        if let Some(items) = &mut view_state.write().items {
            change(items);
        }
    };
    let choose_outcome = move |outcome| {
        change(&|items| {
            items.selection.filter.outcome = outcome;
            items.page = 0;
        });
    };
    let outcome = Binding::new(move || open_items.get()?.selection.filter.outcome, choose_outcome);
    let turn_to = Callback::new(move |page| change(&|items| items.page = page));
    let conditions = move || open_items.get().map(|items| condition_badges(&items.selection.filter));
    let page = AsyncMemo::new(move || {
        let items = open_items.get();
        async move { Some(fetch_page(items?).await) }
    });
    let close = move || view_state.write().items = None;
    view! {
        <dialog node_ref=dialog aria-label="Items" on:close=move |_: web_sys::Event| close()>
            <div class="stack">
                <div class="row spread">
                    <div class="row">
                        <h2>"Items"</h2>
                        {conditions}
                    </div>
                    <button on:click=move |_| close()>"Close"</button>
                </div>
                <div class="row">
                    <Select label="Outcome" value=outcome options=all_or_one_of(Outcome::VARIANTS) />
                </div>
                {move || loaded(page.latest(), |(number, page)| page_view(number, page, turn_to))}
            </div>
        </dialog>
    }
}

fn condition_badges(filter: &Filter) -> AnyView {
    let conditions = filter.pairs().into_iter().filter(|(name, _)| name != "outcome");
    let condition_badge = |(name, value): (String, String)| {
        let name = if name == "cause" { "possible cause" } else { &name };
        badge(spaced(format!("{name}: {value}")), Tone::Plain)
    };
    conditions.map(condition_badge).collect_view().into_any()
}

/// The page with its number. An address may name a page past the end, which gives the last one.
async fn fetch_page(OpenItems { selection, page }: OpenItems) -> ServerResult<(usize, ItemPage)> {
    let fetch = async |number: usize| {
        let mut pairs = selection.filter.pairs();
        pairs.push(("offset".to_owned(), number.saturating_mul(PAGE_SIZE).to_string()));
        pairs.push(("limit".to_owned(), PAGE_SIZE.to_string()));
        server::get::<ItemPage>(&format!("api/benchmarks/{}/items?{}", selection.run, server::query(&pairs))).await
    };
    let fetched = fetch(page).await?;
    let last = fetched.total.saturating_sub(1) / PAGE_SIZE;
    if page > last { Ok((last, fetch(last).await?)) } else { Ok((page, fetched)) }
}

fn page_view(number: usize, page: ItemPage, turn_to: Callback<usize>) -> impl IntoView {
    let start = number * PAGE_SIZE;
    let end = start + page.items.len();
    let position = match page.total {
        0 => "There are no such items.".to_owned(),
        total => format!("Items {} to {end} of {total}", start + 1),
    };
    let has_more = end < page.total;
    let has_earlier = number > 0;
    view! {
        <div class="row">
            {button_if("Previous", move || has_earlier, move || turn_to.run(number - 1))}
            {button_if("Next", move || has_more, move || turn_to.run(number + 1))} <span class="muted" id="position">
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
