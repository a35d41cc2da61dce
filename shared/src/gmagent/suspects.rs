//! Labels that agents who never saw them contradict.

use super::calibration::LEAST_PROBABILITY;
use super::{AnalysisState, Opinion};
use crate::dataset::{AnswerKey, Dataset, LABEL_SEPARATOR};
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

impl AnalysisState {
    /// Among the test nodes.
    pub fn suspects(&self, key: &AnswerKey, min_odds: f64) -> Vec<Suspect> {
        let contradicted = key.answers.iter().filter_map(|(&case, given)| {
            let Opinion { answer, confidence } = self.prediction(case).opinion;
            let mean = self.gnns.mean_probabilities(case);
            let [own, of_given] = [&answer, given].map(|answer| self.question.target.probability(answer, &mean));
            (answer != *given).then(|| Suspect {
                node: NodeId(case.0),
                labels: answer.classes().iter().map(|&class| self.question.class_name(class).to_owned()).collect(),
                confidence,
                odds: own / of_given.max(LEAST_PROBABILITY),
                agents_against: self.gnns.opinions(case).iter().filter(|(_, opinion)| opinion.answer != *given).count(),
            })
        });
        contradicted.filter(|suspect| suspect.odds >= min_odds).collect()
    }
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
    csv_text([header.split(',').map(str::to_owned).collect()].into_iter().chain(suspects.iter().map(row)))
}
