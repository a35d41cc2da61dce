//! What a link analysis says of the pairs that the user asked about, and its likeliest missing links as a table.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::dataset::{CaseId, Dataset};
use crate::gmagent::gnn::{MissingLink, Opinion};
use crate::gmagent::state::AnalysisState;
use crate::graph::{NodeId, ordered};
use crate::wording::{TitledTable, counted, percent};

/// The lowest confidence at which each word is used.
const SURENESS: [(f64, &str); 2] = [(0.9, "very likely"), (0.65, "likely")];
/// How much of each node a printed table shows.
const CAPTION_CHARS: usize = 40;

/// A pair of pairs.csv, with its final answer.
#[derive(Clone, Debug, PartialEq)]
pub struct AskedPair {
    pub case: CaseId,
    pub ends: [NodeId; 2],
    /// Such as "likely linked".
    pub answer: String,
    /// That the two are linked.
    pub probability: f64,
    /// In the whole graph, with the held-out links.
    pub common_neighbours: usize,
}

impl AskedPair {
    pub const NOTE: &str = "The probability of a link holds for pairs like the test's, many of which are real edges. Two \
        nodes picked at random are linked far less often.";

    /// The likeliest first. Empty where nodes are classified.
    pub fn all(state: &AnalysisState, dataset: &Dataset) -> Vec<Self> {
        let asked: BTreeSet<[NodeId; 2]> = dataset.links.candidates.iter().copied().map(ordered).collect();
        let neighbours = neighbours_of(asked.iter().flatten().copied(), dataset);
        let pair = |ends: [NodeId; 2]| {
            let case = CaseId(state.question.pairs.binary_search(&ends).ok()? as u32);
            let opinion = state.prediction(case).opinion;
            let [first, second] = ends.map(|end| &neighbours[&end]);
            let verdict = link_verdict(&opinion);
            let is_given = first.contains(&ends[1]);
            Some(Self {
                case,
                ends,
                answer: if is_given { format!("the data has this edge (guessed: {verdict})") } else { verdict },
                probability: link_probability(&opinion),
                common_neighbours: first.intersection(second).count(),
            })
        };
        let mut pairs: Vec<Self> = asked.into_iter().filter_map(pair).collect();
        pairs.sort_by(|a, b| b.probability.total_cmp(&a.probability));
        pairs
    }

    pub fn title(count: usize) -> String {
        format!("The {} that you asked about", counted(count, "pair"))
    }
}

/// An answer on a pair with how sure it is, such as "very likely linked" or "perhaps not linked".
pub fn link_verdict(opinion: &Opinion) -> String {
    let sureness = SURENESS.iter().find(|(lowest, _)| opinion.confidence >= *lowest).map_or("perhaps", |it| it.1);
    format!("{sureness} {}", opinion.answer.link_words())
}

pub fn link_probability(opinion: &Opinion) -> f64 {
    if opinion.answer.is_link() { opinion.confidence } else { 1.0 - opinion.confidence }
}

/// In one pass over the edges, and without the memory that the whole graph's lists would take.
fn neighbours_of(nodes: impl Iterator<Item = NodeId>, dataset: &Dataset) -> HashMap<NodeId, HashSet<NodeId>> {
    let mut neighbours: HashMap<NodeId, HashSet<NodeId>> = nodes.map(|node| (node, HashSet::new())).collect();
    for [node, other] in dataset.edges.iter().flat_map(|&[u, v]| [[u, v], [v, u]]) {
        if let Some(own) = neighbours.get_mut(&node) {
            own.insert(other);
        }
    }
    neighbours
}

impl MissingLink {
    pub const NOTE: &str = "These pairs have no edge in the data, and the GNNs would most expect one. The score orders \
        them, and is not the chance of a link.";
}

/// The pairs that the user asked about and the likeliest missing links, each if there are any, in at most `max_rows`.
pub fn link_tables(state: &AnalysisState, dataset: &Dataset, max_rows: usize) -> Vec<TitledTable> {
    let captions = |ends: [NodeId; 2]| ends.map(|end| dataset.caption(end, CAPTION_CHARS));
    let pairs = AskedPair::all(state, dataset);
    let header = ["Node", "Other node", "Answer", "Probability", "Common neighbours"];
    let mut asked = TitledTable::new(AskedPair::title(pairs.len()), &header);
    for pair in pairs.iter().take(max_rows) {
        let [first, second] = captions(pair.ends);
        let common_neighbours = pair.common_neighbours.to_string();
        asked.rows.push(vec![first, second, pair.answer.clone(), percent(pair.probability), common_neighbours]);
    }
    if pairs.len() > max_rows {
        asked.note = format!("These are the {max_rows} likeliest, and predictions.csv has them all. ");
    }
    asked.note += AskedPair::NOTE;

    let header = ["Node", "Other node", "Score", "Common neighbours"];
    let mut missing = TitledTable::new("The likeliest missing links", &header);
    for link in state.missing_links.likeliest(max_rows) {
        let [first, second] = captions([link.source, link.target]);
        missing.rows.push(vec![first, second, format!("{:.3}", link.score), link.common_neighbours.to_string()]);
    }
    missing.note = format!("{} missing_links.csv has each node's likeliest.", MissingLink::NOTE);
    [asked, missing].into_iter().filter(|table| table.rows.len() > 1).collect()
}
