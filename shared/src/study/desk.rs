//! Serves a worker: takes a step, and says what the worker sees next.

use std::collections::HashSet;

use super::worker::Progress;
use super::{Ending, Event, Ledger, Prolific, Role, Scene, Screen, Sheet, Stage, Step, StudyStatus, Submission};
use crate::random::{Purpose, Stream};

const MAX_ID_BYTES: usize = 100;
/// For each item that a worker was given.
const MAX_CHANGES: usize = 20;
const MAIN: &[Role] = &[Role::Task, Role::Gold];

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Rebuff {
    #[error("this browser has not joined the study, or its data was deleted")]
    Stranger,
    #[error("{0}")]
    Invalid(String),
}

impl From<String> for Rebuff {
    fn from(cause: String) -> Self {
        Self::Invalid(cause)
    }
}

enum Next {
    Item(usize),
    Wait,
    End(Ending),
}

impl Ledger {
    pub fn has_joined(&self, token: &str) -> bool {
        self.by_token.contains_key(token)
    }

    /// `token` is the hash of the browser's secret, in hexadecimal.
    pub fn serve(&mut self, token: &str, step: Step, now: i64) -> Result<Screen, Rebuff> {
        let Some(&number) = self.by_token.get(token) else {
            let scene = match step {
                Step::Look { .. } => Scene::Consent { text: self.study.plan.consent.clone() },
                Step::Consent { prolific } => match self.join(token, prolific, now)? {
                    Some(ending) => Scene::Done { ending, code: None, worker: None },
                    None => return self.serve(token, Step::Look { position: None }, now),
                },
                _ => return Err(Rebuff::Stranger),
            };
            return Ok(Screen { title: self.study.plan.heading(), labelled: 0, previous: None, scene });
        };
        let mut desk = Desk { ledger: self, number, now };
        let scene = match desk.take(step)? {
            Some(position) => desk.sheet(position),
            None => desk.next_scene()?,
        };
        let worker = &self.workers[number];
        let study = &self.study;
        let before = if let Scene::Item { sheet } = &scene { sheet.position } else { worker.visits.len() };
        let previous = (0..before).rev().find(|&position| self.can_change(number, position));
        Ok(Screen { title: study.plan.heading(), labelled: worker.labelled(study), previous, scene })
    }

    fn can_change(&self, worker: usize, position: usize) -> bool {
        let visit = self.visit(worker, position).ok().filter(|_| self.status != StudyStatus::Closed);
        visit.is_some_and(|visit| visit.label().is_some() && MAIN.contains(&self.study.items[visit.item].role))
    }

    /// Returns why not, if the worker is turned away.
    fn join(&mut self, token: &str, prolific: Option<Prolific>, now: i64) -> Result<Option<Ending>, String> {
        let is_id = |id: &String| {
            id.len() <= MAX_ID_BYTES && id.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
        };
        if prolific
            .as_ref()
            .is_some_and(|it| it.pid.is_empty() || ![&it.pid, &it.study, &it.session].into_iter().all(is_id))
        {
            return Err("the link's Prolific IDs are not filled in: open the study from Prolific".to_owned());
        }
        let study = &self.study;
        let plan = &self.study.plan;
        let pid = |prolific: &Option<Prolific>| prolific.as_ref().map(|it| it.pid.to_ascii_lowercase());
        let known = self.workers.iter().find(|worker| prolific.is_some() && pid(&worker.prolific) == pid(&prolific));
        let places_taken = self.workers.iter().filter(|it| !it.is_excluded && it.is_qualified(study) != Some(false));
        let is_complete = || study.with_role(Role::Task).all(|item| self.counted(item).len() == plan.labels_per_item);
        let id = match known {
            // An ID alone is no secret, and would open that worker's labels to anyone.
            Some(worker)
                if worker.prolific == prolific && prolific.as_ref().is_some_and(|it| !it.session.is_empty()) =>
            {
                worker.id.clone()
            }
            Some(_) => return Ok(Some(Ending::TookPart)),
            None if plan.prolific_only && prolific.is_none() => return Ok(Some(Ending::NeedsProlific)),
            None if plan.max_workers.is_some_and(|most| places_taken.count() >= most) => return Ok(Some(Ending::Full)),
            None if self.status == StudyStatus::Closed || is_complete() => return Ok(Some(Ending::Full)),
            None => Some(format!("w-{}", token.get(..10).unwrap_or(token)))
                .filter(|id| self.worker(id).is_err())
                .ok_or("this browser's secret is taken: clear the site's data, and try again")?,
        };
        self.record(now, Some(id), Event::Joined { token: token.to_owned(), prolific }).map(|()| None)
    }

    /// How many of the item's places are labelled, and how many more are held by a lease.
    pub(super) fn load(&self, item: usize, now: i64) -> [usize; 2] {
        let mut load = [0, 0];
        for &(worker, position) in &self.visitors[item] {
            let worker = &self.workers[worker];
            match worker.visits[position].progress {
                _ if worker.is_excluded => {}
                Progress::Labelled(_) => load[0] += 1,
                Progress::Open { until } if until > now => load[1] += 1,
                _ => {}
            }
        }
        load
    }
}

struct Desk<'a> {
    ledger: &'a mut Ledger,
    number: usize,
    now: i64,
}

impl Desk<'_> {
    fn worker(&self) -> &super::Worker {
        &self.ledger.workers[self.number]
    }

    fn record(&mut self, event: Event) -> Result<(), String> {
        self.ledger.record(self.now, Some(self.worker().id.clone()), event)
    }

    fn role_at(&self, position: usize) -> Result<Role, String> {
        Ok(self.ledger.study.items[self.ledger.visit(self.number, position)?.item].role)
    }

    /// Only the latest visit can be open. Returns its position, and whether its lease still holds.
    fn open_visit(&self) -> Option<(usize, bool)> {
        let visits = &self.worker().visits;
        let Progress::Open { until } = visits.last()?.progress else { return None };
        Some((visits.len() - 1, until > self.now))
    }

    /// Returns the position to show, unless it is what comes next.
    fn take(&mut self, step: Step) -> Result<Option<usize>, String> {
        match step {
            Step::Look { position } => return Ok(position.filter(|&it| self.ledger.can_change(self.number, it))),
            Step::Consent { .. } => {}
            Step::Submit { label } => return self.submit(label),
            Step::Skip { position } if !MAIN.contains(&self.role_at(position)?) => {
                return Err("practice and qualification items cannot be skipped".to_owned());
            }
            Step::Skip { position } if self.open_visit().is_some_and(|(open, _)| open == position) => {
                self.record(Event::Skipped { position })?;
            }
            Step::Finish if !matches!(self.hindrance(), Some(Next::End(_))) => self.end(Ending::Left)?,
            Step::Skip { .. } | Step::Finish => {}
        }
        Ok(None)
    }

    /// A first label is kept however late it comes, and whatever has become of the study.
    fn submit(&mut self, label: Submission) -> Result<Option<usize>, String> {
        let position = label.position;
        let role = self.role_at(label.position)?;
        let worker = self.worker();
        let visit = &worker.visits[position];
        let is_final = visit.label().is_some() && !MAIN.contains(&role);
        if !(1..=MAX_ID_BYTES).contains(&label.key.len()) {
            return Err(format!("a label's key has 1 to {MAX_ID_BYTES} bytes"));
        } else if visit.progress == Progress::Skipped {
            return Err("this item was skipped".to_owned());
        } else if !worker.keys.contains(&label.key) && !is_final {
            if visit.label().is_some() && !self.ledger.can_change(self.number, position) {
                return Err("the study is closed, so your earlier label stands".to_owned());
            } else if worker.keys.len() >= MAX_CHANGES * worker.visits.len() {
                return Err("your labels have been changed too often".to_owned());
            }
            self.record(Event::Labelled(label))?;
        }
        Ok((role == Role::Practice).then_some(position))
    }

    fn end(&mut self, ending: Ending) -> Result<(), String> {
        // A qualification item stays in hand, or its attempt could never end.
        if let Some((position, _)) = self.open_visit()
            && MAIN.contains(&self.role_at(position)?)
        {
            self.record(Event::Lapsed { position })?;
        }
        if self.worker().ending == Some(ending) { Ok(()) } else { self.record(Event::Ended(ending)) }
    }

    fn next_scene(&mut self) -> Result<Scene, String> {
        let next = match self.hindrance() {
            Some(next) => next,
            None => match self.kept_visit()? {
                Some(position) => return Ok(self.sheet(position)),
                None => self.next_item(),
            },
        };
        Ok(match next {
            Next::Item(item) => {
                self.record(Event::Given { item }).map(|()| self.sheet(self.worker().visits.len() - 1))?
            }
            Next::Wait => Scene::Wait { is_paused: self.ledger.status == StudyStatus::Paused },
            Next::End(ending) => {
                self.end(ending)?;
                let worker = self.worker();
                Scene::Done { ending, code: worker.code(&self.ledger.study).cloned(), worker: Some(worker.id.clone()) }
            }
        })
    }

    fn hindrance(&self) -> Option<Next> {
        let worker = self.worker();
        let study = &self.ledger.study;
        // Items come free again after an exclusion. But one who was shown Prolific's code has been paid, and is done.
        let is_for_good = |ending: &Ending| *ending == Ending::Left || worker.prolific.is_some();
        Some(match self.ledger.status {
            _ if worker.ending.is_some_and(|ending| is_for_good(&ending)) => Next::End(worker.ending?),
            _ if worker.is_qualified(study) == Some(false) => Next::End(Ending::NotQualified),
            _ if worker.labelled(study) >= study.plan.quota => Next::End(Ending::QuotaReached),
            _ if worker.is_excluded => Next::End(Ending::Closed),
            StudyStatus::Closed => Next::End(Ending::Closed),
            StudyStatus::Paused => Next::Wait,
            StudyStatus::Open => return None,
        })
    }

    /// The item in hand, unless its lease ran out and others took its place.
    fn kept_visit(&mut self) -> Result<Option<usize>, String> {
        let Some((position, is_held)) = self.open_visit() else { return Ok(None) };
        let taken: usize = self.ledger.load(self.worker().visits[position].item, self.now).iter().sum();
        let has_room = self.role_at(position)? != Role::Task || taken < self.ledger.study.plan.labels_per_item;
        if !is_held {
            self.record(if has_room { Event::Renewed { position } } else { Event::Lapsed { position } })?;
        }
        Ok((is_held || has_room).then_some(position))
    }

    fn next_item(&self) -> Next {
        let worker = self.worker();
        let study = &self.ledger.study;
        let seen: HashSet<usize> = worker.visits.iter().map(|visit| visit.item).collect();
        let unseen = |role: Role| study.with_role(role).filter(|item| !seen.contains(item));
        let qualifying = unseen(Role::Qualification).take_while(|_| worker.is_qualified(study).is_none());
        if let Some(item) = unseen(Role::Practice).chain(qualifying).next() {
            return Next::Item(item);
        }
        let wanted = study.plan.labels_per_item;
        let given = worker.given(study, MAIN);
        let every = study.plan.gold_every;
        let loads = unseen(Role::Task).map(|item| (item, self.ledger.load(item, self.now)));
        // The emptiest first, or the last places would all be on items that the last workers have seen.
        let emptiest = loads.filter(|(_, [labelled, _])| *labelled < wanted).map(|(item, [a, b])| (a + b, item)).min();
        match emptiest {
            None => Next::End(Ending::NothingLeft),
            Some((taken, _)) if taken >= wanted => Next::Wait,
            Some((_, task)) => {
                // Workers never learn the study's id, so they cannot work out where in each stretch the gold is.
                let number =
                    |id: &str| id.bytes().fold(0_u64, |sum, byte| sum.wrapping_mul(131).wrapping_add(byte.into()));
                let mut dice =
                    Stream::new(number(&study.id), Purpose::Gold, [number(&worker.id), (given / every) as u64]);
                let is_due = dice.below(every) == given % every;
                Next::Item(
                    is_due.then(|| dice.choose(&unseen(Role::Gold).collect::<Vec<_>>())).flatten().unwrap_or(task),
                )
            }
        }
    }

    fn sheet(&self, position: usize) -> Scene {
        let visits = &self.worker().visits;
        let study = &self.ledger.study;
        let visit = &visits[position];
        let plan = &study.plan;
        let item = &study.items[visit.item];
        let before = visits[..position].iter().filter(|it| study.items[it.item].role == item.role).count();
        let of = plan.qualification_items.max(1);
        let stage = match item.role {
            Role::Task | Role::Gold => Stage::Main { quota: plan.quota },
            Role::Practice => Stage::Practice { number: before + 1, of: plan.practice_items },
            Role::Qualification => Stage::Qualification {
                number: before % of + 1,
                of,
                to_pass: plan.qualification_to_pass,
                attempt: before / of + 1,
                attempts: plan.qualification_attempts,
            },
        };
        let sheet = Sheet {
            position,
            stage,
            fields: plan.fields.clone(),
            guidelines: self.ledger.guidelines.last().cloned().unwrap_or_default(),
            guidelines_version: self.ledger.guidelines.len(),
            exhibit: item.exhibit.clone(),
            answers: visit.label().map(|label| label.answers.clone()),
            feedback: visit.label().filter(|_| item.role == Role::Practice).map(|_| item.machine.clone()),
        };
        Scene::Item { sheet: Box::new(sheet) }
    }
}
