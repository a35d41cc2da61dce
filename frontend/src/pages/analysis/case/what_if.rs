//! Lets the user change how the votes are counted, and shows what the scores would then be.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{Check, Report, Speaker, VoteRule, WhatIf, WhatIfScores};
use graphmoot_core::wording::percent;
use leptos::prelude::*;
use strum::VariantArray;

use crate::components::speakers::speaker_mark;
use crate::components::{Binding, Number, Select, Table, bind_field, button_if, checkbox, hint, spaced, text_row};
use crate::pages::analysis::explorer::Explorer;

const INSTRUCTIONS: &str = "Leave an expert out of every vote, change the confidence that the summary agent gave \
    it here, or change the vote rule. No model is asked again, and no GNN is trained again.";

/// `None` while the user has changed nothing.
pub fn what_if_scores(explorer: Explorer, what_if: Memo<WhatIf>) -> Memo<Option<WhatIfScores>> {
    Memo::new(move |_| {
        explorer.track_predictions();
        let what_if = what_if.get();
        if what_if == WhatIf::default() {
            return None;
        }
        let key = explorer.key.get();
        let settings = &explorer.spec.read_value().settings;
        Some(WhatIfScores::of(&explorer.state.read_untracked(), &what_if, settings, &key))
    })
}

pub fn what_if_panel(
    explorer: Explorer,
    case: CaseId,
    what_if: Memo<WhatIf>,
    scores: Memo<Option<WhatIfScores>>,
) -> impl IntoView {
    let what_if = Binding::new(move || what_if.get(), move |what_if| explorer.view_state.write().what_if = what_if);
    let state = explorer.state.read_untracked();
    let votes = state.last_votes(case).unwrap_or_default();
    let mut experts = Vec::new();
    for (index, expert) in explorer.spec.read_value().settings.experts.iter().enumerate() {
        let confidence = votes.get(index).and_then(|vote| Some(vote.as_ref()?.confidence));
        experts.push(expert_fields(what_if, case, index, expert.name.clone(), confidence));
    }
    let own_rule = if state.is_checked() { "the checked vote" } else { "as in the analysis" };
    let mut rules = vec![(None, own_rule.to_owned())];
    rules.extend(VoteRule::VARIANTS.iter().map(|&rule| (Some(rule), spaced(rule))));
    let is_changed = move || what_if.get() != WhatIf::default();
    let scores = move || score_table(&scores.get()?, &explorer.report.latest()?);
    view! {
        <div class="stack" id="what-if">
            <h3>"What if…"</h3>
            {hint(INSTRUCTIONS)}
            <div class="row fields">{experts}</div>
            <div class="row fields">
                <Select label="Vote rule" value=bind_field!(what_if.rule) options=rules />
                {button_if("Reset", is_changed, move || what_if.set(WhatIf::default()))}
            </div>
            {scores}
        </div>
    }
}

/// `real_confidence` is `None` for an expert who gave no answer.
fn expert_fields(
    what_if: Binding<WhatIf>,
    case: CaseId,
    expert: usize,
    name: String,
    real_confidence: Option<u8>,
) -> AnyView {
    let set_counted = move |is_counted: bool| {
        what_if.update(|what_if| {
            if is_counted {
                what_if.dropped.remove(&expert);
            } else {
                what_if.dropped.insert(expert);
            }
        });
    };
    let is_counted = Binding::new(move || !what_if.get().dropped.contains(&expert), set_counted);
    let confidence_field = real_confidence.map(|real| {
        let get = move || what_if.get().confidences.get(&(case, expert)).copied().unwrap_or(real);
        let set = move |confidence| {
            what_if.update(|what_if| {
                what_if.confidences.insert((case, expert), confidence);
            });
        };
        view! { <Number label="Confidence" value=Binding::new(get, set) min=1 max=5 /> }
    });
    view! {
        <fieldset class="voice" aria-label=name.clone()>
            {speaker_mark(Speaker::Expert(expert))}
            {checkbox(name.clone(), is_counted)}
            {confidence_field}
        </fieldset>
    }
    .into_any()
}

fn score_table(what_if: &WhatIfScores, real: &Report) -> Option<AnyView> {
    let mut rows = vec![text_row(["The whole analysis", "As it was", "What if"])];
    for (metric, &real_score) in real.scores.get("final")? {
        if let Some(&score) = what_if.scores.get(metric) {
            rows.push(text_row([metric.title(), &percent(real_score), &percent(score)]));
        }
    }
    rows.push(text_row(["Fixed", &real.fixed.len().to_string(), &what_if.fixed.to_string()]));
    rows.push(text_row(["Broken", &real.broken.len().to_string(), &what_if.broken.to_string()]));
    if let (Some(real_check), Some(check)) = (&real.check, &what_if.check) {
        let outcome = |check: &Check| if check.passed { "passed" } else { "failed" };
        rows.push(text_row(["The check", outcome(real_check), outcome(check)]));
    }
    let table = view! {
        <div id="imagined">
            <Table rows />
        </div>
    };
    Some(table.into_any())
}
