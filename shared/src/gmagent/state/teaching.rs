//! Teaching: a second training of the agents, with the panel's answers as further labels.

use super::events::{Event, ModelLabel};
use super::fold::{AnalysisState, Teaching};
use crate::dataset::{Answer, CaseId, Split, Target};
use crate::gmagent::debate::{ExpertVote, experts_agree_on};
use crate::gmagent::gnn::{GnnOutputs, Opinion, TrainedAgent};

/// A wrong label spreads to its neighbours, so an answer of the checked vote teaches only if it is nearly sure.
const MIN_CONFIDENCE: f64 = 0.9;

impl AnalysisState {
    pub(super) fn begin_teaching(&mut self, labels: Vec<(CaseId, Answer)>) {
        if labels.is_empty() {
            self.teaching = None;
            self.taught = None;
            return;
        }
        let mut gnns = GnnOutputs::for_question(&self.question);
        gnns.calibration.clone_from(&self.gnns.calibration);
        self.teaching = Some(Teaching { labels, gnns });
    }

    pub(super) fn add_retrained(&mut self, agent: TrainedAgent) {
        let is_checked = self.has_checked_lessons();
        let Some(teaching) = &mut self.teaching else { return };
        teaching.gnns.agents.push(agent);
        let untrained = &self.gnns.agents[teaching.gnns.agents.len().min(self.gnns.agents.len())..];
        if untrained.iter().all(|trained| trained.agent.is_outside()) {
            teaching.gnns.agents.extend_from_slice(untrained);
            // The riskiest nodes, and the classes that a model favours, say little of how common each class is.
            if is_checked {
                teaching.gnns.match_class_shares(&self.gnns, &self.question);
            }
            self.taught = self.teaching.take();
        }
    }

    /// The event that begins a teaching, unless the agents have begun to learn just what the panel has answered.
    pub fn next_teaching(&self) -> Option<Event> {
        if !self.routing.as_ref().is_some_and(|routing| routing.teaches) {
            return None;
        }
        let labels: Vec<_> = self.lessons().into_iter().map(|(case, opinion)| (case, opinion.answer)).collect();
        let latest = self.teaching.as_ref().or(self.taught.as_ref());
        let is_new = labels != latest.map_or(&[][..], |teaching| &teaching.labels);
        is_new.then_some(Event::Teaching { labels })
    }

    /// The model labels that are sure enough to teach: those inherited, and then this panel's.
    fn lessons(&self) -> Vec<(CaseId, Opinion)> {
        let inherited = self.inherited.keys().filter_map(|&case| Some((case, self.inherited_opinion(case)?)));
        let debated = self.debates.keys().filter_map(|&case| Some((case, self.panel_opinion(case)?)));
        inherited.chain(debated.filter(|(case, opinion)| self.is_sure(*case, opinion))).collect()
    }

    fn has_checked_lessons(&self) -> bool {
        self.is_checked() || self.inherited.values().any(|label| label.is_checked)
    }

    fn is_sure(&self, case: CaseId, opinion: &Opinion) -> bool {
        if self.is_checked() {
            return opinion.confidence >= MIN_CONFIDENCE;
        }
        let votes: Vec<Option<ExpertVote>> = self.last_votes(case).unwrap_or_default();
        experts_agree_on(&opinion.answer, &votes, votes.len())
    }

    /// The event that hands this analysis's model labels to a new one of the same nodes, if there are any. The
    /// paper's panel and the single LLM hand on none.
    pub fn handover(&self) -> Option<Event> {
        self.routing.as_ref()?;
        let is_checked = self.has_checked_lessons();
        let named = |(case, Opinion { answer, confidence }): (CaseId, Opinion)| {
            let classes = answer.classes().iter().map(|&class| self.question.class_name(class).to_owned()).collect();
            ModelLabel { case, classes, confidence, is_checked }
        };
        let labels: Vec<ModelLabel> = self.lessons().into_iter().map(named).collect();
        (!labels.is_empty()).then_some(Event::Inherited { labels })
    }

    /// An earlier panel's answer. It lapses once the user has labelled the node, or one of its classes is gone.
    pub fn inherited_opinion(&self, case: CaseId) -> Option<Opinion> {
        let label = self.inherited.get(&case)?;
        if !matches!(self.split(case), Split::Test | Split::Unlabelled) {
            return None;
        }
        let position = |name: &String| self.question.classes.iter().position(|class| class == name);
        let classes = label.classes.iter().map(position).collect::<Option<Vec<_>>>()?;
        Some(Opinion { answer: Answer::of(classes), confidence: label.confidence })
    }

    /// Whether the models' answer on the node is a panel's, this analysis's or an earlier one's.
    pub fn is_model_labelled(&self, case: CaseId) -> bool {
        let is_answered = self.panel_opinion(case).or_else(|| self.inherited_opinion(case)).is_some();
        is_answered && self.question.target != Target::Link
    }

    /// The agents as they were last trained in full.
    pub fn final_gnns(&self) -> &GnnOutputs {
        self.taught.as_ref().map_or(&self.gnns, |taught| &taught.gnns)
    }

    /// The agents whose vote decides the case if the panel does not. A debated case keeps the vote that its debate
    /// saw. So does a node with a known label: the panel was shown that label, and may have passed it on.
    pub fn deciding_gnns(&self, case: CaseId) -> &GnnOutputs {
        if self.keeps_first_vote(case) { &self.gnns } else { self.final_gnns() }
    }

    fn keeps_first_vote(&self, case: CaseId) -> bool {
        matches!(self.split(case), Split::Train | Split::Validation) || self.decision(case).is_some()
    }

    pub fn is_decided_by_taught_agents(&self, case: CaseId) -> bool {
        self.taught.is_some() && !self.keeps_first_vote(case) && self.inherited_opinion(case).is_none()
    }

    /// Whether the taught agents' vote decides the case, and otherwise than their first vote.
    pub fn is_changed_by_teaching(&self, case: CaseId) -> bool {
        self.is_decided_by_taught_agents(case) && self.final_gnns().vote(case).answer != self.gnns.vote(case).answer
    }
}
