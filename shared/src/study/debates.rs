//! A GMAgent debate as an item, and the corrections to a data set that a study of them gives.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use super::setup::{BETTER_LABEL, DATA_LABEL, WHO_WAS_RIGHT};
use super::{Candidate, Choice, Exhibit, FieldKind, Findings, Item, ItemRole, Mark, Origin, Plan};
use crate::api::AnalysisSpec;
use crate::chat::without_reasoning;
use crate::dataset::{Answer, AnswerKey, CaseId, Dataset, Target};
use crate::gmagent::{AnalysisState, Change, Debate, Turn};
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

    /// The commonest in the last round, and of several the first expert's.
    fn experts_answer(&self, case: CaseId) -> Option<Answer> {
        let answers: Vec<Answer> = self.state.last_voices(case)?.into_iter().flatten().map(|it| it.answer).collect();
        answers.iter().rev().max_by_key(|answer| answers.iter().filter(|other| other == answer).count()).cloned()
    }

    /// What the experts would have done to the GNN vote, and so who was right by the data's label.
    fn outcome(&self, case: CaseId) -> Option<[&'static str; 2]> {
        Some(match Change::of(&self.state.gnns.vote(case).answer, &self.experts_answer(case)?, self.label(case)?) {
            Change::Fixed => ["fixed", "experts"],
            Change::Broken => ["broken", "gnns"],
            Change::StillRight => ["still_right", "both"],
            Change::StillWrong => ["still_wrong", "neither"],
        })
    }

    /// The debates that ended with an answer, about a case that has a label.
    pub fn candidates(&self) -> Vec<Candidate> {
        let candidate = |&case: &CaseId| {
            let [outcome, _] = self.outcome(case)?;
            let origin = Origin {
                run: self.run.clone(),
                id: self.state.question.title(&self.dataset, case),
                model: self.spec.model.clone()?,
                operation: "debate".to_owned(),
                outcome: outcome.to_owned(),
            };
            Some(Candidate { origin, is_correct: matches!(outcome, "fixed" | "still_right") })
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
            machine: [(WHO_WAS_RIGHT.to_owned(), Mark::choice(self.outcome(case)?[1]))].into(),
            node_labels: node.map(|node| node.labels.clone()).unwrap_or_default(),
            origin,
        })
    }

    /// Only where the data and the GNNs agree. Half of the `number`s show the least likely class as the data's label.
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
        "planted".clone_into(&mut item.origin.outcome);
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
                    let _ = write!(text, "ROUND {number}, {}\n{}\n\n", name.to_uppercase(), said.trim());
                }
            }
        }
        text.trim_end().to_owned()
    }

    /// Gives the question about a better label the runs' classes. For links it has no use.
    pub fn offer_classes(runs: &[Self], plan: &mut Plan) {
        let of_nodes = || runs.iter().map(|run| &run.state.question).filter(|it| it.target != Target::Link);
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

#[derive(Clone, Debug, PartialEq)]
pub struct Correction {
    pub node: String,
    pub from: Vec<String>,
    pub to: Vec<String>,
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

    /// Returns how many labels it changed.
    pub fn correct(&self, dataset: &mut Dataset) -> Result<usize, String> {
        let corrections = self.corrections();
        let mut changed = 0;
        if corrections.is_empty() {
            return Err(format!("the study {} has no settled correction to a node's label", self.study.id));
        }
        let positions: HashMap<String, usize> = dataset.nodes.iter().map(|node| node.id.clone()).zip(0..).collect();
        let mut made = HashMap::new();
        for Correction { node, from, to } in corrections {
            let at =
                *positions.get(&node).ok_or_else(|| format!("the study corrects {node:?}, which the data lacks"))?;
            let labels = &mut dataset.nodes[at].labels;
            if made.insert(at, to.clone()).is_some_and(|earlier| earlier != to) {
                return Err(format!("the study corrects {node:?} in two ways: settle its items alike"));
            } else if *labels == from {
                (*labels, changed) = (to, changed + 1);
            } else if *labels != to {
                return Err(format!("{node:?} no longer has the label that the study corrects"));
            }
        }
        dataset.name += if self.study.plan.simulated { ", with simulated corrections" } else { ", corrected" };
        Ok(changed)
    }
}
