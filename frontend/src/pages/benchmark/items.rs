//! The items behind a number, each with its prompt, its response and what was read from it.

use graphmoot_core::api::ItemPage;
use graphmoot_core::modqa::Outcome;
use graphmoot_core::modqa::report::{Filter, Selection};
use graphmoot_core::modqa::run::GradedItem;
use leptos::prelude::*;
use strum::VariantArray;

use crate::components::{Select, VerdictView, badge, loaded};
use crate::server;

const PAGE_SIZE: usize = 5;

#[component]
pub(super) fn Items(selection: Selection, on_close: Callback<()>) -> impl IntoView {
    let dialog = NodeRef::<leptos::html::Dialog>::new();
    Effect::new(move || _ = dialog.get().map(|dialog| dialog.show_modal().is_ok()));
    let conditions = selection.filter.pairs().into_iter().filter(|(name, _)| name != "outcome");
    let conditions: Vec<AnyView> = conditions.map(|(name, value)| badge(format!("{name}: {value}"), "")).collect();
    let outcome = RwSignal::new(selection.filter.outcome);
    let offset = RwSignal::new(0);
    Effect::watch(move || outcome.get(), move |_, _, _| offset.set(0), false);
    let page = LocalResource::new(move || {
        let paging =
            [("offset", offset.get()), ("limit", PAGE_SIZE)].map(|(name, value)| (name.to_owned(), value.to_string()));
        let filter = Filter { outcome: outcome.get(), ..selection.filter.clone() };
        let path = format!(
            "api/benchmarks/{}/items?{}",
            selection.run,
            server::query(filter.pairs().into_iter().chain(paging))
        );
        async move { server::get::<ItemPage>(&path).await }
    });
    let listing = move |page: ItemPage| {
        let first = offset.get_untracked();
        let last = offset.get_untracked() + page.items.len();
        let position = if page.total == 0 {
            "There are no such items.".to_owned()
        } else {
            format!("Items {} to {last} of {}", first + 1, page.total)
        };
        let is_last_page = last >= page.total;
        view! {
            <div class="row">
                <button disabled=first == 0 on:click=move |_| offset.set(first.saturating_sub(PAGE_SIZE))>
                    "Previous"
                </button>
                <button disabled=is_last_page on:click=move |_| offset.set(last)>
                    "Next"
                </button>
                <span class="muted" id="position">
                    {position}
                </span>
            </div>
            {page.items.into_iter().map(card).collect_view()}
        }
    };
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
                    <Select label="Outcome" value=outcome options=super::any_or(Outcome::VARIANTS) />
                </div>
                {move || loaded(page.get(), listing)}
            </div>
        </dialog>
    }
}

fn card(GradedItem { answered, verdict }: GradedItem) -> impl IntoView {
    let item = answered.item;
    let prompt = if item.prompt.is_empty() { "The imported line had no prompt.".to_owned() } else { item.prompt };
    let sentences =
        item.problem.solve().map(|trace| item.problem.operation_sentences(&trace.start)).unwrap_or_default();
    view! {
        <article class="card">
            <div class="row">
                <h3>{item.id}</h3>
                {answered.cached.then(|| badge("from the cache", ""))}
            </div>
            <p class="muted">{sentences.join(" ")} " " {item.problem.question_text()}</p>
            <details>
                <summary>"The prompt"</summary>
                <pre>{prompt}</pre>
            </details>
            <VerdictView problem=item.problem response=answered.response verdict />
        </article>
    }
}
