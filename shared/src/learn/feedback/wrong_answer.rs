//! What an answer other than a matrix shows: a number, a list of nodes, or a graph in words.

use super::finding::{Finding, Mistake, short_list};
use crate::graph::Weight;
use crate::modqa::{Answer, Problem, Question, Trace, Verdict};
use crate::wording::{clipped, counted};

type Ends = [u32; 2];

pub(super) fn answer_findings(
    problem: &Problem,
    trace: &Trace,
    verdict: &Verdict,
    answer: &Answer,
    who: &str,
) -> Vec<Finding> {
    let unknown_names = verdict.read.as_ref().map_or(&[][..], |read| &read.unknown_names);
    let is_whole = verdict.one_sided_edges.is_empty() && unknown_names.is_empty();
    let is_input = || Question::PrintGraph.answer(&trace.start).is_ok_and(|input| input == *answer);
    if matches!(answer, Answer::Graph { .. }) && is_whole && *answer != trace.answer && is_input() {
        return vec![Finding::unchanged(who)];
    }
    let comparison = Comparison { problem, read: Parts::of(answer), truth: Parts::of(&trace.answer) };
    let mut findings: Vec<Finding> = comparison.one_sided(&verdict.one_sided_edges).into_iter().collect();
    findings.extend(comparison.differences(&verdict.one_sided_edges, unknown_names));
    if findings.is_empty() {
        findings.push(Finding::new(Mistake::WrongAnswer, how_it_misses(problem.question, answer, &trace.answer)));
    }
    findings
}

fn how_it_misses(question: Question, answer: &Answer, truth: &Answer) -> String {
    let is_count = !matches!(question, Question::EdgeWeight { .. } | Question::ShortestPath { .. });
    let [less, more] = if is_count { ["few", "many"] } else { ["low", "high"] };
    match (answer.as_number(), truth.as_number()) {
        (Some(read), Some(truth)) => format!("{read} is too {}.", if read < truth { less } else { more }),
        (None, Some(_)) if *answer == Answer::NoPath && !is_count => "There is such a path.".to_owned(),
        _ => "That is not the answer for the final graph.".to_owned(),
    }
}

/// The nodes and the edges that an answer has, both sorted.
#[derive(Default)]
struct Parts<'a> {
    nodes: &'a [u32],
    edges: &'a [Ends],
    weights: &'a [Weight],
}

impl<'a> Parts<'a> {
    fn of(answer: &'a Answer) -> Self {
        match answer {
            Answer::Graph { nodes, edges, weights } => {
                Self { nodes, edges, weights: weights.as_deref().unwrap_or_default() }
            }
            Answer::Nodes(nodes) => Self { nodes, ..Self::default() },
            _ => Self::default(),
        }
    }
}

struct Comparison<'a> {
    problem: &'a Problem,
    read: Parts<'a>,
    truth: Parts<'a>,
}

impl Comparison<'_> {
    fn node(&self, node: u32) -> String {
        self.problem.answer_in_words(&Answer::Nodes(vec![node]))
    }

    fn edge(&self, [u, v]: Ends) -> String {
        let sign = self.problem.kind().edge_sign();
        format!("{}{sign}{}", self.node(u), self.node(v))
    }

    fn one_sided(&self, edges: &[Ends]) -> Option<Finding> {
        let (&[u, v], others) = edges.split_first()?;
        let edge = self.problem.kind().edge([u, v]);
        let place = if self.truth.edges.contains(&edge) { "both" } else { "neither" };
        let mut sentence = format!(
            "The edge {} is listed under {}, but not under {}. It belongs under {place}.",
            self.edge(edge),
            self.node(u),
            self.node(v)
        );
        if !others.is_empty() {
            sentence += &format!(" The lists also disagree about {}.", counted(others.len(), "other edge"));
        }
        Some(Finding::new(Mistake::OneSided, sentence))
    }

    fn differences(&self, one_sided: &[Ends], unknown_names: &[String]) -> Vec<Finding> {
        let Self { read, truth, .. } = self;
        let nodes = |these: &[u32], those: &[u32]| only_in(these, those).map(|node| self.node(node)).collect();
        let is_whole = |&[u, v]: &Ends| [[u, v], [v, u]].iter().all(|ends| one_sided.binary_search(ends).is_err());
        let edges = |these: &[Ends], those: &[Ends]| {
            only_in(these, those).filter(is_whole).map(|ends| self.edge(ends)).collect()
        };
        let mut extra_nodes: Vec<String> = nodes(read.nodes, truth.nodes);
        extra_nodes.extend(unknown_names.iter().map(|name| clipped(name, 30)));
        let differences = [
            (Mistake::WrongEdges, "Missing edges", edges(truth.edges, read.edges)),
            (Mistake::WrongEdges, "Edges that do not belong", edges(read.edges, truth.edges)),
            (Mistake::WrongWeights, "Wrong or missing weights", self.weight_corrections()),
            (Mistake::WrongNodes, "Missing nodes", nodes(truth.nodes, read.nodes)),
            (Mistake::WrongNodes, "Nodes that do not belong", extra_nodes),
        ];
        let finding =
            |(mistake, heading, names)| Some(Finding::new(mistake, format!("{heading}: {}.", short_list(names)?)));
        differences.into_iter().filter_map(finding).collect()
    }

    fn weight_corrections(&self) -> Vec<String> {
        let correction = |(ends, weight): (&Ends, &Weight)| {
            let index = self.read.edges.binary_search(ends).ok()?;
            (self.read.weights.get(index) != Some(weight)).then(|| format!("{} should be {weight}", self.edge(*ends)))
        };
        self.truth.edges.iter().zip(self.truth.weights).filter_map(correction).collect()
    }
}

/// `those` is sorted.
fn only_in<T: Ord + Copy>(these: &[T], those: &[T]) -> impl Iterator<Item = T> {
    these.iter().copied().filter(|value| those.binary_search(value).is_err())
}
