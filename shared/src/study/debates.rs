//! A GMAgent debate as an item of a study.

use std::collections::BTreeSet;

use super::debate_exhibit::debate_exhibit;
use super::sample::{Candidate, Doubt};
use super::setup::{
    BETTER_LABEL, Choice, DATA_LABEL, Exhibit, FieldKind, Item, ItemRole, Mark, Omission, Origin, Plan, WHO_WAS_RIGHT,
};
use crate::dataset::{Answer, AnswerKey, CaseId, Dataset, Target};
use crate::gmagent::{AnalysisSpec, AnalysisState, Change};
use crate::wording::clipped;

/// The debates of one run.
pub struct DebateSource {
    pub run: String,
    pub spec: AnalysisSpec,
    pub dataset: Dataset,
    pub state: AnalysisState,
    pub key: AnswerKey,
}

impl DebateSource {
    fn label(&self, case: CaseId) -> Option<&Answer> {
        self.key.answers.get(&case).or_else(|| self.state.trial_answer(case))
    }

    /// The commonest answer in the last round. A tie goes to the earlier expert.
    fn experts_answer(&self, case: CaseId) -> Option<Answer> {
        let votes = self.state.last_votes(case)?;
        let answers: Vec<&Answer> = votes.iter().flatten().map(|vote| &vote.answer).collect();
        let count = |answer: &&Answer| answers.iter().filter(|other| *other == answer).count();
        answers.iter().copied().rev().max_by_key(count).cloned()
    }

    /// What the experts' answer would have done to the GNN vote, by the data's label.
    fn change(&self, case: CaseId) -> Option<Change> {
        Some(Change::of(&self.state.gnns.vote(case).answer, &self.experts_answer(case)?, self.label(case)?))
    }

    /// Whether one expert's change of mind would have put another answer ahead.
    fn is_close_vote(&self, case: CaseId) -> bool {
        let votes = self.state.last_votes(case).unwrap_or_default();
        let answers: Vec<&Answer> = votes.iter().flatten().map(|vote| &vote.answer).collect();
        let count = |answer: &Answer| answers.iter().filter(|other| **other == answer).count();
        let Some(winner) = self.experts_answer(case) else { return false };
        answers.iter().any(|&rival| *rival != winner && count(rival) + 1 >= count(&winner))
    }

    /// One for each debate. Only those that ended with an answer, about a case that has a label, can be drawn.
    pub fn candidates(&self) -> Vec<Candidate> {
        let candidate = |&case: &CaseId| {
            let change = self.change(case);
            let origin = Origin {
                run: self.run.clone(),
                id: self.state.question.title(&self.dataset, case),
                model: self.spec.model.clone()?,
                operation: "debate".to_owned(),
                outcome: change.map_or("unlabelled", outcome_name).to_owned(),
            };
            Some(Candidate {
                origin,
                is_correct: matches!(change, Some(Change::Fixed | Change::StillRight)),
                class: change.map_or("", outcome_title),
                doubt: self.is_close_vote(case).then_some(Doubt::CloseVote),
                problem: case.index() as u64,
                omission: change.is_none().then_some(Omission::Unlabelled),
            })
        };
        self.state.debates.keys().filter_map(candidate).collect()
    }

    fn case_of(&self, origin: &Origin) -> Option<CaseId> {
        self.state.debates.keys().copied().find(|&case| self.state.question.title(&self.dataset, case) == origin.id)
    }

    pub fn item(&self, origin: Origin) -> Option<Item> {
        let case = self.case_of(&origin)?;
        let question = &self.state.question;
        let label = self.key.words(case).or_else(|| Some(question.words(self.label(case)?)))?;
        let node = self.dataset.nodes.get(case.index()).filter(|_| question.target != Target::Link);
        Some(Item {
            role: ItemRole::Task,
            exhibit: self.exhibit(case, label)?,
            machine: [(WHO_WAS_RIGHT.to_owned(), Mark::choice(who_was_right(self.change(case)?)))].into(),
            node_labels: node.map(|node| node.labels.clone()).unwrap_or_default(),
            reason: String::new(),
            draw: None,
            problem: None,
            origin,
        })
    }

    /// Whether every expert ended on the data's label, and the GNNs voted for another.
    pub(super) fn only_gnns_dissent(&self, origin: &Origin) -> bool {
        let Some(case) = self.case_of(origin) else { return false };
        let votes = self.state.last_votes(case).unwrap_or_default();
        let all_agree = votes.iter().all(|vote| vote.as_ref().map(|vote| &vote.answer) == self.label(case));
        all_agree && self.change(case) == Some(Change::Fixed)
    }

    /// A gold item, from a case whose label the GNN vote or all the experts gave too. If `is_swapped`, it shows the
    /// least likely class as the data's label, which a worker should then mark as wrong. That class is the GNNs'
    /// choice, so it needs a case that they got right.
    pub fn gold_item(&self, origin: Origin, is_swapped: bool) -> Option<Item> {
        let case = self.case_of(&origin)?;
        let gnns_agree = self.label(case) == Some(&self.state.gnns.vote(case).answer);
        if !gnns_agree && (is_swapped || !self.only_gnns_dissent(&origin)) {
            return None;
        }
        let mut item = self.item(origin)?;
        let fitting = self.state.question.words(self.label(case)?);
        item.reason = format!("“{fitting}” is the real label. {}", clues(&item.exhibit, &[&fitting])?);
        if is_swapped {
            let chances = self.state.gnns.vote_probabilities(case);
            let least_likely = (0..chances.len()).min_by(|&a, &b| chances[a].total_cmp(&chances[b]));
            let shown = self.state.question.words(&Answer::of(least_likely));
            if shown == fitting {
                return None;
            }
            let clues = clues(&item.exhibit, &[&fitting, &shown])?;
            item.reason = format!("The real label is “{fitting}”, and we put “{shown}” in its place. {clues}");
            item.exhibit = self.exhibit(case, shown)?;
        }
        item.machine = [(DATA_LABEL.to_owned(), Mark::choice(if is_swapped { "wrong" } else { "right" }))].into();
        item.origin.outcome = "planted".to_owned();
        Some(item)
    }

    fn exhibit(&self, case: CaseId, label: String) -> Option<Exhibit> {
        let question = &self.state.question;
        let facts = [
            ("The data set's label", label),
            ("The voters say", question.words(&self.state.gnns.vote(case).answer)),
            ("The experts say", question.words(&self.experts_answer(case)?)),
        ];
        let facts = facts.map(|(name, value)| [name.to_owned(), value]).into();
        let exhibit = Exhibit { facts, ..debate_exhibit(&self.state, &self.dataset, &self.spec.settings, case)? };
        exhibit.is_readable().then(|| exhibit.without_names(self.spec.models()))
    }

    /// Offers the runs' classes in the field that asks for a better label. For links that field is removed.
    pub fn offer_classes(runs: &[Self], plan: &mut Plan) {
        let of_nodes = || runs.iter().map(|run| &run.state.question).filter(|question| question.target != Target::Link);
        let classes: BTreeSet<&String> = of_nodes().flat_map(|question| &question.classes).collect();
        plan.fields.retain_mut(|field| {
            if field.id != BETTER_LABEL || !field.options.is_empty() {
                return true;
            }
            field.options = classes.iter().map(|&class| Choice { id: class.clone(), text: class.clone() }).collect();
            if of_nodes().any(|question| question.target == Target::SeveralLabels) {
                field.kind = FieldKind::Multiple;
            }
            classes.len() > 1
        });
    }
}

/// What a worker could have gone by: the case's description, and those of the `labels`.
fn clues(exhibit: &Exhibit, labels: &[&String]) -> Option<String> {
    const MAX_QUOTED_CHARS: usize = 200;
    let debate = exhibit.debate.as_ref()?;
    let mut text = format!("The description says: {}.", clipped(&debate.subject, MAX_QUOTED_CHARS));
    for [class, description] in &debate.classes {
        if labels.contains(&class) && !description.is_empty() {
            text += &format!(" “{class}” means: {}.", description.trim_end_matches('.'));
        }
    }
    Some(text)
}

fn outcome_name(change: Change) -> &'static str {
    match change {
        Change::Fixed => "fixed",
        Change::Broken => "broken",
        Change::StillRight => "still_right",
        Change::StillWrong => "still_wrong",
    }
}

fn outcome_title(change: Change) -> &'static str {
    match change {
        Change::Fixed => "Only the experts right",
        Change::Broken => "Only the GNNs right",
        Change::StillRight => "Both right",
        Change::StillWrong => "Neither right",
    }
}

fn who_was_right(change: Change) -> &'static str {
    match change {
        Change::Fixed => "experts",
        Change::Broken => "gnns",
        Change::StillRight => "both",
        Change::StillWrong => "neither",
    }
}
