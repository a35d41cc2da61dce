//! A report in words.

use super::agent_weights::weights_sentence;
use super::analysis::Report;
use super::scores::ScoredOn;
use super::teaching::TeachingEffect;
use crate::dataset::{Split, Target};
use crate::gmagent::settings::Settings;
use crate::gmagent::state::{Check, CheckFailure, DEFAULT_BUDGET_PERCENT, NotDebated};
use crate::stats::Share;
use crate::wording::{clipped, counted, listed, percent, short_duration, thousands};

const MAX_LISTED_CLASSES: usize = 5;

impl Report {
    /// Whether the debates helped, what they taught, what they cost, and how the trial went.
    pub fn headline(&self) -> Vec<String> {
        let teaching = self.teaching.as_ref().map(TeachingEffect::sentence);
        if self.llm_calls == 0 {
            return std::iter::once(self.no_debate_sentence()).chain(teaching).collect();
        }
        let noun = self.target.case_noun();
        let fixed = (self.split_size(Split::Test) > 0).then_some(self.fixed.len());
        let mut sentences = vec![self.gain_sentence()];
        sentences.extend(self.reason_sentences());
        sentences.push(self.effect.cost.sentence(fixed, noun));
        sentences.extend(teaching);
        if let Some(check) = &self.check {
            sentences.push(trial_sentence(check, noun));
        }
        sentences
    }

    fn no_debate_sentence(&self) -> String {
        if self.teaching.is_some() {
            "Nothing was debated.".to_owned()
        } else if self.out_of_time > 0 {
            let reason = NotDebated::MinutesRanOut.clause();
            format!("Nothing was debated, because {reason}. The predictions are the GNN vote.")
        } else if self.has_no_labels {
            "No node has a label, so the GNNs learnt from the names of the classes.".to_owned()
        } else {
            "Nothing was debated, so the predictions are the GNN vote.".to_owned()
        }
    }

    /// What stands in place of the scores where there are none.
    pub fn no_scores_sentence(&self) -> String {
        if self.target == Target::Link || self.split_size(Split::Validation) > 0 {
            return format!("There are no test {}s, so there are no scores.", self.target.case_noun());
        }
        let nodes = if self.has_no_labels { "some" } else { "more" };
        format!(
            "The accuracy is unknown until {nodes} nodes are labelled, and the confidence is not calibrated. The \
             explorer's Label tab offers the nodes whose labels would help most."
        )
    }

    /// Why scores that were cross-validated on corrections are below the estimated accuracy.
    pub fn hard_nodes_sentence(&self, settings: &Settings) -> Option<String> {
        let sentence = "These nodes include corrections, and the Label tab picks hard nodes to correct, so the scores \
            tend to be lower than the accuracy on the other nodes, which that tab estimates.";
        let is_cross_validated = self.scored_on == ScoredOn::CrossValidation && !self.scores.is_empty();
        (is_cross_validated && !settings.corrections.is_empty()).then(|| sentence.to_owned())
    }

    /// Why the panel did not pass its check, and whether the time was too short for its debates.
    fn reason_sentences(&self) -> Vec<String> {
        let mut sentences = Vec::from_iter(self.check_failure.map(CheckFailure::explanation));
        if self.out_of_time > 0 {
            let cases = counted(self.out_of_time, self.target.case_noun());
            sentences.push(format!("The minutes for debates ran out (--max-minutes), with {cases} to go."));
        }
        sentences
    }

    fn gain_sentence(&self) -> String {
        let noun = self.target.case_noun();
        if let Some(screening) = self.screening.filter(|screening| !screening.passed || self.effect.gain.is_none()) {
            return screening.sentence();
        }
        if self.has_no_labels && self.screening.is_none() && self.model_labelled.is_empty() {
            return "The panel's answers are screened once its debates are over. Until then the GNN vote stands."
                .to_owned();
        }
        if self.is_checked && self.check.is_none() {
            return "The panel's trial is not over, so the GNN vote stands.".to_owned();
        }
        match self.check_failure {
            Some(failure @ CheckFailure::ShortTrial { .. }) => {
                return format!("The GNN vote stands, because {}.", failure.clause());
            }
            Some(failure) => {
                return format!("The debate did not help: {}, so the GNN vote stands, +0.0 points.", failure.clause());
            }
            None => {}
        }
        let Some(gain) = self.effect.gain else {
            return format!("There are no test {noun}s to show whether the debate helped.");
        };
        let judgement = if gain.low > 0.0 {
            "helped"
        } else if gain.high < 0.0 {
            "did harm"
        } else {
            "made no clear difference"
        };
        let debated = self.effect.debated_cases(noun);
        let fixed = self.fixed.len();
        let broken = self.broken.len();
        let tested = counted(self.split_size(Split::Test), &format!("test {noun}"));
        format!(
            "The debate {judgement}: of {debated}, it fixed {fixed} and broke {broken}. Over all {tested}, that is {}.",
            gain.in_words()
        )
    }

    /// What a reader of the scores should know, and the paper's Figure 3 in words.
    pub fn findings(&self) -> Vec<String> {
        let noun = self.target.case_noun();
        let right = |share: Share, verb: &str| {
            let cases = counted(share.trials as usize, &format!("test {noun}"));
            Some(format!("The GNNs {verb} on {cases}, where their vote is right on {}.", share.wilson()?.in_percent()))
        };
        let sentences = [
            self.cut_sentence(),
            self.unanswered_sentence(),
            self.untrained_sentence(),
            self.cross_validation_sentence(),
            weights_sentence(&self.vote_weights),
            right(self.right_where_agreed, "agree"),
            right(self.right_where_in_conflict, "disagree"),
            self.effect.single_question_sentence(noun),
            self.reasoning_sentence(),
            Some(time_sentence(self.target, self.gnn_seconds_per_case, self.llm_seconds_per_case)),
        ];
        let on_outside_agents = self.outside_agents.iter().flat_map(|it| it.findings(&self.scores));
        on_outside_agents.chain(sentences).flatten().collect()
    }

    fn cut_sentence(&self) -> Option<String> {
        let mut cut = Vec::new();
        if self.cut_replies > 0 {
            cut.push(format!("{} of the {} replies in debates", self.cut_replies, self.llm_calls));
        }
        if let Some(explaining) = self.explaining.as_ref().filter(|explaining| explaining.cut_replies > 0) {
            cut.push(format!("{} of TAPE's explanations", explaining.cut_replies));
        }
        let advice = "A higher limit (--max-tokens) or a lower reasoning effort gives the model room to answer.";
        (!cut.is_empty()).then(|| format!("The limit on a reply's tokens cut off {}. {advice}", listed(&cut)))
    }

    fn unanswered_sentence(&self) -> Option<String> {
        let counts = [(self.refused_replies, "refused by the model or its service"), (self.empty_replies, "empty")];
        let clause = |(count, words): (usize, &str)| {
            let verb = if count == 1 { "was" } else { "were" };
            (count > 0).then(|| format!("{count} {verb} {words}"))
        };
        let clauses: Vec<String> = counts.into_iter().filter_map(clause).collect();
        (!clauses.is_empty()).then(|| format!("Of the {} replies in debates, {}.", self.llm_calls, listed(&clauses)))
    }

    fn reasoning_sentence(&self) -> Option<String> {
        let reasoning = thousands(self.usage.reasoning_tokens);
        let output = thousands(self.usage.output_tokens);
        let kind = if self.unreported.is_empty() { "output" } else { "reported output" };
        (self.usage.reasoning_tokens > 0).then(|| format!("Of the {output} {kind} tokens, {reasoning} were reasoning."))
    }

    fn untrained_sentence(&self) -> Option<String> {
        let count = self.untrained_classes.len();
        if count == 0 || self.has_no_labels && self.knows_untrained_by_name {
            return None;
        }
        let named = self.untrained_classes.iter().take(MAX_LISTED_CLASSES);
        let mut names: Vec<String> = named.map(|class| format!("{:?}", clipped(class, 40))).collect();
        if count > MAX_LISTED_CLASSES {
            names.push(format!("{} more", count - MAX_LISTED_CLASSES));
        }
        let labels = counted(count, "label");
        if self.knows_untrained_by_name {
            return Some(format!("The GNNs have no labelled node, only the name, for {labels}: {}.", listed(&names)));
        }
        Some(format!("The GNNs could not learn {labels}, which no training node has: {}.", listed(&names)))
    }

    fn cross_validation_sentence(&self) -> Option<String> {
        let share = self.right_in_cross_validation;
        Some(format!(
            "The GNNs were trained on all {} that they could see. With each node's own label hidden, their vote is \
             right on {} of those.",
            counted(share.trials as usize, "labelled node"),
            share.wilson()?.in_percent()
        ))
    }

    pub fn budget_sentence(&self) -> Option<String> {
        let reached = self.diagnostics.errors_reached.get(DEFAULT_BUDGET_PERCENT)?;
        let (cases, errors) = self.reach_of_conflicts()?;
        Some(format!(
            "The riskiest {DEFAULT_BUDGET_PERCENT}% of the test {}s hold {} of the vote's errors. The {} on which the \
             GNNs disagree hold {}.",
            self.target.case_noun(),
            percent(*reached),
            percent(cases),
            percent(errors)
        ))
    }

    pub fn calibration_sentence(&self) -> Option<String> {
        let gap = 100.0 * self.diagnostics.calibration_error?;
        Some(format!("On average, the confidence differs from the actual accuracy by {gap:.1} points."))
    }
}

fn trial_sentence(check: &Check, noun: &str) -> String {
    let experts_right: Share = check.experts_right.iter().copied().sum();
    let Some((vote, experts)) = check.vote_right.value().zip(experts_right.value()) else {
        return format!("There was no {noun} with a known answer for the panel's trial.");
    };
    format!(
        "In a trial on {} with a known answer, the GNN vote was right on {}, and an average expert on {}.",
        counted(check.vote_right.trials as usize, noun),
        percent(vote),
        percent(experts)
    )
}

pub(super) fn time_sentence(target: Target, gnn_seconds: f64, llm_seconds: Option<f64>) -> String {
    let llms = llm_seconds.map(|seconds| format!(", and the LLMs take {}", short_duration(seconds)));
    format!(
        "For one {}, the GNNs take {}{}.",
        target.case_noun(),
        short_duration(gnn_seconds),
        llms.unwrap_or_default()
    )
}
