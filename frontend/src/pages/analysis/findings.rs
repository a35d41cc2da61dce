//! Whether the debate helped, how far each expert is trusted, and how well the run knows its own mistakes.

use graphmoot_core::chart::Plot;
use graphmoot_core::gmagent::{Check, Expert, Report};
use graphmoot_core::stats::Share;
use leptos::prelude::*;

use super::page::Page;
use crate::components::Table;

#[component]
pub(super) fn Headline(page: Page) -> impl IntoView {
    move || {
        let report = page.report.get().filter(|_| !page.spec.read_value().settings.single_llm)?;
        let mut sentences = report.headline().into_iter();
        let awaits_debates = page.is_active.get() && report.llm_calls == 0;
        let verdict = sentences
            .next()
            .map(|verdict| if awaits_debates { "No debate has ended yet.".to_owned() } else { verdict });
        Some(view! {
            <p id="effect">
                <strong>{verdict}</strong>
                " "
                <span class="muted">{sentences.collect::<Vec<_>>().join(" ")}</span>
            </p>
        })
    }
}

pub fn figure(plot: Plot) -> impl IntoView {
    // plotters escapes all of the text that it draws.
    view! { <div class="figure" role="img" aria-label=plot.title.clone() inner_html=plot.svg() /> }
}

fn finding(plot: Plot, sentence: Option<String>) -> Option<impl IntoView> {
    sentence
        .map(|sentence| view! { <section class="card">{figure(plot)}<p class="muted small">{sentence}</p></section> })
}

fn trust_table(check: &Check, experts: &[Expert]) -> Vec<Vec<String>> {
    let right = |share: Share| format!("{} of {}", share.hits, share.trials);
    let line = |((expert, &share), trust): ((&Expert, &Share), &f64)| {
        vec![
            expert.name.clone(),
            right(share),
            if check.passed { format!("× {:.1}", trust.exp()) } else { "not at all".to_owned() },
        ]
    };
    let header = ["In the trial", "Right", "Raises an answer's odds"].map(str::to_owned).to_vec();
    let vote = vec!["GNN vote".to_owned(), right(check.vote_right), "–".to_owned()];
    [header, vote].into_iter().chain(experts.iter().zip(&check.experts_right).zip(&check.trust).map(line)).collect()
}

#[component]
pub(super) fn Diagnostics(page: Page) -> impl IntoView {
    let cards = move |report: Report| {
        let check = report.check.as_ref().map(|check| {
            view! {
                <section class="card" id="check">
                    <h2>"The panel's check"</h2>
                    <p>{check.sentence()}</p>
                    <Table rows=trust_table(check, &page.spec.read_value().settings.experts) />
                </section>
            }
        });
        view! {
            {check}
            <div class="figures">
                {finding(report.budget_plot(), report.budget_sentence())}
                {finding(report.reliability_plot(), report.calibration_sentence())}
            </div>
        }
    };
    move || page.report.get().map(cards)
}
