//! The tab with the cases in doubt, as a table that sorts and filters.

use graphmoot_core::dataset::CaseId;
use graphmoot_core::gmagent::{Change, LabelSource, link_verdict};
use graphmoot_core::wording::{counted, percent};
use leptos::prelude::*;
use strum::VariantArray;

use super::explorer::Explorer;
use super::view_state::Sort;
use super::widgets::pair_role;
use crate::components::{Binding, Select, button, empty_state, hint, joined, table_frame};

const LISTED_AT_FIRST: usize = 100;
const EXPLANATION: &str = "The confidence is how likely the final answer is to be right, as in predictions.csv. The \
    trial is the debates on cases with known answers, which test the panel.";
const WITHOUT_LABELS: &str = "No node has a label yet, so the confidence only ranks the nodes, and is not calibrated.";
const ABOUT_PAIRS: &str = "These are the pairs in doubt. A test or validation pair is a real edge that was hidden from \
    the models, or an unlinked pair that was mixed in with those. The Graph tab has all the pairs that you asked about.";
const OUTCOMES: [&str; 7] = ["fixed", "broken", "still right", "still wrong", "debated", "debate begun", "not debated"];

/// Links name a column by its position here, so a new one goes last.
#[derive(Clone, Copy, PartialEq, strum::Display, VariantArray)]
enum Column {
    Case,
    Split,
    /// The order in which cases are debated. Links may sort by it, but it is not shown.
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
    Confidence,
}

const SHOWN_COLUMNS: [Column; 9] = [
    Column::Case,
    Column::Outcome,
    Column::GnnVote,
    Column::FinalAnswer,
    Column::Confidence,
    Column::TrueAnswer,
    Column::Split,
    Column::Rounds,
    Column::GnnAnswers,
];

impl Column {
    /// For the columns that sort by number, and not by text.
    fn number(self, explorer: Explorer, case: CaseId) -> f64 {
        let state = explorer.state.read_untracked();
        match self {
            Self::Risk => state.gnns.risk(case),
            Self::Confidence => explorer.final_label(case).confidence,
            Self::Rounds => state.debates.get(&case).map_or(0, |debate| debate.rounds.len()) as f64,
            _ => 0.0,
        }
    }

    fn text(self, explorer: Explorer, case: CaseId) -> String {
        let state = explorer.state.read_untracked();
        let question = &state.question;
        match self {
            Self::Case => explorer.title(case),
            Self::Split if explorer.predicts_links() => pair_role(&state, case).to_owned(),
            Self::Split => state.split(case).to_string(),
            Self::Risk | Self::Confidence => percent(self.number(explorer, case)),
            Self::GnnAnswers => {
                joined(state.gnns.opinions(case).iter().map(|(_, opinion)| question.phrase(&opinion.answer)), " / ")
            }
            Self::GnnVote => question.phrase(&state.gnns.vote(case).answer),
            Self::FinalAnswer => final_answer(explorer, case),
            Self::TrueAnswer => explorer.true_answer(case).unwrap_or_default(),
            Self::Rounds => self.number(explorer, case).to_string(),
            Self::Outcome => outcome(explorer, case).to_owned(),
        }
    }
}

fn final_answer(explorer: Explorer, case: CaseId) -> String {
    let label = explorer.final_label(case);
    if explorer.predicts_links() && !label.source.is_users() {
        return link_verdict(&explorer.state.read_untracked().prediction(case).opinion);
    }
    let words = label.labels.join(", ");
    if label.source == LabelSource::Predicted { words } else { format!("{words} ({})", label.source.words()) }
}

fn outcome(explorer: Explorer, case: CaseId) -> &'static str {
    let [fixed, broken, still_right, still_wrong, debated, begun, not_debated] = OUTCOMES;
    let key = explorer.key.get_untracked();
    let state = explorer.state.read_untracked();
    match Change::of_case(&state, &key, case) {
        Some(Change::Fixed) => fixed,
        Some(Change::Broken) => broken,
        Some(Change::StillRight) => still_right,
        Some(Change::StillWrong) => still_wrong,
        None if state.decision(case).is_some() => debated,
        None if state.debates.contains_key(&case) => begun,
        None => not_debated,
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
    let wanted_outcome = explorer.select(|view_state| OUTCOMES.into_iter().find(|&name| name == view_state.outcome));
    let listed = explorer.select(|view_state| view_state.listed_rows.unwrap_or(LISTED_AT_FIRST));
    let cases = Memo::new(move |_| {
        explorer.track_predictions();
        let mut cases = explorer.cases.get().unwrap_or_default();
        if let Some(wanted) = wanted_outcome.get() {
            cases.retain(|&case| outcome(explorer, case) == wanted);
        }
        sorted(explorer, cases, sort.get())
    });
    let headings = SHOWN_COLUMNS.map(|column| heading(explorer, sort, column)).collect_view();
    let rows = move || {
        explorer.track_predictions();
        cases.read().iter().take(listed.get()).map(|&case| row(explorer, case)).collect_view()
    };
    let explanation =
        if explorer.state.read_untracked().question.has_no_labels() { WITHOUT_LABELS } else { EXPLANATION };
    let has_more = move || cases.read().len() > listed.get();
    let list_more = move || {
        let rows = listed.get().saturating_add(2 * LISTED_AT_FIRST);
        explorer.view_state.write().listed_rows = Some(rows);
    };
    view! {
        <section class="card" id="cases">
            <div class="row spread">
                <h2>{move || counted(cases.read().len(), "case")}</h2>
                {outcome_field(explorer, wanted_outcome)}
            </div>
            {explorer.predicts_links().then(|| hint(ABOUT_PAIRS))}
            {hint(explanation)}
            {table_frame(headings.into_any(), rows.into_any())}
            {move || cases.read().is_empty().then(|| empty_state("There is no such case in this analysis."))}
            <Show when=has_more>
                <div class="row">{button("List more", list_more)}</div>
            </Show>
        </section>
    }
    .into_any()
}

fn outcome_field(explorer: Explorer, wanted: Memo<Option<&'static str>>) -> impl IntoView {
    let mut options = vec![(None, "any".to_owned())];
    options.extend(OUTCOMES.map(|name| (Some(name), name.to_owned())));
    let choose = move |name: Option<&str>| explorer.view_state.write().outcome = name.unwrap_or_default().to_owned();
    view! { <Select label="Outcome" value=Binding::new(move || wanted.get(), choose) options /> }
}

fn heading(explorer: Explorer, sort: Memo<Option<Sort>>, shown: Column) -> impl IntoView {
    let column = shown as usize;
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
            <button on:click=sort_by_column>{shown.to_string()}</button>
        </th>
    }
}

/// On a phone a row is a small card, in which each cell shows its `data-label`.
fn row(explorer: Explorer, case: CaseId) -> impl IntoView {
    let cell = |column: &Column| view! { <td data-label=column.to_string()>{column.text(explorer, case)}</td> };
    view! {
        <tr>
            <td>
                <button class="link" on:click=move |_| explorer.go_to(case)>
                    {explorer.title(case)}
                </button>
            </td>
            {SHOWN_COLUMNS[1..].iter().map(cell).collect_view()}
        </tr>
    }
}
