//! The cases in doubt, as a table that sorts.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::Change;
use graphmoot_core::wording::{counted, percent};
use leptos::prelude::*;

use super::page::Page;
use crate::components::button;

const LISTED_AT_ONCE: usize = 100;
const COLUMNS: [&str; 9] = ["Case", "Split", "Risk", "GNN answers", "GNN vote", "Final", "True", "Rounds", "Outcome"];

/// The number by which the cell sorts before its text does, and the text.
fn cell(page: Page, case: CaseId, column: usize) -> (f64, String) {
    let state = page.state.read_untracked();
    let question = &state.question;
    let rounds = state.debates.get(&case).map_or(0, |debate| debate.rounds.len());
    let text = match COLUMNS[column] {
        "Risk" => return (state.gnns.risk(case), percent(state.gnns.risk(case))),
        "Rounds" => return (rounds as f64, rounds.to_string()),
        "Case" => page.title(case),
        "Split" => state.split(case).to_string(),
        "GNN answers" => state
            .gnns
            .opinions(case)
            .iter()
            .map(|(_, opinion)| question.words(&opinion.answer))
            .collect::<Vec<_>>()
            .join(" / "),
        "GNN vote" => question.words(&state.gnns.vote(case).answer),
        "Final" => question.words(&state.prediction(case).opinion.answer),
        "True" => page
            .key
            .read_untracked()
            .words(case)
            .or_else(|| Some(question.words(state.trial_answer(case)?)))
            .unwrap_or_default(),
        _ => match state.change(&page.key.read_untracked(), case) {
            Some(Change::Fixed) => "fixed",
            Some(Change::Broken) => "broken",
            Some(Change::StillRight) => "still right",
            Some(Change::StillWrong) => "still wrong",
            None if state.decision(case).is_some() => "debated",
            None if state.debates.contains_key(&case) => "begun",
            None => "not debated",
        }
        .to_owned(),
    };
    (0.0, text)
}

pub fn view(page: Page) -> AnyView {
    let sort = page.place.sort;
    let listed = RwSignal::new(LISTED_AT_ONCE);
    let sorted = Memo::new(move |_| {
        let cases = page.cases.get().unwrap_or_default();
        let _ = page.milestones.get();
        let Some(order) = sort.get().filter(|order| (1..=COLUMNS.len() as u32).contains(&order.unsigned_abs())) else {
            return cases;
        };
        let mut keyed: Vec<_> =
            cases.into_iter().map(|case| (cell(page, case, order.unsigned_abs() as usize - 1), case)).collect();
        keyed.sort_by(|(a, _), (b, _)| {
            let rising = a.0.total_cmp(&b.0).then_with(|| a.1.cmp(&b.1));
            if order > 0 { rising } else { rising.reverse() }
        });
        keyed.into_iter().map(|(_, case)| case).collect()
    });
    let heading = move |(title, column): (&'static str, i32)| {
        let order = move || {
            sort.get()
                .filter(|order| order.unsigned_abs() == column.unsigned_abs())
                .map(|order| if order > 0 { "ascending" } else { "descending" })
        };
        let turn = move |_| sort.set(Some(if sort.get() == Some(column) { -column } else { column }));
        view! {
            <th scope="col" aria-sort=order>
                <button on:click=turn>{title}</button>
            </th>
        }
    };
    let row = move |case: CaseId| {
        let cells = (1..COLUMNS.len()).map(|column| view! { <td>{cell(page, case, column).1}</td> });
        view! {
            <tr>
                <td>
                    <button class="link" on:click=move |_| page.go_to(case)>
                        {page.title(case)}
                    </button>
                </td>
                {cells.collect_view()}
            </tr>
        }
    };
    let rows = move || {
        let _ = page.milestones.get();
        sorted.read().iter().copied().take(listed.get()).map(row).collect_view()
    };
    page.once_trained(move || {
        view! {
            <section class="card" id="cases">
                <h2>{move || counted(sorted.read().len(), "case")}</h2>
                <p class="muted small">
                    "The risk is how likely the GNN vote is to be wrong. The panel's trial is on cases with known answers."
                </p>
                <div class="scrolls">
                    <table class="data">
                        <thead>
                            <tr>{COLUMNS.into_iter().zip(1..).map(heading).collect_view()}</tr>
                        </thead>
                        <tbody>{rows}</tbody>
                    </table>
                </div>
                {move || {
                    (sorted.read().len() > listed.get())
                        .then(|| {
                            view! {
                                <div class="row">
                                    {button("List more", move || *listed.write() += 2 * LISTED_AT_ONCE)}
                                </div>
                            }
                        })
                }}
            </section>
        }
        .into_any()
    })
}
