//! Finds labels that may be wrong: those that agents which never saw them contradict.

use crate::dataset::{AnswerKey, Dataset, LABEL_SEPARATOR};
use crate::gmagent::gnn::{MIN_PROBABILITY, Opinion};
use crate::gmagent::state::AnalysisState;
use crate::graph::NodeId;
use crate::wording::{clipped, csv_text};

const TEXT_CHARS: usize = 500;

#[derive(Clone, Debug, PartialEq)]
pub struct Suspect {
    pub node: NodeId,
    /// What the agents say instead.
    pub labels: Vec<String>,
    pub confidence: f64,
    /// How many times likelier they find that than the given label.
    pub odds: f64,
    pub agents_against: usize,
}

/// The test nodes whose prediction is at least `min_odds` times likelier than their given label.
pub fn find_suspects(state: &AnalysisState, key: &AnswerKey, min_odds: f64) -> Vec<Suspect> {
    let question = &state.question;
    let mut suspects = Vec::new();
    for (&case, given) in &key.answers {
        let Opinion { answer, confidence } = state.prediction(case).opinion;
        let combined = state.gnns.vote_probabilities(case);
        let given_probability = question.target.probability(given, &combined).max(MIN_PROBABILITY);
        let odds = question.target.probability(&answer, &combined) / given_probability;
        if answer != *given && odds >= min_odds {
            let labels = answer.classes().iter().map(|&class| question.class_name(class).to_owned()).collect();
            let agents_against =
                state.gnns.opinions(case).iter().filter(|(_, opinion)| opinion.answer != *given).count();
            suspects.push(Suspect { node: NodeId(case.0), labels, confidence, odds, agents_against });
        }
    }
    suspects
}

pub fn suspects_csv(dataset: &Dataset, suspects: &[Suspect]) -> String {
    let graph = dataset.graph();
    let row = |suspect: &Suspect| {
        let node = &dataset.nodes[suspect.node.index()];
        let neighbours = graph.neighbours(suspect.node);
        let neighbours_with = |labels: &[String]| {
            let has_them = |neighbour: &&NodeId| {
                labels.iter().all(|label| dataset.nodes[neighbour.index()].labels.contains(label))
            };
            neighbours.iter().filter(has_them).count().to_string()
        };
        vec![
            node.id.clone(),
            node.labels.join(LABEL_SEPARATOR),
            suspect.labels.join(LABEL_SEPARATOR),
            format!("{:.4}", suspect.confidence),
            format!("{:.1}", suspect.odds),
            suspect.agents_against.to_string(),
            neighbours_with(&node.labels),
            neighbours_with(&suspect.labels),
            clipped(&node.text, TEXT_CHARS),
        ]
    };
    let header =
        "id,label,suggestion,confidence,odds,agents_against,neighbours_with_label,neighbours_with_suggestion,text";
    let header = header.split(',').map(str::to_owned).collect();
    csv_text(std::iter::once(header).chain(suspects.iter().map(row)))
}
