//! The cases whose prediction the changes have moved.

use graphmoot_core::api::{DebateAgain, GnnVote, RevisedCase};
use graphmoot_core::dataset::{Revised, Split};
use graphmoot_core::wording::{counted, percent};
use leptos::prelude::*;

use super::editor::{Prediction, RevisionEditor, had_disagreement, has_new_vote, is_new_disagreement};
use crate::browser::Route;
use crate::components::{Starter, Tone, badge, cells, column_headings, empty_state, hint, text_row};

const MAX_LISTED: usize = 60;

pub fn changes_view(editor: RevisionEditor, starter: Starter) -> AnyView {
    if editor.revisions.read().is_empty() {
        return empty_state("Change the graph, and the predictions that change with it are listed here.");
    }
    let prediction = editor.prediction.get();
    let Prediction { revised, changes, .. } = &*prediction;
    let new_votes = changes.iter().filter(|change| has_new_vote(change)).count();
    let new_disagreements = changes.iter().filter(|change| is_new_disagreement(change)).count();
    let title =
        format!("{} and {}", counted(new_votes, "new prediction"), counted(new_disagreements, "new disagreement"));
    let rows = changes.iter().take(MAX_LISTED).map(|change| row(editor, starter, revised, change)).collect_view();

    let mut note = String::new();
    if changes.len() > MAX_LISTED {
        note += &format!("The first {MAX_LISTED} of {} are listed. ", changes.len());
    }
    let spec = editor.explorer.spec.read_value();
    let model = spec.model.as_deref().unwrap_or("the server's default model");
    note += &format!("Debating a case starts a new analysis, with {model}.");
    view! {
        <h2>{title}</h2>
        <div class="scrolls">
            <table class="data">
                <thead>
                    <tr>{column_headings(text_row(["Case", "GNN vote before", "Now", "What changed"]))}</tr>
                </thead>
                <tbody>{rows}</tbody>
            </table>
        </div>
        {hint(note)}
    }
    .into_any()
}

fn row(editor: RevisionEditor, starter: Starter, revised: &Revised, change: &RevisedCase) -> AnyView {
    let case = change.case;
    let in_words =
        |gnns: &GnnVote| format!("{}, confidence {}", revised.question.phrase(&gnns.vote), percent(gnns.confidence));
    let texts = vec![
        revised.question.caption(&revised.dataset, case),
        change.before.as_ref().map_or("–".to_owned(), in_words),
        in_words(&change.after),
    ];
    let mut badges = Vec::new();
    if has_new_vote(change) {
        badges.push(badge("new prediction", Tone::Accent));
    }
    if is_new_disagreement(change) {
        badges.push(badge("new disagreement", Tone::Bad));
    } else if had_disagreement(change) && !change.after.is_conflict {
        badges.push(badge("the GNNs now agree", Tone::Good));
    }
    let start_debate = move |_| {
        let request = DebateAgain { revisions: editor.revisions.get(), case };
        starter.start(editor.explorer.api_path("debates"), request, Route::Analysis);
    };
    let can_be_debated = matches!(revised.question.splits.get(case.index()), Some(Split::Test | Split::Unlabelled));
    let debate_button = can_be_debated.then(|| {
        view! {
            <button class="chip" disabled=starter.is_busy on:click=start_debate>
                "Debate it"
            </button>
        }
    });
    let what_changed = view! { <div class="row tight">{badges} {debate_button}</div> };
    view! { <tr>{cells(texts)} <td>{what_changed}</td></tr> }.into_any()
}
