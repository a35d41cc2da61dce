//! A debate's verdict with its arithmetic, as it fell or as it would have. No model is asked.

use std::collections::{BTreeMap, BTreeSet};

use super::scores::{estimates, values_of};
use super::{AnalysisState, Change, Check, Opinion, Settings, Tally, Voice, VoteRule, Weighed};
use crate::dataset::{AnswerKey, CaseId, Question, Target};
use crate::stats::Metric;
use crate::wording::percent;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct WhatIf {
    /// Experts who are left out of every vote. What they said to the others stays said.
    pub dropped: BTreeSet<usize>,
    /// By case and expert, in the concluding round.
    pub confidences: BTreeMap<(CaseId, usize), u8>,
    /// Decides unchecked, in place of the run's own vote.
    pub rule: Option<VoteRule>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub heading: String,
    /// The arithmetic, with the header first.
    pub table: Vec<Vec<String>>,
    pub note: String,
    /// The prediction that follows, which is the GNN vote where the panel is not heeded.
    pub opinion: Opinion,
}

/// A whole run under a [`WhatIf`].
#[derive(Clone, Debug, PartialEq)]
pub struct Imagined {
    pub check: Option<Check>,
    pub scores: BTreeMap<Metric, f64>,
    pub fixed: usize,
    pub broken: usize,
}

impl WhatIf {
    pub fn voices(&self, state: &AnalysisState, case: CaseId, expert_count: usize) -> Option<Vec<Option<Voice>>> {
        let said = state.last_voices(case)?;
        let voice = |expert: usize| {
            let Voice { answer, confidence } = said.get(expert)?.clone().filter(|_| !self.dropped.contains(&expert))?;
            Some(Voice { answer, confidence: self.confidences.get(&(case, expert)).copied().unwrap_or(confidence) })
        };
        Some((0..expert_count).map(voice).collect())
    }
}

fn weighing_table(question: &Question, rows: &[Weighed]) -> Vec<Vec<String>> {
    let line = |row: &Weighed| {
        vec![question.words(&row.answer), percent(row.prior), format!("× {:.1}", row.factor), percent(row.probability)]
    };
    let header = ["Answer", "Before the debate", "By its experts", "In the end"].map(str::to_owned).to_vec();
    [header].into_iter().chain(rows.iter().map(line)).collect()
}

fn tally_table(question: &Question, tallies: &[Vec<Tally>], rule: VoteRule) -> Vec<Vec<String>> {
    let voters: u32 = tallies.first().into_iter().flatten().map(|row| row.votes).sum();
    let (formula, arithmetic): (&str, &dyn Fn(&Tally) -> String) = match rule {
        VoteRule::FrequencyTimesConfidence => ("Share of the votes × summed confidence", &|row| {
            format!("{}/{voters} × {} = {:.2}", row.votes, row.summed_confidence, row.score)
        }),
        VoteRule::Confidence => ("Summed confidence", &|row| row.summed_confidence.to_string()),
        VoteRule::Plurality => ("Votes", &|row| format!("{} of {voters}", row.votes)),
    };
    if question.target != Target::SeveralLabels {
        let line = |row: &Tally| vec![question.class_name(row.class).to_owned(), arithmetic(row)];
        return [vec!["Answer".to_owned(), formula.to_owned()]]
            .into_iter()
            .chain(tallies.iter().flatten().map(line))
            .collect();
    }
    let side = |rows: &[Tally], side| rows.iter().find(|row| row.class == side).map_or("–".to_owned(), arithmetic);
    let proposed = tallies.iter().enumerate().filter(|(_, rows)| rows.iter().any(|row| row.class == 1));
    let line =
        |(label, rows): (usize, &Vec<Tally>)| vec![question.class_name(label).to_owned(), side(rows, 1), side(rows, 0)];
    let header = vec!["Label".to_owned(), format!("For: {}", formula.to_lowercase()), "Against".to_owned()];
    [header].into_iter().chain(proposed.map(line)).collect()
}

impl AnalysisState {
    /// The check as it was, or made again without what is dropped.
    pub fn check_if(&self, what_if: &WhatIf, settings: &Settings) -> Option<Check> {
        let has_trial = !self.trial().is_empty();
        self.check.clone().map(|check| if has_trial { self.checked_if(what_if, settings.experts.len()) } else { check })
    }

    /// `None` until the debate has ended. `check` is what [`Self::check_if`] gives.
    pub fn ruling(&self, case: CaseId, settings: &Settings, what_if: &WhatIf, check: Option<&Check>) -> Option<Ruling> {
        let question = &self.question;
        let voices = what_if.voices(self, case, settings.experts.len())?;
        let is_checked = self.is_checked() && what_if.rule.is_none();
        let is_trial = self.question.is_for_validation(case);
        let is_silent = voices.iter().all(Option::is_none);
        if let Some(check) = check.filter(|check| is_checked && check.passed && !is_trial && !is_silent) {
            let rows = self.gnns.weigh(case, &voices, &check.trust);
            return Some(Ruling {
                heading: format!("The checked vote: {}", question.words(&rows[0].answer)),
                table: weighing_table(question, &rows),
                note:
                    "The chances before the debate come from the GNN vote and its risk. Each expert raises the odds of \
                       its answer by its confidence, and by how far the trial showed that it can be trusted."
                        .to_owned(),
                opinion: Opinion { answer: rows[0].answer.clone(), confidence: rows[0].probability },
            });
        }
        let settings = Settings { vote_rule: what_if.rule.unwrap_or(settings.vote_rule), ..settings.clone() };
        let (answer, confidence, tallies) = self.case(case, &settings).vote(&voices);
        let standing = self.standing_opinion(case);
        let stands = format!("so the GNN vote stands: {}.", question.words(&standing.answer));
        Some(Ruling {
            heading: format!("The vote: {}", question.words(&answer)),
            table: if is_silent || settings.single_llm {
                Vec::new()
            } else {
                tally_table(question, &tallies, settings.vote_rule)
            },
            note: match () {
                () if is_trial => {
                    "The GNNs vote too. This case only tries the panel, and changes no prediction.".to_owned()
                }
                () if is_silent => format!("No expert has a say, {stands}"),
                () if is_checked => format!("But the panel failed its check, {stands}"),
                () if settings.single_llm => String::new(),
                () => "Each GNN votes too, with a confidence of 5.".to_owned(),
            },
            opinion: if is_trial || is_silent || is_checked { standing } else { Opinion { answer, confidence } },
        })
    }

    pub fn imagine(&self, what_if: &WhatIf, settings: &Settings, key: &AnswerKey) -> Imagined {
        let check = self.check_if(what_if, settings);
        let mut imagined = Imagined { check, scores: BTreeMap::new(), fixed: 0, broken: 0 };
        let mut cases = Vec::new();
        for (&case, truth) in &key.answers {
            let ruled = self.ruling(case, settings, what_if, imagined.check.as_ref()).map(|ruling| ruling.opinion);
            let change = ruled.as_ref().map(|opinion| Change::of(&self.gnns.vote(case).answer, &opinion.answer, truth));
            imagined.fixed += usize::from(change == Some(Change::Fixed));
            imagined.broken += usize::from(change == Some(Change::Broken));
            cases.push((truth, ruled.unwrap_or_else(|| self.standing_opinion(case))));
        }
        Imagined { scores: values_of(&estimates(self.question.target, &cases)), ..imagined }
    }
}
