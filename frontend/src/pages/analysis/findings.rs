//! Whether the debates helped, how far each expert is trusted, and how well the analysis knows its own mistakes.

use graphmoot_core::chart::Plot;
use graphmoot_core::gmagent::{Check, CheckFailure, Expert, Report, check_sentence};
use graphmoot_core::stats::Share;
use leptos::prelude::*;

use super::explorer::Explorer;
use super::view_state::Tab;
use super::widgets::figure;
use crate::components::{Table, hint, text_row};

pub fn headline(explorer: Explorer) -> impl IntoView {
    // The Label tab needs the room.
    let is_labelling = explorer.select(|view_state| view_state.tab == Tab::Label);
    move || {
        if is_labelling.get() || explorer.spec.read_value().settings.single_llm {
            return None;
        }
        let report = explorer.report.latest()?;
        let sentences = report.headline();
        let (verdict, details) = sentences.split_first()?;
        let awaits_debates = explorer.is_active.get() && report.llm_calls == 0;
        let verdict = if awaits_debates { "No debate has ended yet." } else { verdict };
        Some(view! {
            <p id="effect">
                <strong>{verdict.to_owned()}</strong>
                " "
                <span class="muted">{details.join(" ")}</span>
            </p>
        })
    }
}

/// Says what the scores of a link analysis measure.
pub fn link_test_paragraph(report: &Report) -> Option<AnyView> {
    let text = report.link_test?.sentences().join(" ");
    Some(view! { <p>{text}</p> }.into_any())
}

pub fn diagnostics(report: &Report, experts: &[Expert]) -> AnyView {
    let budget = plot_card(report.budget_plot(), report.budget_sentence());
    let reliability = plot_card(report.reliability_plot(), report.calibration_sentence());
    view! {
        {report.check.as_ref().map(|check| check_card(check, report.check_failure, experts))}
        <div class="figures">{budget} {reliability}</div>
    }
    .into_any()
}

fn plot_card(plot: Plot, sentence: Option<String>) -> Option<AnyView> {
    let sentence = sentence?;
    Some(view! { <section class="card">{figure(plot)} {hint(sentence)}</section> }.into_any())
}

fn check_card(check: &Check, failure: Option<CheckFailure>, experts: &[Expert]) -> AnyView {
    let right = |share: Share| format!("{} of {}", share.hits, share.trials);
    let mut rows = vec![
        text_row(["In the trial", "Right", "Multiplies its answer's odds by"]),
        text_row(["GNN vote", &right(check.vote_right), "–"]),
    ];
    for ((expert, &share), trust) in experts.iter().zip(&check.experts_right).zip(&check.trust) {
        let factor = if check.passed { format!("× {:.1}", trust.exp()) } else { "not counted".to_owned() };
        rows.push(vec![expert.name.clone(), right(share), factor]);
    }
    view! {
        <section class="card" id="check">
            <h2>"The panel's check"</h2>
            <p>{check_sentence(failure)}</p>
            <Table rows />
        </section>
    }
    .into_any()
}
