//! From each item's labels to its final one, or to a dispute.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Alpha, Answers, Coincidences, Field, FieldKind, Ledger, Observation, Role, StudyStatus, dawid_skene};

#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::IntoStaticStr,
    strum::VariantArray,
)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Standing {
    /// It lacks labels.
    Open,
    Disputed,
    /// These two count as settled.
    Agreed,
    Decided,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Consensus {
    pub item: usize,
    pub labels: usize,
    /// What more than half of the labels say.
    pub majority: Answers,
    pub dawid_skene: Answers,
    /// Each a sentence.
    pub disputes: Vec<String>,
    pub standing: Standing,
    /// The lead's decision, or else an undisputed majority.
    pub settled: Option<Answers>,
}

/// The counted answers to one field of one task.
pub(super) struct Votes {
    /// Each a worker, and what that worker picked.
    picks: Vec<(usize, BTreeSet<usize>)>,
    /// For each thing that can be picked, how many did.
    counts: Vec<usize>,
}

impl Votes {
    fn majority(&self) -> BTreeSet<usize> {
        (0..self.counts.len()).filter(|&pick| 2 * self.counts[pick] > self.picks.len()).collect()
    }

    /// Leaving a choice blank is an answer too, and can have the majority.
    fn is_split(&self, kind: FieldKind) -> bool {
        let voters = self.picks.len();
        let answered = self.counts.iter().sum::<usize>();
        match kind {
            FieldKind::Single => self.majority().is_empty() && 2 * answered >= voters,
            FieldKind::Multiple => self.counts.iter().any(|count| 2 * count == voters),
            FieldKind::Cells | FieldKind::Spans | FieldKind::Comment => false,
        }
    }
}

/// Over all tasks: for one option against the rest, or else for the whole field. A blank is missing data, except in a multiple choice.
pub(super) fn agreement(field: &Field, votes: &[Votes], option: Option<usize>) -> Alpha {
    let coincidences = |Votes { picks, counts }: &Votes| {
        let raters = picks.iter().filter(|(_, picked)| field.kind == FieldKind::Multiple || !picked.is_empty()).count();
        let mut found = Coincidences::default();
        match (option, field.kind) {
            (Some(option), _) => found.add_unit(0, &[counts[option], raters - counts[option]]),
            (None, FieldKind::Single) => found.add_unit(0, counts),
            (None, kind) => counts.iter().enumerate().for_each(|(pick, &count)| {
                found.add_unit(if kind == FieldKind::Multiple { pick } else { 0 }, &[count, raters - count]);
            }),
        }
        found
    };
    Alpha::of(&votes.iter().map(coincidences).collect::<Vec<_>>())
}

/// By task. A multiple choice is a yes or no on each option.
fn likeliest(field: &Field, votes: &[Votes]) -> Vec<BTreeSet<usize>> {
    let fitted = |classes: usize, class_of: &dyn Fn(&BTreeSet<usize>) -> Option<usize>| {
        let picks = votes.iter().enumerate().flat_map(|(item, votes)| votes.picks.iter().map(move |pick| (item, pick)));
        let seen = picks
            .filter_map(|(item, (rater, picked))| Some(Observation { item, rater: *rater, class: class_of(picked)? }));
        let best = |belief: Vec<f64>| (0..classes).rev().max_by(|&a, &b| belief[a].total_cmp(&belief[b]));
        dawid_skene(&seen.collect::<Vec<_>>(), votes.len(), classes).into_iter().map(best).collect::<Vec<_>>()
    };
    let mut picked = vec![BTreeSet::new(); votes.len()];
    if field.kind == FieldKind::Single {
        let classes = fitted(field.options.len(), &|picked| picked.first().copied());
        picked.iter_mut().zip(classes).for_each(|(picked, class)| picked.extend(class));
    }
    for option in (0..field.options.len()).filter(|_| field.kind == FieldKind::Multiple) {
        let sides = fitted(2, &|picked| Some(picked.contains(&option).into()));
        picked.iter_mut().zip(sides).for_each(|(picked, side)| picked.extend((side == Some(1)).then_some(option)));
    }
    let has_votes = |votes: &Votes| votes.counts.iter().any(|count| *count > 0);
    picked
        .into_iter()
        .zip(votes)
        .map(|(picked, votes)| if has_votes(votes) { picked } else { BTreeSet::new() })
        .collect()
}

impl Ledger {
    /// By task.
    pub(super) fn votes(&self, field: &Field) -> Vec<Votes> {
        let votes = |item: usize| {
            let exhibit = &self.study.items[item].exhibit;
            let counted = self.counted(item).into_iter();
            let picks: Vec<_> =
                counted.map(|(worker, label)| (worker, field.picked(&label.answers, exhibit))).collect();
            let mut counts = vec![0; field.pickable(exhibit)];
            picks.iter().flat_map(|(_, picked)| picked).for_each(|&pick| counts[pick] += 1);
            Votes { picks, counts }
        };
        self.study.with_role(Role::Task).map(votes).collect()
    }

    /// By task.
    pub(super) fn consensus(&self) -> Vec<Consensus> {
        let blank = |item: usize| Consensus {
            item,
            labels: self.counted(item).len(),
            majority: Answers::new(),
            dawid_skene: Answers::new(),
            disputes: Vec::new(),
            standing: Standing::Open,
            settled: None,
        };
        let mut all: Vec<Consensus> = self.study.with_role(Role::Task).map(blank).collect();
        for field in &self.study.plan.fields {
            let votes = self.votes(field);
            for ((own, votes), likeliest) in all.iter_mut().zip(&votes).zip(likeliest(field, &votes)) {
                let item = &self.study.items[own.item];
                let majority = votes.majority();
                let entry = |picked| Some((field.id.clone(), field.mark(picked, &item.exhibit)?));
                own.majority.extend(entry(&majority));
                own.dawid_skene.extend(entry(&likeliest));
                let dispute = match item.machine.get(&field.id) {
                    _ if own.labels == 0 => continue,
                    _ if votes.is_split(field.kind) => "there is no majority",
                    Some(mark) if own.majority.get(&field.id) != Some(mark) => "the majority contradicts the machine",
                    // Where all agree, a model of their habits is no reason to ask the lead.
                    _ if majority.is_empty() || votes.picks.iter().all(|(_, picked)| *picked == majority) => continue,
                    _ if field.kind == FieldKind::Single && majority != likeliest => {
                        "Dawid-Skene contradicts the majority"
                    }
                    _ => continue,
                };
                own.disputes.push(format!("{}: {dispute}", field.id));
            }
        }
        for own in &mut all {
            let is_complete = own.labels == self.study.plan.labels_per_item;
            (own.standing, own.settled) = match self.decisions.get(&own.item) {
                Some(decision) => (Standing::Decided, Some(decision.clone())),
                None if is_complete && own.disputes.is_empty() => (Standing::Agreed, Some(own.majority.clone())),
                None if is_complete => (Standing::Disputed, None),
                None if own.labels > 0 && self.status == StudyStatus::Closed => {
                    own.disputes.push("the study closed before it had all its labels".to_owned());
                    (Standing::Disputed, None)
                }
                None => (Standing::Open, None),
            };
        }
        all
    }
}
