//! Lays the graph tab out.

use leptos::prelude::*;

use super::card::graph_card;
use super::case_list::case_list;
use super::links::{asked_pairs_card, missing_links_card};
use super::scores::scores;
use crate::pages::analysis::case::case_view;
use crate::pages::analysis::explorer::Explorer;

pub fn graph_tab(explorer: Explorer) -> AnyView {
    let shown_case = move || explorer.shown_case.get().map(|case| untrack(|| case_view(explorer, case)));
    if explorer.predicts_links() {
        return view! {
            {asked_pairs_card(explorer)}
            <div class="columns">{missing_links_card(explorer)} {graph_card(explorer)}</div>
            <div class="columns">{scores(explorer)} {case_list(explorer)}</div>
            {shown_case}
        }
        .into_any();
    }
    view! {
        <div class="overview">
            {graph_card(explorer)} <div class="stack">{case_list(explorer)} {scores(explorer)}</div>
        </div>
        {shown_case}
    }
    .into_any()
}
