//! A new graph in the form that trained agents read.
//!
//! Their weights go by position: that of a node without features, of a type, and of a relation. So the original's
//! nodes come first, in their order, and those that are gone stay as nodes without edges. The order of the new
//! graph's rows then changes nothing.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use super::error::TransferError;
use super::new_graph::NewGraph;
use super::original::Original;
use crate::dataset::{Answer, CaseId, Dataset, LinkPlan, Node, Question, Split, Supervision, Target, Types};
use crate::gmagent::gnn::{MissingLink, TrainedAgent};
use crate::gmagent::settings::{Agent, GnnKind};
use crate::graph::{NodeId, ordered};
use crate::wording::{counted, listed};

/// An edge's type, and the types of its ends in rising order.
type Relation = (u8, [u8; 2]);

pub struct Aligned {
    /// Without features.
    pub dataset: Dataset,
    pub supervision: Supervision,
    /// By node of the new graph: its position here.
    pub positions: Vec<NodeId>,
    /// By case of the new graph: its case here.
    pub cases: Vec<CaseId>,
    pub notes: Vec<String>,
}

impl Aligned {
    /// `trained_on` is what the original's agents saw.
    pub fn of(new: &NewGraph, original: &Original, trained_on: &Supervision) -> Result<Self, TransferError> {
        let agents = &original.settings.agents;
        let reader_of_types =
            agents.iter().find(|agent| matches!(agent.kind, GnnKind::Hgt | GnnKind::Hinormer | GnnKind::Sehgnn));
        let node_types = node_types(&new.dataset, &original.dataset.node_types, reader_of_types)?;
        let positions = positions(new, original.dataset, &node_types);
        let mut dataset = with_nodes(&new.dataset, original.dataset, &node_types, &positions);
        add_edges(&mut dataset, &new.dataset, original.dataset, &positions)?;

        let (question, cases) = question(new, &positions, dataset.nodes.len());
        let mut notes = Vec::new();
        if agents.iter().any(|agent| agent.kind == GnnKind::Hgt) {
            notes.extend(match_relations(&mut dataset, &question, trained_on)?);
        }
        let supervision = supervision(new, &dataset, question, &cases, trained_on);
        Ok(Self { dataset, supervision, positions, cases, notes })
    }

    /// Those of the original's model `labels` whose nodes are still here, unchanged and without a label of the user's.
    pub fn model_labels(&self, labels: &[(CaseId, Answer)], original: &Original) -> Vec<(CaseId, Answer)> {
        let still_holds = |(case, _): &&(CaseId, Answer)| {
            let is_open = matches!(self.supervision.question.splits[case.index()], Split::Test | Split::Unlabelled);
            is_open && self.dataset.nodes[case.index()].text == original.dataset.nodes[case.index()].text
        };
        labels.iter().filter(still_holds).cloned().collect()
    }

    /// The agent's predictions of this graph, as those of the new graph's own cases.
    pub fn in_new_order(&self, mut trained: TrainedAgent) -> TrainedAgent {
        let row = |case: &CaseId| std::mem::take(&mut trained.probabilities[case.index()]);
        let probabilities = self.cases.iter().map(row).collect();
        TrainedAgent { probabilities, attention: Vec::new(), ..trained }
    }

    /// Missing links of this graph, as those of the new graph's own nodes.
    pub fn links_in_new_order(&self, links: Vec<MissingLink>) -> Vec<MissingLink> {
        let nodes: HashMap<NodeId, NodeId> = self.positions.iter().copied().zip((0..).map(NodeId)).collect();
        let moved = |link: MissingLink| {
            Some(MissingLink { source: *nodes.get(&link.source)?, target: *nodes.get(&link.target)?, ..link })
        };
        let mut links: Vec<MissingLink> = links.into_iter().filter_map(moved).collect();
        links.sort_by_key(|link| link.source);
        links
    }
}

/// The types of `count` members, numbered as `known` numbers them. Where it has none, neither has the result.
fn renumbered(types: &Types, count: usize, known: &Types) -> Result<Types, TransferError> {
    let mut renumbered = Types { names: known.names.clone(), members: Vec::new() };
    for member in (0..count).filter(|_| !known.names.is_empty()) {
        renumbered
            .push(types.name(member).unwrap_or_default())
            .ok_or(TransferError::TooManyTypes { max: Types::MAX })?;
    }
    Ok(renumbered)
}

/// By node of the new graph.
fn node_types(new: &Dataset, known: &Types, reader: Option<&Agent>) -> Result<Types, TransferError> {
    let types = renumbered(&new.node_types, new.nodes.len(), known)?;
    let unknown = types.members.iter().position(|&member| usize::from(member) >= known.names.len());
    let (Some(agent), Some(node)) = (reader, unknown) else { return Ok(types) };
    let quoted: Vec<String> = known.names.iter().map(|name| format!("{name:?}")).collect();
    Err(TransferError::NodeType {
        agent: agent.title(),
        known: listed(&quoted),
        node: new.nodes[node].id.clone(),
        found: types.name(node).map(str::to_owned),
    })
}

/// The new nodes follow in the order of their ids. A node whose type has changed is one of them.
fn positions(new: &NewGraph, earlier: &Dataset, types: &Types) -> Vec<NodeId> {
    let has_types = !new.dataset.node_types.names.is_empty();
    let kept = |node: usize| {
        new.originals[node].filter(|it| !has_types || earlier.node_types.index(it.index()) == types.index(node))
    };
    let mut positions: Vec<Option<NodeId>> = (0..new.originals.len()).map(kept).collect();
    let mut added: Vec<usize> = (0..positions.len()).filter(|&node| positions[node].is_none()).collect();
    added.sort_by_key(|&node| &new.dataset.nodes[node].id);
    for (node, position) in added.into_iter().zip(earlier.nodes.len() as u32..) {
        positions[node] = Some(NodeId(position));
    }
    positions.into_iter().flatten().collect()
}

/// The nodes, with their types and no edges yet. Those that are gone have no id and no text.
fn with_nodes(new: &Dataset, earlier: &Dataset, types: &Types, positions: &[NodeId]) -> Dataset {
    let count = positions.iter().map(|position| position.index() + 1).fold(earlier.nodes.len(), usize::max);
    let mut nodes = vec![Node::default(); count];
    let mut members = earlier.node_types.members.clone();
    members.resize(if members.is_empty() { 0 } else { count }, 0);
    for (index, (node, position)) in new.nodes.iter().zip(positions).enumerate() {
        nodes[position.index()] = node.clone();
        if let Some(member) = members.get_mut(position.index()).filter(|_| position.index() >= earlier.nodes.len()) {
            *member = types.members[index];
        }
    }
    let moved = |&(ends, is_link): &([NodeId; 2], bool)| (ends.map(|end| positions[end.index()]), is_link);
    let test_pairs = new.links.test_pairs.iter().map(moved).collect();
    let links = LinkPlan { test_pairs, candidates: Vec::new(), ..earlier.links.clone() };
    Dataset { nodes, node_types: Types { names: types.names.clone(), members }, links, ..Dataset::default() }
}

/// The original's edges come first, in their order, since HINormer samples by it.
fn add_edges(
    aligned: &mut Dataset,
    new: &Dataset,
    earlier: &Dataset,
    positions: &[NodeId],
) -> Result<(), TransferError> {
    let ranks: HashMap<[NodeId; 2], usize> = earlier.edges.iter().copied().map(ordered).zip(0..).collect();
    let moved = |edge: usize| ordered(new.edges[edge].map(|end| positions[end.index()]));
    let mut order: Vec<usize> = (0..new.edges.len()).collect();
    order.sort_by_cached_key(|&edge| (ranks.get(&moved(edge)).copied().unwrap_or(usize::MAX), moved(edge)));
    aligned.edges = order.iter().map(|&edge| moved(edge)).collect();
    aligned.edge_types = renumbered(&new.edge_types, new.edges.len(), &earlier.edge_types)?.among(&order);
    Ok(())
}

/// The new graph's question on the aligned nodes, and where each of its cases is in that.
fn question(new: &NewGraph, positions: &[NodeId], node_count: usize) -> (Question, Vec<CaseId>) {
    let own = &new.question;
    let mut question = Question { corrected: Vec::new(), given_links: Vec::new(), ..own.clone() };
    let mut case_count = node_count;
    let mut cases: Vec<CaseId> = positions.iter().map(|position| CaseId(position.0)).collect();
    if own.target == Target::Link {
        let moved: Vec<_> = own.pairs.iter().map(|ends| ordered(ends.map(|end| positions[end.index()]))).collect();
        question.pairs.clone_from(&moved);
        question.pairs.sort_unstable();
        cases = moved.iter().map(|ends| CaseId(question.pairs.partition_point(|other| other < ends) as u32)).collect();
        case_count = cases.len();
    }
    question.splits = vec![Split::Context; case_count];
    for (case, &split) in cases.iter().zip(&own.splits) {
        question.splits[case.index()] = split;
    }
    (question, cases)
}

/// Gives the graph just the relations that HGT has weights for. Edges of other relations are left out, and one that is
/// lacking gets an edge between two added nodes. Returns a note on those left out.
fn match_relations(
    dataset: &mut Dataset,
    question: &Question,
    trained_on: &Supervision,
) -> Result<Option<String>, TransferError> {
    let relation = |edge_type: usize, ends: [NodeId; 2]| -> Relation {
        (edge_type as u8, ordered(ends.map(|end| dataset.node_types.index(end.index()) as u8)))
    };
    let known_edges = trained_on.edges.iter().enumerate();
    let known: BTreeSet<_> =
        known_edges.map(|(edge, &ends)| relation(trained_on.edge_types.index(edge), ends)).collect();
    let relation_of = |edge: usize| relation(dataset.edge_types.index(edge), dataset.edges[edge]);
    let present: BTreeSet<Relation> = question.visible_edges(dataset).map(relation_of).collect();
    let kept: Vec<usize> = (0..dataset.edges.len()).filter(|&edge| known.contains(&relation_of(edge))).collect();
    let left_out = dataset.edges.len() - kept.len();
    if left_out > kept.len() {
        return Err(TransferError::EdgeTypes);
    }
    dataset.edges = kept.iter().map(|&edge| dataset.edges[edge]).collect();
    dataset.edge_types = dataset.edge_types.among(&kept);
    for &lacking in known.difference(&present) {
        add_isolated_edge(dataset, lacking);
    }
    Ok((left_out > 0).then(|| {
        format!("Left out {} of a type that HGT was not trained on, between such nodes.", counted(left_out, "edge"))
    }))
}

fn add_isolated_edge(dataset: &mut Dataset, (edge_type, node_types): Relation) {
    let first = dataset.nodes.len() as u32;
    dataset.nodes.extend([Node::default(), Node::default()]);
    dataset.edges.push([first, first + 1].map(NodeId));
    if !dataset.node_types.names.is_empty() {
        dataset.node_types.members.extend(node_types);
    }
    if !dataset.edge_types.names.is_empty() {
        dataset.edge_types.members.push(edge_type);
    }
}

/// The weights have a fit for each of the original's folds, so all folds stay, with the nodes that are as they were.
fn supervision(
    new: &NewGraph,
    dataset: &Dataset,
    mut question: Question,
    cases: &[CaseId],
    trained_on: &Supervision,
) -> Supervision {
    let mut answers = BTreeMap::new();
    if question.target != Target::Link {
        question.splits.resize(dataset.nodes.len(), Split::Context);
        answers.extend(new.question.cases().filter_map(|case| Some((cases[case.index()], new.answer(case)?))));
    }
    let still_held_out = |held_out: &Vec<(CaseId, Answer)>| -> Vec<(CaseId, Answer)> {
        let is_as_it_was = |(case, answer): &&(CaseId, Answer)| {
            answers.get(case) == Some(answer)
                && question.splits[case.index()] == trained_on.question.splits[case.index()]
        };
        held_out.iter().filter(is_as_it_was).cloned().collect()
    };
    let validation = still_held_out(&trained_on.validation);
    let folds = trained_on.folds.iter().map(still_held_out).collect();
    let for_refitting = still_held_out(&trained_on.for_refitting);
    let train = answers.into_iter().filter(|(case, _)| question.splits[case.index()] == Split::Train).collect();
    let visible: Vec<usize> = question.visible_edges(dataset).collect();
    Supervision {
        question,
        train,
        validation,
        folds,
        for_refitting,
        edges: visible.iter().map(|&edge| dataset.edges[edge]).collect(),
        edge_types: dataset.edge_types.among(&visible),
        training_links: Vec::new(),
    }
}
