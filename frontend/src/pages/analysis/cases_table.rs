//! The tab with the cases in doubt, as a table that sorts.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::Change;
use graphmoot_core::wording::{counted, percent};
use leptos::prelude::*;
use strum::VariantArray;

use super::explorer::Explorer;
use super::view_state::Sort;
use crate::components::{button, cells, hint, joined, table_frame};

const LISTED_AT_ONCE: usize = 100;
const EXPLANATION: &str = "The risk is how likely the GNN vote is to be wrong. The trial is the debates on cases with \
    known answers, which test the panel.";

#[derive(Clone, Copy, strum::Display, VariantArray)]
enum Column {
    Case,
    Split,
    Risk,
    #[strum(to_string = "GNN answers")]
    GnnAnswers,
    #[strum(to_string = "GNN vote")]
    GnnVote,
    #[strum(to_string = "Final answer")]
    FinalAnswer,
    #[strum(to_string = "True answer")]
    TrueAnswer,
    Rounds,
    Outcome,
}

impl Column {
    /// For the columns that sort by number, and not by text.
    fn number(self, explorer: Explorer, case: CaseId) -> f64 {
        match self {
            Self::Risk => explorer.state.read_untracked().gnns.risk(case),
            Self::Rounds => round_count(explorer, case) as f64,
            _ => 0.0,
        }
    }

    fn text(self, explorer: Explorer, case: CaseId) -> String {
        let state = explorer.state.read_untracked();
        let question = &state.question;
        match self {
            Self::Case => explorer.title(case),
            Self::Split => state.split(case).to_string(),
            Self::Risk => percent(state.gnns.risk(case)),
            Self::GnnAnswers => {
                joined(state.gnns.opinions(case).iter().map(|(_, opinion)| question.words(&opinion.answer)), " / ")
            }
            Self::GnnVote => question.words(&state.gnns.vote(case).answer),
            Self::FinalAnswer => question.words(&state.prediction(case).opinion.answer),
            Self::TrueAnswer => explorer.true_answer(case).unwrap_or_default(),
            Self::Rounds => round_count(explorer, case).to_string(),
            Self::Outcome => outcome(explorer, case).to_owned(),
        }
    }
}

fn round_count(explorer: Explorer, case: CaseId) -> usize {
    explorer.state.read_untracked().debates.get(&case).map_or(0, |debate| debate.rounds.len())
}

fn outcome(explorer: Explorer, case: CaseId) -> &'static str {
    let key = explorer.key.get_untracked();
    let state = explorer.state.read_untracked();
    match Change::of_case(&state, &key, case) {
        Some(Change::Fixed) => "fixed",
        Some(Change::Broken) => "broken",
        Some(Change::StillRight) => "still right",
        Some(Change::StillWrong) => "still wrong",
        None if state.decision(case).is_some() => "debated",
        None if state.debates.contains_key(&case) => "debate begun",
        None => "not debated",
    }
}

fn sorted(explorer: Explorer, cases: Vec<CaseId>, sort: Option<Sort>) -> Vec<CaseId> {
    let Some(sort) = sort else { return cases };
    let Some(column) = Column::VARIANTS.get(sort.column) else { return cases };
    let with_keys = |case| (column.number(explorer, case), column.text(explorer, case), case);
    let mut keyed: Vec<_> = cases.into_iter().map(with_keys).collect();
    keyed.sort_by(|(number_a, text_a, _), (number_b, text_b, _)| {
        let ascending = number_a.total_cmp(number_b).then_with(|| text_a.cmp(text_b));
        if sort.is_descending { ascending.reverse() } else { ascending }
    });
    keyed.into_iter().map(|(_, _, case)| case).collect()
}

pub fn cases_tab(explorer: Explorer) -> AnyView {
    explorer.once_trained(move || table(explorer))
}

fn table(explorer: Explorer) -> AnyView {
    let sort = explorer.select(|view_state| view_state.sort);
    let cases = Memo::new(move |_| {
        explorer.track_predictions();
        sorted(explorer, explorer.cases.get().unwrap_or_default(), sort.get())
    });
    let listed = RwSignal::new(LISTED_AT_ONCE);
    let headings = (0..Column::VARIANTS.len()).map(|column| heading(explorer, sort, column)).collect_view();
    let rows = move || {
        explorer.track_predictions();
        cases.read().iter().take(listed.get()).map(|&case| row(explorer, case)).collect_view()
    };
    let has_more = move || cases.read().len() > listed.get();
    view! {
        <section class="card" id="cases">
            <h2>{move || counted(cases.read().len(), "case")}</h2>
            {hint(EXPLANATION)}
            {table_frame(headings.into_any(), rows.into_any())}
            <Show when=has_more>
                <div class="row">{button("List more", move || *listed.write() += 2 * LISTED_AT_ONCE)}</div>
            </Show>
        </section>
    }
    .into_any()
}

fn heading(explorer: Explorer, sort: Memo<Option<Sort>>, column: usize) -> impl IntoView {
    let direction = move || {
        let sort = sort.get().filter(|sort| sort.column == column)?;
        Some(if sort.is_descending { "descending" } else { "ascending" })
    };
    let sort_by_column = move |_| {
        let was_ascending = sort.get() == Some(Sort { column, is_descending: false });
        explorer.view_state.write().sort = Some(Sort { column, is_descending: was_ascending });
    };
    view! {
        <th scope="col" aria-sort=direction>
            <button on:click=sort_by_column>{Column::VARIANTS[column].to_string()}</button>
        </th>
    }
}

fn row(explorer: Explorer, case: CaseId) -> impl IntoView {
    let texts = Column::VARIANTS[1..].iter().map(|column| column.text(explorer, case)).collect();
    view! {
        <tr>
            <td>
                <button class="link" on:click=move |_| explorer.go_to(case)>
                    {explorer.title(case)}
                </button>
            </td>
            {cells(texts)}
        </tr>
    }
}
