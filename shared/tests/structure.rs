//! Components, bridges, cycles, paths and smallest edge sets, each against brute force on small seeded graphs.

use graphmoot_core::graph::{Graph, NoPath, NodeId, Weight, fewest_edges};
use graphmoot_core::modqa::GraphSpec;
use graphmoot_core::random::{Purpose, Stream};

type Edge = [NodeId; 2];

/// Every kind of graph, with up to 6 nodes and a gap in their ids.
fn small_graphs(count: u64) -> impl Iterator<Item = Graph> {
    (0..count).map(|seed| {
        let mut stream = Stream::new(seed, Purpose::Graph, [0, 0]);
        let nodes = 2 + stream.below(6) as u32;
        let directed = seed % 2 == 1;
        let density = stream.unit() * if directed { 0.55 } else { 0.9 };
        let pairs = (0..nodes).flat_map(|u| (0..nodes).map(move |v| [u, v]));
        let edges: Vec<_> = pairs.filter(|[u, v]| (u < v || (directed && u > v)) && stream.unit() < density).collect();
        let mut weight =
            || stream.choose(&["-2", "-0.1", "0.1", "0.2", "0.3", "1", "2.5", "7"]).unwrap().parse().unwrap();
        let weights = (seed % 4 > 1).then(|| edges.iter().map(|_| weight()).collect());
        let mut graph = GraphSpec { nodes, edges, directed, weights }.build().unwrap();
        graph.remove_node(NodeId(stream.below(nodes as usize) as u32));
        graph
    })
}

fn reached(edges: &[Edge], is_directed: bool, start: NodeId) -> Vec<NodeId> {
    let mut reached = vec![start];
    let arcs = || edges.iter().flat_map(|&[u, v]| [[u, v], if is_directed { [u, v] } else { [v, u] }]);
    while let Some([_, next]) = arcs().find(|[u, v]| reached.contains(u) && !reached.contains(v)) {
        reached.push(next);
    }
    reached
}

fn components(graph: &Graph, edges: &[Edge], is_directed: bool) -> Vec<Vec<NodeId>> {
    let reaches = |u, v| reached(edges, is_directed, u).contains(&v);
    let group = |u| graph.nodes().into_iter().filter(|&v| reaches(u, v) && reaches(v, u)).collect();
    let mut groups: Vec<Vec<NodeId>> = graph.nodes().into_iter().map(group).collect();
    groups.sort();
    groups.dedup();
    groups
}

fn without(edges: &[Edge], removed: &[Edge]) -> Vec<Edge> {
    edges.iter().copied().filter(|edge| !removed.contains(edge)).collect()
}

fn has_cycle(edges: &[Edge], is_directed: bool) -> bool {
    edges.iter().any(|&[u, v]| reached(&without(edges, &[[u, v]]), is_directed, v).contains(&u))
}

#[test]
fn components_bridges_and_cycles_match_their_definitions() {
    for graph in small_graphs(600) {
        let (edges, is_directed) = (graph.edges(), graph.kind().directed);
        assert_eq!(graph.components(), components(&graph, &edges, false));
        assert_eq!(graph.strong_components(), components(&graph, &edges, is_directed));
        let splits = |edge: &Edge| components(&graph, &without(&edges, &[*edge]), false) != graph.components();
        assert_eq!(graph.bridges(), edges.iter().copied().filter(splits).collect::<Vec<_>>(), "{graph:?}");

        assert_eq!(graph.find_cycle().is_some(), has_cycle(&edges, is_directed), "{graph:?}");
        let Some(cycle) = graph.find_cycle() else { continue };
        assert!(cycle.len() >= if is_directed { 2 } else { 3 });
        for (place, &node) in cycle.iter().enumerate() {
            assert!(graph.has_edge(node, cycle[(place + 1) % cycle.len()]) && !cycle[..place].contains(&node));
        }
    }
}

fn tenths(weight: Weight) -> i64 {
    (weight.to_f64() * 10.0).round() as i64
}

/// The length of every path that begins so and goes on to `end`. Only its last node may be one that it has passed.
fn lengths(graph: &Graph, path: &[NodeId], length: i64, end: NodeId) -> Vec<i64> {
    let last = *path.last().unwrap();
    let mut found = Vec::new();
    for next in graph.neighbours(last) {
        let length = length + tenths(graph.weight(last, next).unwrap());
        if next == end {
            found.push(length);
        } else if !path.contains(&next) {
            found.extend(lengths(graph, &[path, &[next]].concat(), length, end));
        }
    }
    found
}

#[test]
fn a_shortest_path_is_the_shortest_of_all_paths_unless_a_negative_cycle_is_on_the_way() {
    let mut negative_lengths = 0;
    for graph in small_graphs(600) {
        let reaches = |u, v| reached(&graph.edges(), graph.kind().directed, u).contains(&v);
        let is_on_negative_cycle = |node| lengths(&graph, &[node], 0, node).iter().any(|&length| length < 0);
        let on_negative_cycles: Vec<_> = graph.nodes().into_iter().filter(|&node| is_on_negative_cycle(node)).collect();
        for [from, to] in graph.nodes().into_iter().flat_map(|u| graph.nodes().into_iter().map(move |v| [u, v])) {
            let expected = if on_negative_cycles.iter().any(|&node| reaches(from, node) && reaches(node, to)) {
                Err(NoPath::NegativeCycle)
            } else if from == to {
                Ok(0)
            } else {
                lengths(&graph, &[from], 0, to).into_iter().min().ok_or(NoPath::Unreachable)
            };
            let found = graph.shortest_path(from, to);
            assert_eq!(found.clone().map(|path| tenths(path.length)), expected, "{from:?} to {to:?} in {graph:?}");
            let Ok(path) = found else { continue };
            assert_eq!([path.nodes[0], *path.nodes.last().unwrap()], [from, to]);
            let walked: i64 = path.nodes.windows(2).map(|pair| tenths(graph.weight(pair[0], pair[1]).unwrap())).sum();
            assert_eq!(Ok(walked), expected);
            negative_lengths += usize::from(walked < 0);
        }
    }
    assert!(negative_lengths > 0);
}

fn some_set_works(candidates: &[Edge], chosen: &[Edge], more: usize, works: &dyn Fn(&[Edge]) -> bool) -> bool {
    let with = |place: usize| [chosen, &[candidates[place]]].concat();
    works(chosen)
        || more > 0 && (0..candidates.len()).any(|at| some_set_works(&candidates[at + 1..], &with(at), more - 1, works))
}

#[track_caller]
fn assert_smallest(found: &[Edge], candidates: &[Edge], works: &dyn Fn(&[Edge]) -> bool) {
    assert!(found.iter().all(|edge| candidates.contains(edge)) && works(found), "{found:?} of {candidates:?}");
    let has_smaller = !found.is_empty() && some_set_works(candidates, &[], found.len() - 1, works);
    assert!(!has_smaller, "{found:?} of {candidates:?} is not the smallest");
}

#[test]
fn each_smallest_set_of_edges_works_and_no_smaller_one_does() {
    for graph in small_graphs(400) {
        let (nodes, edges, is_directed) = (graph.nodes(), graph.edges(), graph.kind().directed);
        let is_connected = |edges: &[Edge]| nodes.iter().all(|&u| reached(edges, is_directed, u).len() == nodes.len());
        let pairs = nodes.iter().flat_map(|&u| nodes.iter().map(move |&v| [u, v]));
        let absent: Vec<Edge> =
            pairs.filter(|&[u, v]| (u < v || is_directed && u > v) && !graph.has_edge(u, v)).collect();

        assert_smallest(&fewest_edges::to_connect(&graph), &absent, &|added| is_connected(&[&edges, added].concat()));
        let found = fewest_edges::to_break_cycles(&graph).unwrap();
        assert_smallest(&found, &edges, &|removed| !has_cycle(&without(&edges, removed), is_directed));
        let [from, .., to] = nodes[..] else {
            assert_eq!(fewest_edges::to_disconnect(&graph), None);
            continue;
        };
        let found = fewest_edges::to_disconnect(&graph).unwrap();
        assert_smallest(&found, &edges, &|removed| !is_connected(&without(&edges, removed)));
        let found = fewest_edges::to_separate(&graph, from, to);
        assert_smallest(&found, &edges, &|removed| {
            !reached(&without(&edges, removed), is_directed, from).contains(&to)
        });
    }
}
