//! Why a debate stopped, and the arithmetic of its vote.

use graphmoot_core::chart::{Curve, Plot, Stroke};
use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{Change, Decision, VoteBreakdown, WhatIf, WhatIfScores};
use leptos::prelude::*;

use super::what_if::{what_if_panel, what_if_scores};
use crate::components::{Table, Tone, badge, joined};
use crate::pages::analysis::explorer::Explorer;
use crate::pages::analysis::widgets::{change_badge, plot_downloads};

const ABOUT_ENTROPY: &str =
    "Each round's figure is the entropy of the experts' and the GNNs' answers together. It is 0 when all agree.";
// The entropy chart's measures, in pixels.
const ROUND_WIDTH: f64 = 60.0;
const BASELINE: f64 = 62.0;
const CURVE_HEIGHT: f64 = 42.0;

pub fn verdict_view(explorer: Explorer, case: CaseId) -> AnyView {
    let what_if = explorer.select(|view_state| view_state.what_if.clone());
    let what_if_scores = what_if_scores(explorer, what_if);
    let vote = move || {
        explorer.track_predictions();
        let what_if = what_if.get();
        vote_view(explorer, case, &what_if, what_if_scores.get().as_ref())
    };
    let stop_reason = explorer.state.read_untracked().decision(case).map(stop_reason);
    view! {
        {stop_reason}
        <div class="columns">
            <div class="decision stack" aria-live="polite">
                {vote}
            </div>
            {what_if_panel(explorer, case, what_if, what_if_scores)}
        </div>
    }
    .into_any()
}

fn vote_view(explorer: Explorer, case: CaseId, what_if: &WhatIf, scores: Option<&WhatIfScores>) -> Option<AnyView> {
    let key = explorer.key.get_untracked();
    let state = explorer.state.read_untracked();
    let check = scores.map_or(&state.check, |scores| &scores.check);
    let vote = VoteBreakdown::of(&state, case, &explorer.spec.read_value().settings, what_if, check.as_ref())?;
    let gnn_answer = state.gnns.vote(case).answer;
    let change = key.answers.get(&case).map(|truth| Change::of(&gnn_answer, &vote.opinion.answer, truth));
    let table = (vote.table.len() > 1).then(|| view! { <Table rows=vote.table /> });
    let content = view! {
        <div class="row">
            <h3>{vote.heading}</h3>
            {change.map(change_badge)}
            {scores.map(|_| badge("what if", Tone::Accent))}
        </div>
        {table}
        <p class="muted">{vote.note}</p>
    };
    Some(content.into_any())
}

fn stop_reason(decision: &Decision) -> AnyView {
    let explanation = view! {
        <p class="grows">
            <strong>"Why it stopped. "</strong>
            {decision.stop_reason.meaning()}
            " "
            <span class="muted">{ABOUT_ENTROPY}</span>
        </p>
    };
    let downloads = plot_downloads(entropy_plot(&decision.entropies));
    view! { <div class="row">{entropy_chart(&decision.entropies)} {explanation} {downloads}</div> }.into_any()
}

/// The chart at full size, with axes, for downloading.
fn entropy_plot(entropies: &[f64]) -> Plot {
    let points = (1..).map(f64::from).zip(entropies.iter().copied()).collect();
    Plot {
        title: "Entropy by round".to_owned(),
        axes: ["Round".to_owned(), "Entropy".to_owned()],
        is_of_shares: false,
        curves: vec![Curve { name: "Experts and GNNs", stroke: Stroke::Dotted, points }],
    }
}

fn entropy_chart(entropies: &[f64]) -> AnyView {
    let highest = entropies.iter().copied().fold(1.0, f64::max);
    let mut points = String::new();
    let mut dots = Vec::new();
    for (round, entropy) in entropies.iter().enumerate() {
        let x = ROUND_WIDTH * (round as f64 + 0.5);
        let y = BASELINE - CURVE_HEIGHT * entropy / highest;
        let label_y = y - 9.0;
        points += &format!("{x},{y} ");
        dots.push(view! {
            <circle cx=x cy=y r="4" />
            <text x=x y=label_y>
                {format!("{entropy:.2}")}
            </text>
            <text class="axis" x=x y="80">
                {format!("round {}", round + 1)}
            </text>
        });
    }
    let width = ROUND_WIDTH * entropies.len() as f64;
    let values = joined(entropies.iter().map(|entropy| format!("{entropy:.2}")), ", ");
    view! {
        <svg class="entropy-plot" width=width height="84" role="img" aria-label=format!("Entropy by round: {values}")>
            <line x1="0" x2=width y1=BASELINE y2=BASELINE />
            <polyline points=points />
            {dots}
        </svg>
    }
    .into_any()
}
