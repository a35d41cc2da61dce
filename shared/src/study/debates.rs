//! A GMAgent debate as an item, and the corrections to a data set that a study of them gives.

use std::collections::{BTreeSet, HashMap};

use super::ready::{BETTER_LABEL, DATA_LABEL, WHO_WAS_RIGHT};
use super::{Candidate, Choice, Exhibit, FieldKind, Findings, Item, Mark, Origin, Plan, Role};
use crate::chat::without_reasoning;
use crate::dataset::{Answer, AnswerKey, CaseId, Dataset, Target};
use crate::gmagent::{AnalysisSpec, AnalysisState, Change, Debate, Turn};
use crate::random::{Purpose, Stream};

/// The debates of one run.
pub struct Debates {
    pub run: String,
    pub spec: AnalysisSpec,
    pub dataset: Dataset,
    pub state: AnalysisState,
    pub key: AnswerKey,
}

impl Debates {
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

    /// The debates that ended with an answer, about a case that has a label.
    pub fn candidates(&self) -> Vec<Candidate> {
        let candidate = |&case: &CaseId| {
            let change = self.change(case)?;
            let origin = Origin {
                run: self.run.clone(),
                id: self.state.question.title(&self.dataset, case),
                model: self.spec.model.clone()?,
                operation: "debate".to_owned(),
                outcome: outcome_name(change).to_owned(),
            };
            Some(Candidate { origin, is_correct: matches!(change, Change::Fixed | Change::StillRight) })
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
            role: Role::Task,
            exhibit: self.exhibit(case, label)?,
            machine: [(WHO_WAS_RIGHT.to_owned(), Mark::choice(who_was_right(self.change(case)?)))].into(),
            node_labels: node.map(|node| node.labels.clone()).unwrap_or_default(),
            origin,
        })
    }

    /// A gold item, from a case whose label agrees with the GNN vote. For about half of the `number`s it shows the
    /// least likely class as the data's label, which a worker should then mark as wrong.
    pub fn plant(&self, origin: Origin, number: u64, plan: &Plan) -> Option<Item> {
        let case =
            self.case_of(&origin).filter(|&case| self.label(case) == Some(&self.state.gnns.vote(case).answer))?;
        let mut item = self.item(origin)?;
        let is_swapped = Stream::new(plan.sample.seed, Purpose::Study, [1, number]).below(2) == 1;
        if is_swapped {
            let chances = self.state.gnns.mean_probabilities(case);
            let least_likely = (0..chances.len()).min_by(|&a, &b| chances[a].total_cmp(&chances[b]));
            item.exhibit = self.exhibit(case, self.state.question.words(&Answer::of(least_likely)))?;
        }
        item.machine = [(DATA_LABEL.to_owned(), Mark::choice(if is_swapped { "wrong" } else { "right" }))].into();
        item.origin.outcome = "planted".to_owned();
        Some(item)
    }

    fn exhibit(&self, case: CaseId, label: String) -> Option<Exhibit> {
        let debate = self.state.debates.get(&case)?;
        let question = &self.state.question;
        let facts = [
            ("The data set's label", label),
            ("The GNNs say", question.words(&self.state.gnns.vote(case).answer)),
            ("The experts say", question.words(&self.experts_answer(case)?)),
        ];
        let exhibit = Exhibit {
            is_debate: true,
            facts: facts.map(|(name, value)| [name.to_owned(), value]).into(),
            background: debate.evidence.description.clone(),
            text: self.transcript(debate),
            ..Exhibit::default()
        };
        exhibit.is_readable().then(|| exhibit.without_names(self.spec.models()))
    }

    fn transcript(&self, debate: &Debate) -> String {
        let mut text = String::new();
        for (number, round) in (1..).zip(&debate.rounds) {
            let names = self.spec.settings.experts.iter().map(|expert| expert.name.as_str());
            let turns = names.zip(&round.experts).chain([("Summary", &round.summary)]);
            for (name, Turn { attempts }) in turns {
                if let Some(said) = attempts.last().and_then(|attempt| without_reasoning(&attempt.text)) {
                    text += &format!("ROUND {number}, {}\n{}\n\n", name.to_uppercase(), said.trim());
                }
            }
        }
        text.trim_end().to_owned()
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

fn outcome_name(change: Change) -> &'static str {
    match change {
        Change::Fixed => "fixed",
        Change::Broken => "broken",
        Change::StillRight => "still_right",
        Change::StillWrong => "still_wrong",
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

#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    pub node: String,
    pub from: Vec<String>,
    pub to: Vec<String>,
}

/// Why a study's corrections cannot be applied to a data set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum CorrectionError {
    #[error("the study {study} has no settled correction to a node's label")]
    NoCorrections { study: String },
    #[error("the study corrects {node:?}, which the data lacks")]
    NoSuchNode { node: String },
    #[error("the study corrects {node:?} in two ways: settle its items alike")]
    Conflicting { node: String },
    #[error("{node:?} no longer has the label that the study corrects")]
    LabelChanged { node: String },
}

impl Findings {
    /// The settled items that call a node's label wrong, and name a better one.
    pub fn corrections(&self) -> Vec<Correction> {
        let wrong = self.settled().filter(|(_, label)| label.get(DATA_LABEL) == Some(&Mark::choice("wrong")));
        let correction = |(item, label): (&Item, &super::Answers)| {
            let to = match label.get(BETTER_LABEL)? {
                Mark::Choice(class) => vec![class.clone()],
                Mark::Choices(classes) => classes.clone(),
                _ => return None,
            };
            let node = item.origin.id.clone();
            let from = item.node_labels.clone();
            (!from.is_empty() && from != to).then_some(Correction { node, from, to })
        };
        wrong.filter_map(correction).collect()
    }

    /// Applies the corrections to the data set. Returns how many labels changed.
    pub fn correct(&self, dataset: &mut Dataset) -> Result<usize, CorrectionError> {
        let corrections = self.corrections();
        if corrections.is_empty() {
            return Err(CorrectionError::NoCorrections { study: self.study.id.clone() });
        }
        let positions: HashMap<String, usize> = dataset.nodes.iter().map(|node| node.id.clone()).zip(0..).collect();
        let mut applied = HashMap::new();
        let mut changed = 0;
        for Correction { node, from, to } in corrections {
            let Some(&position) = positions.get(&node) else { return Err(CorrectionError::NoSuchNode { node }) };
            if applied.insert(position, to.clone()).is_some_and(|earlier| earlier != to) {
                return Err(CorrectionError::Conflicting { node });
            }
            let labels = &mut dataset.nodes[position].labels;
            if *labels == from {
                *labels = to;
                changed += 1;
            } else if *labels != to {
                return Err(CorrectionError::LabelChanged { node });
            }
        }
        dataset.name += if self.study.plan.simulated { ", with simulated corrections" } else { ", corrected" };
        Ok(changed)
    }
}
