//! How a whole analysis would have scored under a [`WhatIf`]. Taught agents stay as they were taught.

use std::collections::BTreeMap;

use super::breakdown::VoteBreakdown;
use super::change::Change;
use super::scores::{Method, estimates, values_of};
use crate::dataset::AnswerKey;
use crate::gmagent::settings::Settings;
use crate::gmagent::state::{AnalysisState, Check, WhatIf};
use crate::stats::Metric;

#[derive(Clone, Debug, PartialEq)]
pub struct WhatIfScores {
    pub check: Option<Check>,
    pub scores: BTreeMap<Metric, f64>,
    pub fixed: usize,
    pub broken: usize,
}

impl WhatIfScores {
    pub fn of(state: &AnalysisState, what_if: &WhatIf, settings: &Settings, key: &AnswerKey) -> Self {
        let check = state.check_if(what_if, settings);
        let mut fixed = 0;
        let mut broken = 0;
        let mut predicted = Vec::new();
        for (&case, truth) in &key.answers {
            let Some(vote) = VoteBreakdown::of(state, case, settings, what_if, check.as_ref()) else {
                predicted.push((truth, Method::Final.opinion(state, case)));
                continue;
            };
            match Change::of(&state.gnns.vote(case).answer, &vote.opinion.answer, truth) {
                Change::Fixed => fixed += 1,
                Change::Broken => broken += 1,
                Change::StillRight | Change::StillWrong => {}
            }
            predicted.push((truth, if vote.panel_decides { vote.opinion } else { state.gnns.vote(case) }));
        }
        let scores = values_of(&estimates(state.question.target, &predicted));
        Self { check, scores, fixed, broken }
    }
}
