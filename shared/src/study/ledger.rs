//! What has happened in a study, and the state that it adds up to.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::worker::{Label, Progress, Visit};
use super::{Answers, Ending, Guidelines, Item, Plan, Prolific, Role, Submission, Worker, scheme};
use crate::names::Named;
use crate::wording::clipped;

/// What never changes once a study is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Study {
    pub id: String,
    /// The secret part of the workers' link.
    pub invitation: String,
    /// RFC 3339, in UTC.
    pub created: String,
    pub plan: Plan,
    pub items: Vec<Item>,
}

impl Study {
    /// Keeps of the machine's answers what the scheme takes. A check is of no use without one.
    pub fn admit(plan: &Plan, item: Item, role: Role) -> Option<Item> {
        let machine = scheme::fitting(&plan.fields, &item.machine, &item.exhibit);
        (role == Role::Task || !machine.is_empty()).then_some(Item { role, machine, ..item })
    }

    pub(super) fn with_role(&self, role: Role) -> impl Iterator<Item = usize> {
        (0..self.items.len()).filter(move |&item| self.items[item].role == role)
    }
}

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
pub enum StudyStatus {
    Open,
    Paused,
    Closed,
}

/// What the lead can do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = StudyAction))]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub enum Action {
    SetStatus {
        status: StudyStatus,
    },
    ReviseGuidelines {
        guidelines: Guidelines,
    },
    Exclude {
        worker: String,
        is_excluded: bool,
    },
    /// Without answers, it takes a decision back.
    Settle {
        item: usize,
        answers: Option<Answers>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// With consent. `token` is the hash of the browser's secret; a second browser joins again.
    Joined {
        token: String,
        prolific: Option<Prolific>,
    },
    Given {
        item: usize,
    },
    Renewed {
        position: usize,
    },
    Lapsed {
        position: usize,
    },
    Skipped {
        position: usize,
    },
    Labelled(Submission),
    Ended(Ending),
    Led(Action),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// In Unix milliseconds.
    pub at: i64,
    /// Whom it is about. Without that worker's entries, the others still add up.
    pub worker: Option<String>,
    pub event: Event,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ledger {
    pub study: Arc<Study>,
    pub status: StudyStatus,
    /// Version 1 first.
    pub guidelines: Vec<Guidelines>,
    pub workers: Vec<Worker>,
    pub(super) by_token: HashMap<String, usize>,
    by_id: HashMap<String, usize>,
    /// For each item, who was given it and at which position.
    pub(super) visitors: Vec<Vec<(usize, usize)>>,
    pub(super) decisions: BTreeMap<usize, Answers>,
    label_count: usize,
    unsaved: Vec<Entry>,
}

impl Ledger {
    pub fn new(study: Arc<Study>) -> Self {
        Self {
            status: StudyStatus::Open,
            guidelines: vec![study.plan.guidelines.clone()],
            workers: Vec::new(),
            by_token: HashMap::new(),
            by_id: HashMap::new(),
            visitors: vec![Vec::new(); study.items.len()],
            decisions: BTreeMap::new(),
            label_count: 0,
            unsaved: Vec::new(),
            study,
        }
    }

    /// The entries made since the last call. No reply may go out before they are stored.
    pub fn take_unsaved(&mut self) -> Vec<Entry> {
        std::mem::take(&mut self.unsaved)
    }

    pub(super) fn record(&mut self, at: i64, worker: Option<String>, event: Event) -> Result<(), String> {
        let entry = Entry { at, worker, event };
        self.apply(&entry).map(|()| self.unsaved.push(entry))
    }

    pub fn lead(&mut self, action: Action, now: i64) -> Result<(), String> {
        let worker = if let Action::Exclude { worker, .. } = &action { Some(worker.clone()) } else { None };
        self.record(now, worker, Event::Led(action))
    }

    pub fn worker(&self, id: &str) -> Result<usize, String> {
        self.by_id.get(id).copied().ok_or_else(|| format!("there is no worker {:?}", clipped(id, 40)))
    }

    pub(super) fn item(&self, item: usize) -> Result<&Item, String> {
        self.study.items.get(item).ok_or_else(|| format!("there is no item {item}"))
    }

    /// An entry that does not fit changes nothing.
    pub fn apply(&mut self, Entry { at, worker, event }: &Entry) -> Result<(), String> {
        let id = worker.as_deref().unwrap_or_default();
        let until = at.saturating_add((self.study.plan.lease_minutes * 60_000.0) as i64);
        match event {
            Event::Led(action) => self.apply_action(action)?,
            Event::Joined { token, prolific } => {
                let number = *self.by_id.entry(id.to_owned()).or_insert(self.workers.len());
                if number == self.workers.len() {
                    self.workers.push(Worker { id: id.to_owned(), prolific: prolific.clone(), ..Worker::default() });
                }
                self.by_token.insert(token.clone(), number);
            }
            &Event::Given { item } => {
                let number = self.item(item).and_then(|_| self.worker(id))?;
                let worker = &mut self.workers[number];
                if worker.visits.iter().any(|visit| visit.item == item) {
                    return Err(format!("{id} is given item {item} twice"));
                }
                self.visitors[item].push((number, worker.visits.len()));
                worker.visits.push(Visit { item, given_at: *at, progress: Progress::Open { until } });
                worker.ending = None;
            }
            &Event::Renewed { position } => self.move_on(id, position, Progress::Open { until })?,
            &Event::Lapsed { position } => self.move_on(id, position, Progress::Lapsed)?,
            &Event::Skipped { position } => self.move_on(id, position, Progress::Skipped)?,
            Event::Labelled(submission) => self.apply_label(id, submission, *at)?,
            &Event::Ended(ending) => {
                let number = self.worker(id)?;
                self.workers[number].ending = Some(ending);
            }
        }
        Ok(())
    }

    pub(super) fn visit(&self, worker: usize, position: usize) -> Result<&Visit, String> {
        self.workers[worker].visits.get(position).ok_or_else(|| format!("there is no item at position {position}"))
    }

    fn move_on(&mut self, id: &str, position: usize, progress: Progress) -> Result<(), String> {
        let number = self.worker(id)?;
        self.visit(number, position)?;
        self.workers[number].visits[position].progress = progress;
        Ok(())
    }

    fn apply_label(&mut self, id: &str, submission: &Submission, at: i64) -> Result<(), String> {
        let Submission { key, position, answers, seconds, guidelines_version } = submission;
        let number = self.worker(id)?;
        let visit = self.visit(number, *position)?;
        if !(1..=self.guidelines.len()).contains(guidelines_version) {
            return Err(format!("the guidelines have no version {guidelines_version}"));
        }
        let (rank, earlier) = visit.label().map_or((self.label_count, 0.0), |label| (label.rank, label.seconds));
        let label = Label {
            answers: scheme::checked(&self.study.plan.fields, answers, &self.study.items[visit.item].exhibit)?,
            // The browser's clock is believed only as far as the server's allows.
            seconds: (earlier + seconds.max(0.0)).min(at.saturating_sub(visit.given_at).max(0) as f64 / 1000.0),
            guidelines_version: *guidelines_version,
            rank,
            at,
        };
        self.label_count += 1;
        self.workers[number].keys.insert(key.clone());
        self.move_on(id, *position, Progress::Labelled(label))
    }

    fn apply_action(&mut self, action: &Action) -> Result<(), String> {
        match action {
            Action::SetStatus { status } => self.status = *status,
            Action::ReviseGuidelines { guidelines } if self.guidelines.last() == Some(guidelines) => {
                return Err("the guidelines are the same as before".to_owned());
            }
            Action::ReviseGuidelines { guidelines } => {
                guidelines.check().map(|()| self.guidelines.push(guidelines.clone()))?
            }
            Action::Exclude { worker, is_excluded } => {
                let number = self.worker(worker)?;
                self.workers[number].is_excluded = *is_excluded;
            }
            Action::Settle { item, .. } if self.item(*item)?.role != Role::Task => {
                return Err(format!("item {item} was planted, and cannot be settled"));
            }
            Action::Settle { item, answers: None } => drop(self.decisions.remove(item)),
            Action::Settle { item, answers: Some(answers) } => {
                let answers = scheme::checked(&self.study.plan.fields, answers, &self.item(*item)?.exhibit)?;
                self.decisions.insert(*item, answers);
            }
        }
        Ok(())
    }

    /// The item's labels with their workers, the earliest first.
    pub(super) fn labels(&self, item: usize) -> Vec<(usize, &Label)> {
        let label =
            |&(worker, position): &(usize, usize)| Some((worker, self.workers[worker].visits[position].label()?));
        let mut labels: Vec<_> = self.visitors[item].iter().filter_map(label).collect();
        labels.sort_by_key(|(_, label)| label.rank);
        labels
    }

    /// The first N from workers who are not excluded. One that came late, or before a reinstatement, may be spare.
    pub(super) fn counted(&self, item: usize) -> Vec<(usize, &Label)> {
        let included = self.labels(item).into_iter().filter(|&(worker, _)| !self.workers[worker].is_excluded);
        included.take(self.study.plan.labels_per_item).collect()
    }

    /// `counted`, `spare`, `excluded`, or the role of an item that is no task.
    pub(super) fn use_of(&self, item: usize, worker: usize) -> &'static str {
        match self.study.items[item].role {
            Role::Task if self.workers[worker].is_excluded => "excluded",
            Role::Task if self.counted(item).iter().any(|&(own, _)| own == worker) => "counted",
            Role::Task => "spare",
            role => role.name(),
        }
    }
}
