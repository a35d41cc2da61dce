//! The panel of an analysis that has no labels. It labels a few nodes, and no known answer can check it.

use std::collections::HashSet;

use super::events::{Event, Routing, Screening};
use super::fold::AnalysisState;
use crate::dataset::{CaseId, Question};
use crate::gmagent::debate::{ExpertVote, experts_agree_on};
use crate::gmagent::gnn::label_queue;
use crate::gmagent::settings::Settings;
use crate::graph::NodeId;

const DEBATES_PER_CLASS: usize = 3;
/// Thirty random answers among ten classes reach this less than once in a hundred times.
const MIN_AGREEMENT: f64 = 0.3;

pub fn budget_without_labels(question: &Question) -> usize {
    DEBATES_PER_CLASS * question.classes.len()
}

impl AnalysisState {
    /// Whether the panel labels a graph that has no labels.
    pub fn starts_from_names(&self) -> bool {
        self.routing.as_ref().is_some_and(|routing| routing.starts_from_names)
    }

    /// As [`Self::route`] for a graph without labels. The nodes that teach most come first, and there is no trial.
    pub fn route_without_labels(&self, settings: &Settings, edges: &[[NodeId; 2]]) -> Event {
        let mut event = self.route(settings, &[]);
        if let Event::Conflicts { queue, routing: Some(routing), .. } = &mut event {
            *routing = Routing { is_checked: false, starts_from_names: true, ..routing.clone() };
            let count = settings.max_conflicts.unwrap_or(0).max(budget_without_labels(&self.question));
            let first = label_queue(&self.gnns, &self.question, edges, queue, count);
            let chosen: HashSet<CaseId> = first.iter().copied().collect();
            queue.retain(|case| !chosen.contains(case));
            queue.splice(0..0, first);
        }
        event
    }

    /// The event that screens the panel's answers so far, unless that is done. A user who wants no check gets none.
    pub fn next_screening(&self, settings: &Settings) -> Option<Event> {
        // One debate on a changed graph teaches nothing, and keeps the screening of the analysis that it came from.
        let is_screened = self.routing.as_ref().is_some_and(|routing| routing.starts_from_names && routing.teaches);
        if !is_screened || self.decided().next().is_none() {
            return None;
        }
        let agreed: Vec<(CaseId, usize)> =
            self.debates.keys().filter_map(|&case| Some((case, self.agreed_class(case)?))).collect();
        let agreement = self.agreement_with_vote(&agreed);
        let passed = agreement >= MIN_AGREEMENT || settings.trial_cases == 0;
        let screening = Screening { passed, answers: agreed.len(), agreement };
        (self.screening != Some(screening)).then_some(Event::Screened { screening })
    }

    /// The debate's answer, if the experts largely agree on it.
    pub(super) fn agreed_class(&self, case: CaseId) -> Option<usize> {
        let answer = &self.decision(case)?.answer;
        let votes: Vec<Option<ExpertVote>> = self.last_votes(case)?;
        experts_agree_on(answer, &votes, votes.len()).then(|| answer.first())
    }

    /// As [`Screening::agreement`] has it. An answer is as far from the vote as the number of classes ranked above it.
    fn agreement_with_vote(&self, answers: &[(CaseId, usize)]) -> f64 {
        let mut shares = vec![0.0; self.question.classes.len()];
        for &(_, class) in answers {
            shares[class] += 1.0 / answers.len() as f64;
        }
        let mut distance = 0.0;
        let mut distance_by_chance = 0.0;
        for &(case, class) in answers {
            let probabilities = self.gnns.vote_probabilities(case);
            let rank =
                |class: usize| probabilities.iter().filter(|&&other| other > probabilities[class]).count() as f64;
            distance += rank(class);
            distance_by_chance += shares.iter().enumerate().map(|(other, share)| share * rank(other)).sum::<f64>();
        }
        if distance_by_chance > 0.0 { 1.0 - distance / distance_by_chance } else { 0.0 }
    }

    /// Why a debate's answer does not count, in an analysis without labels.
    pub(in crate::gmagent) fn doubt_without_labels(&self, experts_agree: bool) -> Option<&'static str> {
        if !self.starts_from_names() {
            return None;
        }
        match self.screening {
            _ if !experts_agree => Some("fewer than three in four experts agree"),
            None => Some("the panel's answers have not been screened yet"),
            Some(screening) => (!screening.passed).then_some("the panel's answers failed their screening"),
        }
    }
}
