//! One worker's way through a study.

use std::collections::HashSet;

use super::{Answers, Ending, Prolific, Role, Study};
use crate::names::Named;
use crate::stats::Share;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Label {
    pub answers: Answers,
    /// Among all labels, by when each was first sent.
    pub rank: usize,
    /// Of the last change, in Unix milliseconds.
    pub at: i64,
    /// Over all changes.
    pub seconds: f64,
    pub guidelines_version: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Progress {
    /// Until then nobody takes its place on the item.
    Open {
        until: i64,
    },
    Skipped,
    /// Its lease ran out, and its place was taken.
    Lapsed,
    Labelled(Label),
}

/// An item that a worker was given.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Visit {
    pub item: usize,
    pub given_at: i64,
    pub progress: Progress,
}

impl Visit {
    pub fn label(&self) -> Option<&Label> {
        match &self.progress {
            Progress::Labelled(label) => Some(label),
            _ => None,
        }
    }

    /// Whether it was labelled as the machine has it.
    pub fn is_right(&self, study: &Study) -> Option<bool> {
        let answers = &self.label()?.answers;
        Some(study.items[self.item].machine.iter().all(|(field, mark)| answers.get(field) == Some(mark)))
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Worker {
    pub id: String,
    pub prolific: Option<Prolific>,
    pub is_excluded: bool,
    pub ending: Option<Ending>,
    pub(super) visits: Vec<Visit>,
    pub(super) keys: HashSet<String>,
}

impl Worker {
    fn visits_to<'a>(&'a self, study: &'a Study, roles: &'a [Role]) -> impl Iterator<Item = &'a Visit> {
        self.visits.iter().filter(|visit| roles.contains(&study.items[visit.item].role))
    }

    pub(super) fn given(&self, study: &Study, roles: &[Role]) -> usize {
        self.visits_to(study, roles).count()
    }

    /// What counts towards the quota and the pay.
    pub(super) fn labelled(&self, study: &Study) -> usize {
        self.visits_to(study, &[Role::Task, Role::Gold]).filter_map(Visit::label).count()
    }

    pub(super) fn gold(&self, study: &Study) -> Share {
        let mut share = Share::default();
        self.visits_to(study, &[Role::Gold]).filter_map(|visit| visit.is_right(study)).for_each(|it| share.record(it));
        share
    }

    /// `None` while an attempt is under way or left.
    pub(super) fn is_qualified(&self, study: &Study) -> Option<bool> {
        let plan = &study.plan;
        if plan.qualification_items == 0 {
            return Some(true);
        }
        let marks: Vec<bool> =
            self.visits_to(study, &[Role::Qualification]).filter_map(|it| it.is_right(study)).collect();
        let attempts = marks.chunks_exact(plan.qualification_items);
        let passes =
            |attempt: &[bool]| attempt.iter().filter(|is_right| **is_right).count() >= plan.qualification_to_pass;
        let has_passed = attempts.clone().any(passes);
        (has_passed || attempts.len() >= plan.qualification_attempts).then_some(has_passed)
    }

    pub(super) fn code<'a>(&self, study: &'a Study) -> Option<&'a String> {
        match self.ending? {
            Ending::NotQualified => study.plan.screened_out_code.as_ref(),
            Ending::Left if self.keys.is_empty() || self.is_qualified(study) != Some(true) => {
                study.plan.screened_out_code.as_ref()
            }
            _ => study.plan.completion_code.as_ref(),
        }
    }

    pub(super) fn status(&self, study: &Study) -> &'static str {
        match self.ending {
            _ if self.is_excluded => "excluded",
            Some(ending) => ending.name(),
            None if self.is_qualified(study) == Some(true) => "labelling",
            None => "qualifying",
        }
    }
}
