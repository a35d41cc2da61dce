//! The two steps without a speaker: the question at the start, and the verdict beside the true answer at the end.

use graphmoot_core::dataset::{CaseId, Question, Split, Target};
use graphmoot_core::gmagent::{Change, DebateOutcome, WhatIf};
use graphmoot_core::wording::{clipped, counted, listed};
use leptos::prelude::*;

use super::player::Player;
use super::tour::kind_in_words;
use super::vote::is_vote_no_gnns_own;
use crate::browser::Route;
use crate::components::{Tone, badge, muted};
use crate::pages::analysis::case::no_debate_notice;
use crate::pages::analysis::loading::SAMPLE;

const ABOUT_THE_SAMPLE: &str = "Each node is a Debian package, and each edge a dependency.";
const ABOUT_AN_ASKED_PAIR: &str = "This is one of the pairs that you asked about.";
const ABOUT_A_TEST_PAIR: &str =
    "As a test, some real edges were hidden and mixed with unlinked pairs. This is one of those.";
const NOT_KNOWN: &str = "not known";
const MAX_LISTED_CLASSES: usize = 16;
const MAX_TITLE_CHARS: usize = 60;

pub fn opening_view(player: Player, case: CaseId) -> AnyView {
    let explorer = player.explorer;
    let state = explorer.state.read_untracked();
    let title = clipped(&explorer.title(case), MAX_TITLE_CHARS);
    let question = match state.question.target {
        Target::OneLabel => format!("Which class does “{title}” belong to?"),
        Target::SeveralLabels => format!("Which classes apply to “{title}”?"),
        Target::Link => "Is there a hidden link between these two nodes?".to_owned(),
    };
    let opinions = state.gnns.opinions(case);
    let (outside, gnns): (Vec<_>, Vec<_>) = opinions.iter().partition(|(agent, _)| agent.is_outside());
    let mut agents = vec![format!("{} (GNNs)", counted(gnns.len(), "graph neural network"))];
    agents.extend(outside.iter().map(|(agent, _)| format!("the model {agent}")));
    let agents = listed(&agents);
    let vote = player.words(&state.gnns.vote(case).answer);
    let finding = match opinions.len() {
        1 => "Its answer is ",
        _ if is_vote_no_gnns_own(player, case) => {
            "Their vote combines their probabilities, and picks an answer that none ranks first: "
        }
        _ if state.gnns.disagree_on(case) => "They disagree, and their vote is ",
        _ => "They agree on ",
    };
    let classes = class_list(&state.question);
    let about_the_pair = explorer
        .predicts_links()
        .then(|| muted(if state.split(case) == Split::Unlabelled { ABOUT_AN_ASKED_PAIR } else { ABOUT_A_TEST_PAIR }));
    let has_debate = Memo::new(move |_| explorer.state.read().debates.contains_key(&case));
    let what_follows = move || if has_debate.get() { introduction(player) } else { not_debated(player, case) };
    view! {
        <article class="speech opening">
            {is_sample().then(|| muted(ABOUT_THE_SAMPLE))} <h2>{question}</h2> {classes} {about_the_pair}
            <p class="words">{format!("First, {agents} predicted it. {finding}")} <strong>{vote}</strong> "."</p>
            {what_follows}
        </article>
    }
    .into_any()
}

fn is_sample() -> bool {
    matches!(Route::current(), Route::Replay(path) if path.split('/').next() == Some(SAMPLE))
}

/// The answers to choose among. Each one's description is its tooltip.
fn class_list(question: &Question) -> Option<AnyView> {
    if question.target == Target::Link || question.classes.len() > MAX_LISTED_CLASSES {
        return None;
    }
    let entry = |(class, name): (usize, &String)| {
        view! { <li title=question.description(class).map(str::to_owned)>{name.clone()}</li> }
    };
    let entries = question.classes.iter().enumerate().map(entry).collect_view();
    Some(view! { <ul class="classes">{entries}</ul> }.into_any())
}

fn introduction(player: Player) -> AnyView {
    let settings = &player.explorer.spec.read_value().settings;
    let text = if settings.single_llm {
        "Now one language model answers alone.".to_owned()
    } else {
        let experts = counted(settings.experts.len(), "expert");
        format!("Now a panel of {experts} debates it. Each expert is a language model with a role of its own.")
    };
    view! { <p class="words">{text}</p> }.into_any()
}

fn not_debated(player: Player, case: CaseId) -> AnyView {
    let explorer = player.explorer;
    let vote = player.words(&explorer.state.read_untracked().gnns.vote(case).answer);
    view! {
        {no_debate_notice(explorer, case)}
        <dl class="stage-outcome">{answer_box("GNN vote", vote, "")} {truth_box(player, case)}</dl>
    }
    .into_any()
}

fn answer_box(title: &'static str, answer: String, class: &'static str) -> AnyView {
    view! {
        <div class=class>
            <dt>{title}</dt>
            <dd>{answer}</dd>
        </div>
    }
    .into_any()
}

fn truth_box(player: Player, case: CaseId) -> AnyView {
    match player.explorer.true_answer(case) {
        Some(truth) => answer_box("True answer", truth, "truth"),
        None => answer_box("True answer", NOT_KNOWN.to_owned(), "truth unknown"),
    }
}

fn headline(outcome: &DebateOutcome) -> &'static str {
    match (outcome.change, outcome.is_right) {
        (Some(Change::Fixed), _) => "✓ The panel fixed the GNNs' mistake",
        (Some(Change::Broken), _) => "✗ The panel broke a right answer",
        (Some(Change::StillRight), _) => "✓ The answer stays right",
        (Some(Change::StillWrong), _) => "✗ The answer is still wrong",
        (None, Some(true)) => "✓ The vote is right",
        (None, Some(false)) => "✗ The vote is wrong",
        (None, None) => "The debate has ended",
    }
}

pub fn verdict_view(player: Player, case: CaseId) -> AnyView {
    let explorer = player.explorer;
    let gnn_vote = player.words(&explorer.state.read_untracked().gnns.vote(case).answer);
    let outcome = Memo::new(move |_| player.read(|stage, _| stage.outcome(&explorer.key.get_untracked())));
    let outcome_view = move |outcome: DebateOutcome| {
        let class = match outcome.is_right {
            Some(true) => "verdict-box right",
            Some(false) => "verdict-box wrong",
            None => "verdict-box",
        };
        view! {
            <h2>{headline(&outcome)}</h2>
            <dl class="stage-outcome">
                {answer_box("GNN vote", gnn_vote.clone(), "")}
                {answer_box("Verdict", player.words(&outcome.verdict), class)} {truth_box(player, case)}
            </dl>
            <p class="muted">{outcome.note}</p>
        }
    };
    let is_imagined = move || player.what_if.get() != WhatIf::default();
    view! {
        <article class="speech closing">
            {move || is_imagined().then(|| badge("what if: this is not how the real vote was counted", Tone::Accent))}
            {move || outcome.get().map(&outcome_view)} {move || next_button(player, case)}
        </article>
    }
    .into_any()
}

fn next_button(player: Player, case: CaseId) -> Option<AnyView> {
    let tour = player.tour.get();
    let next = tour.after(case)?;
    let kind = tour.stops.iter().find(|stop| stop.case == Some(next))?.kind;
    let button = view! {
        <button type="button" class="primary" on:click=move |_| player.explorer.go_to_stage(next)>
            {format!("Next: {}", kind_in_words(kind))}
        </button>
    };
    Some(button.into_any())
}
