//! Why a debate stopped, its vote's arithmetic, and what it would have been.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{Change, Decision, Imagined, VoteRule, WhatIf};
use graphmoot_core::names::Named;
use graphmoot_core::wording::percent;
use leptos::prelude::*;
use strum::VariantArray;

use super::conflicts::change_badge;
use super::page::Page;
use crate::components::{Bound, Number, Select, Table, badge, button_if};

fn entropy_curve(decision: &Decision) -> impl IntoView + use<> {
    let highest = decision.entropies.iter().copied().fold(1.0, f64::max);
    let at = |round: usize| (30.0 + 60.0 * round as f64, 62.0 - 42.0 * decision.entropies[round] / highest);
    let rounds = || 0..decision.entropies.len();
    let dot = |round: usize| {
        let (x, y) = at(round);
        view! {
            <circle cx=x cy=y r="4" />
            <text x=x y={y - 9.0}>
                {format!("{:.2}", decision.entropies[round])}
            </text>
            <text class="axis" x=x y="80">
                {format!("round {}", round + 1)}
            </text>
        }
    };
    let points: String = rounds().map(at).map(|(x, y)| format!("{x},{y} ")).collect();
    let values: Vec<String> = decision.entropies.iter().map(|entropy| format!("{entropy:.2}")).collect();
    view! {
        <svg
            class="entropy"
            width={60 * values.len()}
            height="84"
            role="img"
            aria-label=format!("Entropy by round: {}", values.join(", "))
        >
            <line x1="0" x2={60 * values.len()} y1="62" y2="62" />
            <polyline points=points />
            {rounds().map(dot).collect_view()}
        </svg>
    }
}

fn what_if_fields(page: Page, case: CaseId) -> impl IntoView {
    let what_if = page.place.what_if;
    let state = page.state.read_untracked();
    let settings = page.spec.read_value().settings.clone();
    let voices = state.last_voices(case).unwrap_or_default();
    let expert = |(index, name): (usize, String)| {
        let heed = move |event| {
            let dropped = &mut what_if.write().dropped;
            let _ = if event_target_checked(&event) { dropped.remove(&index) } else { dropped.insert(index) };
        };
        let confidence = voices.get(index).cloned().flatten().map(|voice| {
            let get = move || what_if.read().confidences.get(&(case, index)).copied().unwrap_or(voice.confidence);
            view! {
                <Number
                    label="Confidence"
                    value=Bound::new(get, move |value| _ = what_if.write().confidences.insert((case, index), value))
                    min=1
                    max=5
                />
            }
        });
        view! {
            <fieldset class="voice" aria-label=name.clone()>
                <label class="check">
                    <input
                        type="checkbox"
                        prop:checked=move || !what_if.read().dropped.contains(&index)
                        on:change=heed
                    />
                    {name.clone()}
                </label>
                {confidence}
            </fieldset>
        }
    };
    let own = (None, if state.is_checked() { "the checked vote" } else { "as in the run" }.to_owned());
    let rules: Vec<_> = [own]
        .into_iter()
        .chain(VoteRule::VARIANTS.iter().map(|&rule| (Some(rule), rule.name().replace('_', " "))))
        .collect();
    view! {
        <div class="row fields">
            {settings.experts.iter().map(|expert| expert.name.clone()).enumerate().map(expert).collect_view()}
        </div>
        <div class="row fields">
            <Select
                label="Vote rule"
                value=Bound::new(move || what_if.read().rule, move |rule| what_if.write().rule = rule)
                options=rules
            />
            {button_if(
                "As it really was",
                move || *what_if.read() != WhatIf::default(),
                move || what_if.set(WhatIf::default()),
            )}
        </div>
    }
}

fn imagined_scores(page: Page, imagined: &Imagined) -> Option<AnyView> {
    let report = page.report.get()?;
    let real = report.scores.get("final")?;
    let row = |name: &str, real: String, imagined: String| vec![name.to_owned(), real, imagined];
    let scores = real
        .iter()
        .filter_map(|(metric, &real)| Some(row(metric.title(), percent(real), percent(*imagined.scores.get(metric)?))));
    let counts = [("Fixed", report.fixed.len(), imagined.fixed), ("Broken", report.broken.len(), imagined.broken)];
    let passed = |check: &graphmoot_core::gmagent::Check| if check.passed { "passed" } else { "failed" }.to_owned();
    let checks = report
        .check
        .as_ref()
        .zip(imagined.check.as_ref())
        .map(|(real, imagined)| row("The check", passed(real), passed(imagined)));
    let header = row("The whole run", "As it was".to_owned(), "What if".to_owned());
    let rows = [header]
        .into_iter()
        .chain(scores)
        .chain(counts.map(|(name, real, imagined)| row(name, real.to_string(), imagined.to_string())));
    Some(
        view! {
            <div id="imagined">
                <Table rows=rows.chain(checks).collect() />
            </div>
        }
        .into_any(),
    )
}

pub fn view(page: Page, case: CaseId) -> AnyView {
    let what_if = page.place.what_if;
    let settings = StoredValue::new(page.spec.read_value().settings.clone());
    let imagined = Memo::new(move |_| {
        let what_if = what_if.get();
        let _ = page.milestones.get();
        (what_if != WhatIf::default())
            .then(|| page.state.read_untracked().imagine(&what_if, &settings.read_value(), &page.key.read()))
    });
    let ruling = move || {
        let state = page.state.read_untracked();
        let imagined = imagined.get();
        let _ = page.milestones.get();
        let check = imagined.as_ref().map_or(&state.check, |imagined| &imagined.check);
        let ruling = state.ruling(case, &settings.read_value(), &what_if.read(), check.as_ref())?;
        let change = page
            .key
            .read()
            .answers
            .get(&case)
            .map(|truth| Change::of(&state.gnns.vote(case).answer, &ruling.opinion.answer, truth));
        Some(view! {
            <div class="row">
                <h3>{ruling.heading}</h3>
                {change.map(change_badge)}
                {imagined.is_some().then(|| badge("what if", "live"))}
            </div>
            {(ruling.table.len() > 1).then(|| view! { <Table rows=ruling.table.clone() /> })}
            <p class="muted">{ruling.note}</p>
        })
    };
    let stopping = page.state.read_untracked().decision(case).map(|decision| {
        view! {
            <div class="row">
                {entropy_curve(decision)} <p class="grows">
                    <strong>"Why it stopped. "</strong>
                    {decision.stop_reason.meaning()}
                    " "
                    <span class="muted">
                        "Each round's figure is the entropy of the experts' and the GNNs' answers together. It is 0 when all agree."
                    </span>
                </p>
            </div>
        }
    });
    view! {
        {stopping}
        <div class="columns">
            <div class="decision stack" aria-live="polite">
                {ruling}
            </div>
            <div class="stack" id="what-if">
                <h3>"What if…"</h3>
                <p class="muted small">
                    "Drop an expert from every vote, change a confidence here, or change the rule. No model is asked again."
                </p>
                {what_if_fields(page, case)}
                {move || imagined_scores(page, &imagined.get()?)}
            </div>
        </div>
    }
    .into_any()
}
