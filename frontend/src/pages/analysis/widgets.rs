//! Small views that several tabs use.

use graphmoot_core::chart::{Plot, heat_map_svg};
use graphmoot_core::dataset::{CaseId, Split};
use graphmoot_core::gmagent::{AnalysisState, Change, Report, Settings};
use leptos::prelude::*;

use crate::components::{Table, Tone, badge, figure_downloads, hint};

pub fn figure(plot: Plot) -> AnyView {
    (plot_drawing(&plot), plot_downloads(plot)).into_any()
}

pub fn plot_downloads(plot: Plot) -> AnyView {
    let drawn = plot.clone();
    figure_downloads(plot.title.clone(), move || drawn.svg(), move || plot.numbers())
}

/// Without downloads, for a plot that is still growing.
pub fn plot_drawing(plot: &Plot) -> AnyView {
    // plotters escapes all of the text that it draws.
    view! { <div class="figure" role="img" aria-label=plot.title.clone() inner_html=plot.svg() /> }.into_any()
}

pub fn table_card(title: &'static str, id: &'static str, rows: Vec<Vec<String>>) -> AnyView {
    view! {
        <section class="card" id=id>
            <h2>{title}</h2>
            <Table rows />
        </section>
    }
    .into_any()
}

/// The scores, or why there are none.
pub fn score_table(report: &Report, settings: &Settings) -> AnyView {
    if report.scores.is_empty() {
        return view! { <p>{report.no_scores_sentence()}</p> }.into_any();
    }
    view! {
        <Table rows=report.table(settings) />
        {report.hard_nodes_sentence(settings).map(hint)}
    }
    .into_any()
}

/// A table of counts or percentages, whose picture is a heat map.
pub fn matrix_card(title: &'static str, id: &'static str, rows: Vec<Vec<String>>) -> AnyView {
    let table = view! { <Table rows=rows.clone() /> };
    let numbers = rows.clone();
    view! {
        <section class="card" id=id>
            <h2>{title}</h2>
            {table}
            {figure_downloads(title, move || heat_map_svg(title, &rows), move || numbers.clone())}
        </section>
    }
    .into_any()
}

/// Why a link analysis predicts this pair.
pub fn pair_role(state: &AnalysisState, case: CaseId) -> &'static str {
    match state.split(case) {
        Split::Unlabelled => "your pair",
        Split::Test => "test pair",
        Split::Train | Split::Validation | Split::Context => "validation pair",
    }
}

/// What the panel did to the GNN vote, where the true answer is known.
pub fn change_badge(change: Change) -> AnyView {
    match change {
        Change::Fixed => badge("✓ fixed", Tone::Good),
        Change::Broken => badge("✗ broken", Tone::Bad),
        Change::StillRight => badge("still right", Tone::Plain),
        Change::StillWrong => badge("still wrong", Tone::Plain),
    }
}
