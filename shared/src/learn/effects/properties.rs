//! Compares each property between the graph before an edit and the graph after it.

use super::effect::{Effect, Marks, Property};
use super::snapshot::{Snapshot, shortened};
use crate::graph::{Graph, NoPath, NodeId, Path, ordered};
use crate::learn::editing::Key;
use crate::wording::counted;

pub(super) fn components(property: Property, before: &Snapshot, after: &Snapshot) -> Effect {
    let is_strong = property == Property::StrongComponents;
    let find = if is_strong { Graph::strong_components } else { Graph::components };
    let [old, new] = [before, after].map(|snapshot| find(&snapshot.graph));
    let old_places = before.graph.component_by_id(&old);
    let new_places = after.graph.component_by_id(&new);
    let kept = after.nodes_in(before).into_iter().zip(&new_places);
    let moves: Vec<[usize; 2]> = kept.filter_map(|(was, &place)| Some([old_places[was?.index()], place])).collect();
    let is_regrouped = moves.iter().any(|a| moves.iter().any(|b| (a[0] == b[0]) != (a[1] == b[1])));

    let count = counted(new.len(), if is_strong { "strong component" } else { "component" });
    let change = if old.len() != new.len() {
        Some(format!("The graph now has {count}, where it had {}.", old.len()))
    } else {
        is_regrouped.then(|| format!("The graph still has {count}, but with other nodes in them."))
    };
    let note = |node: NodeId| (after.key(node), letters(new_places[node.index()]));
    let marks = Marks { edges: Vec::new(), notes: after.graph.nodes().into_iter().map(note).collect() };
    Effect { property, before: old.len().to_string(), after: new.len().to_string(), change, marks }
}

/// A to Z, and then AA, AB and so on.
fn letters(place: usize) -> String {
    let earlier = if place < 26 { String::new() } else { letters(place / 26 - 1) };
    format!("{earlier}{}", char::from(b'A' + (place % 26) as u8))
}

pub(super) fn shortest_path(before: &Snapshot, after: &Snapshot, [from, to]: [NodeId; 2]) -> Effect {
    let new = after.graph.shortest_path(from, to);
    let old_ends = before.node(after.key(from)).zip(before.node(after.key(to)));
    let old = old_ends.map(|(from, to)| before.graph.shortest_path(from, to));

    let ends = format!("from {} to {}", after.label(from), after.label(to));
    let length = |path: &Result<Path, NoPath>| path.as_ref().map(|path| path.length).map_err(|cause| *cause);
    let change = match (old.as_ref().map_or(Err(NoPath::Unreachable), length), length(&new)) {
        (old, new) if old == new => None,
        (Ok(old), Ok(new)) => Some(format!("The shortest path {ends} now has length {new}, where it had {old}.")),
        (Err(_), Ok(new)) => Some(format!("There is now a shortest path {ends}, of length {new}.")),
        (_, Err(NoPath::Unreachable)) => Some(format!("No path leads {ends} any more.")),
        (_, Err(NoPath::NegativeCycle)) => Some(format!("A cycle of negative length now lies on the way {ends}.")),
    };
    let edges = new.as_ref().map(|path| after.walk_keys(&path.nodes)).unwrap_or_default();
    let notes = vec![(after.key(from), "from".to_owned()), (after.key(to), "to".to_owned())];
    Effect {
        property: Property::ShortestPath,
        before: old.map_or_else(|| "none".to_owned(), |old| path_text(before, &old)),
        after: path_text(after, &new),
        change,
        marks: Marks { edges, notes },
    }
}

fn path_text(snapshot: &Snapshot, path: &Result<Path, NoPath>) -> String {
    match path {
        Ok(path) => format!("{} (length {})", snapshot.walk_text(&path.nodes), path.length),
        Err(NoPath::Unreachable) => "none".to_owned(),
        Err(NoPath::NegativeCycle) if snapshot.graph.kind().directed => "none, for a negative cycle".to_owned(),
        Err(NoPath::NegativeCycle) => "none: a negative edge can be walked to and fro".to_owned(),
    }
}

/// A cycle with its first node again at the end.
struct Cycle {
    walk: Vec<NodeId>,
    /// Whether the other graph lacks it.
    is_only_here: bool,
}

/// If it can, a cycle that `other` does not have.
fn telling_cycle(snapshot: &Snapshot, other: &Snapshot) -> Option<Cycle> {
    let twins = snapshot.nodes_in(other);
    let is_shared =
        |[u, v]: [NodeId; 2]| twins[u.index()].zip(twins[v.index()]).is_some_and(|(u, v)| other.graph.has_edge(u, v));
    let edges = snapshot.graph.edges_on_cycles();
    let own_edge = edges.iter().find(|&&edge| !is_shared(edge));
    let &edge = own_edge.or(edges.first())?;
    let mut walk = snapshot.graph.cycle_through(edge)?;
    walk.push(edge[0]);
    Some(Cycle { walk, is_only_here: own_edge.is_some() })
}

pub(super) fn cycles(before: &Snapshot, after: &Snapshot) -> Effect {
    let old = telling_cycle(before, after);
    let new = telling_cycle(after, before);
    let change = match (&old, &new) {
        (None, Some(new)) => Some(format!("The graph now has a cycle: {}.", after.walk_text(&new.walk))),
        (Some(_), None) => Some("No cycle is left.".to_owned()),
        (_, Some(new)) if new.is_only_here => Some(format!("The cycle {} is new.", after.walk_text(&new.walk))),
        (Some(old), _) if old.is_only_here => Some("At least one cycle is gone, but not all.".to_owned()),
        _ => None,
    };
    let text = |snapshot: &Snapshot, cycle: &Option<Cycle>| match cycle {
        Some(cycle) => format!("such as {}", snapshot.walk_text(&cycle.walk)),
        None => "none".to_owned(),
    };
    let edges = new.as_ref().map(|cycle| after.walk_keys(&cycle.walk)).unwrap_or_default();
    let marks = Marks { edges, notes: Vec::new() };
    Effect { property: Property::Cycles, before: text(before, &old), after: text(after, &new), change, marks }
}

pub(super) fn bridges(before: &Snapshot, after: &Snapshot) -> Effect {
    let [old, new] = [before, after].map(|snapshot| snapshot.graph.bridges());
    // A bridge that is reversed is still the same bridge.
    let old_pairs: Vec<[Key; 2]> = old.iter().map(|&edge| ordered(before.edge_keys(edge))).collect();
    let mut gained = new.clone();
    gained.retain(|&edge| !old_pairs.contains(&ordered(after.edge_keys(edge))));
    let change = match gained.len() {
        0 if old.len() == new.len() => None,
        0 => Some(format!("The graph now has {}, where it had {}.", counted(new.len(), "bridge"), old.len())),
        1 => Some(format!("{} is now a bridge.", after.edges_text(&gained))),
        _ => Some(format!("These edges are now bridges: {}.", after.edges_text(&gained))),
    };
    let text = |snapshot: &Snapshot, bridges: &[[NodeId; 2]]| match bridges.len() {
        0 => "none".to_owned(),
        1..=4 => snapshot.edges_text(bridges),
        count => counted(count, "edge"),
    };
    let marks = Marks { edges: new.iter().map(|&edge| after.edge_keys(edge)).collect(), notes: Vec::new() };
    Effect { property: Property::Bridges, before: text(before, &old), after: text(after, &new), change, marks }
}

fn degree_text(graph: &Graph, node: NodeId) -> String {
    if graph.kind().directed {
        format!("{} in, {} out", graph.in_degree(node), graph.out_degree(node))
    } else {
        graph.degree(node).to_string()
    }
}

/// The nodes that `other` lacks, or in which it has another degree.
fn differing_nodes(snapshot: &Snapshot, other: &Snapshot) -> Vec<NodeId> {
    let twins = snapshot.nodes_in(other);
    let degree_in_other = |node: NodeId| twins[node.index()].map(|twin| degree_text(&other.graph, twin));
    let mut nodes = snapshot.graph.nodes();
    nodes.retain(|&node| degree_in_other(node) != Some(degree_text(&snapshot.graph, node)));
    nodes
}

/// The degrees of the nodes, or with no nodes the range of all degrees.
fn degrees_text(snapshot: &Snapshot, nodes: &[NodeId]) -> String {
    let graph = &snapshot.graph;
    if nodes.is_empty() {
        let degrees: Vec<usize> = graph.nodes().into_iter().map(|node| graph.degree(node)).collect();
        let [least, most] = [degrees.iter().min(), degrees.iter().max()].map(|degree| degree.unwrap_or(&0));
        return if least == most { format!("all {most}") } else { format!("from {least} to {most}") };
    }
    let entry = |&node: &NodeId| format!("{} has {}", snapshot.label(node), degree_text(graph, node));
    shortened(nodes.iter().map(entry).collect(), "; ")
}

pub(super) fn degrees(before: &Snapshot, after: &Snapshot) -> Effect {
    let old = differing_nodes(before, after);
    let new = differing_nodes(after, before);
    let change = match new[..] {
        [] if old.is_empty() => None,
        [] => Some("The nodes that are left keep their degrees.".to_owned()),
        [node] => Some(format!("Node {} now has degree {}.", after.label(node), degree_text(&after.graph, node))),
        _ => Some(format!("These nodes have a new degree: {}.", shortened(after.labels(&new), ", "))),
    };
    let noted = if new.is_empty() { after.graph.nodes() } else { new.clone() };
    let note = |node: NodeId| (after.key(node), degree_text(&after.graph, node));
    let marks = Marks { edges: Vec::new(), notes: noted.into_iter().map(note).collect() };
    let property = Property::Degrees;
    Effect { property, before: degrees_text(before, &old), after: degrees_text(after, &new), change, marks }
}
