//! Items from timestamped edges.

use std::collections::BTreeSet;

use graphmoot_core::graph::Edit;
use graphmoot_core::import::EdgeLog;
use graphmoot_core::modqa::generate::{Family, Item, Modification, Slice, Window};
use graphmoot_core::modqa::{Encoding, GraphSpec, Outcome, Prompting, QuestionKind};
use graphmoot_core::random::{Purpose, Stream};

use super::asserts::assert_contains;
use super::grading::verdict;

fn log_of(text: &str, family: Family) -> EdgeLog {
    EdgeLog::read("log", text, family.kind().directed).unwrap().0
}

fn filters(family: Family) -> Slice {
    Slice {
        families: vec![family],
        questions: vec![QuestionKind::PrintGraph],
        encodings: vec![Encoding::AdjacencyMatrix],
        promptings: vec![Prompting::ZeroShot],
        ..Slice::default()
    }
}

/// Edges come and go between nodes with near numbers, and new nodes keep arriving.
fn busy_log(rows: usize, family: Family) -> EdgeLog {
    let mut random = Stream::new(0, Purpose::Sample, [0, 0]);
    let row = |time: usize| {
        let u = random.below(4 + time / 20);
        let v = u + 1 + random.below(3);
        format!("{u},{v},{time},{}\n", if random.below(3) == 0 { "remove" } else { "add" })
    };
    log_of(&format!("source,target,time,action\n{}", (0..rows).map(row).collect::<String>()), family)
}

#[test]
fn a_window_is_the_graph_at_a_moment_and_the_edits_that_followed() {
    let log = log_of("u,v,start,end\nb,c,2,\na,b,1,4\nc,d,3,\na,d,5,\n", Family::Temporal);
    let operations =
        vec![Edit::AddNode, Edit::add_edge(1, 2), Edit::AddNode, Edit::add_edge(2, 3), Edit::RemoveEdge { u: 0, v: 1 }];
    let all = filters(Family::Temporal).with_log("log", &log).unwrap();
    let expected = Window { start: 1, graph: GraphSpec::plain(2, vec![[0, 1]]), operations };
    assert_eq!(all.log.as_ref().unwrap().windows[0], expected);
    let counts = all.write_lines(&mut std::io::sink()).unwrap();
    assert_eq!((counts.items, counts.skipped), (5 + 4 + 2 + 1, 1 + 3 + 4));
}

/// Whether some of the log's nodes, taken in order as the window's, had exactly its edges and its edits.
fn is_real(window: &Window, log: &EdgeLog, chosen: &mut Vec<u32>, node_count: usize) -> bool {
    if chosen.len() < node_count {
        return (chosen.last().map_or(0, |last| last + 1)..log.node_count() as u32).any(|node| {
            chosen.push(node);
            let is_found = is_real(window, log, chosen, node_count);
            chosen.pop();
            is_found
        });
    }
    let number = |node: u32| chosen.iter().position(|&other| other == node).map(|place| place as u32);
    let mut edges = BTreeSet::new();
    let mut edits = Vec::new();
    for (position, change) in (0..).zip(log.changes()) {
        let [Some(u), Some(v)] = change.edge.map(number) else { continue };
        if position >= window.start {
            edits.push(if change.is_added { Edit::add_edge(u, v) } else { Edit::RemoveEdge { u, v } });
        } else if !edges.remove(&window.graph.kind().edge([u, v])) {
            edges.insert(window.graph.kind().edge([u, v]));
        }
    }
    let edge_edits: Vec<Edit> = window.operations.iter().copied().filter(|&edit| edit != Edit::AddNode).collect();
    edges.into_iter().eq(window.graph.edges.iter().copied()) && edits.starts_with(&edge_edits)
}

#[test]
fn every_window_of_a_larger_log_is_small_and_really_happened() {
    for family in [Family::Temporal, Family::TemporalDirected] {
        let log = busy_log(160, family);
        let slice = Slice { graphs: Some(15), max_nodes: Some(4), ..filters(family) }.with_log("log", &log).unwrap();
        for window in &slice.log.as_ref().unwrap().windows {
            let added = window.operations.iter().filter(|edit| edit.adds_node()).count();
            let node_count = window.graph.nodes as usize + added;
            assert!(node_count <= 4, "{window:?}");
            assert!(is_real(window, &log, &mut Vec::new(), node_count), "{window:?}");
        }
        let items = slice.items();
        assert_eq!(items.len(), 15 * 5);
        for Item { id, problem, .. } in items {
            let trace = problem.solve().unwrap();
            assert_eq!(problem.kind(), family.kind());
            assert_eq!(verdict(&problem, &problem.worked_answer(&trace)).outcome, Outcome::Correct, "{id}");
        }
    }
}

#[test]
fn an_item_depends_only_on_the_log_and_its_id() {
    let log = busy_log(2000, Family::Temporal);
    let items = |graphs, ks| {
        let promptings = vec![Prompting::Cot1, Prompting::Map];
        let slice = Slice { graphs: Some(graphs), ks, seed: 4, promptings, ..filters(Family::Temporal) };
        slice.with_log("log", &log).unwrap().items()
    };
    let many = items(6, vec![2, 9]);
    let few = items(3, vec![2]);
    assert_eq!(few.iter().filter(|item| many.contains(item)).count(), 6);
    for item in &many {
        assert_eq!(Item::with_id_in_log(&item.id, &log).as_ref(), Some(item));
        let shorter = many.iter().find(|other| other.graph_id == item.graph_id).unwrap();
        assert!(item.problem.operations.starts_with(&shorter.problem.operations), "{}", item.id);
    }
    assert_eq!(Item::with_id_in_log("temporal-n20-s4-99999/mix/k1/cycle/got/map", &log), None);
    assert_eq!(Item::with_id_in_log("temporal-n0-s4-9/mix/k1/cycle/got/map", &log), None);
}

#[test]
fn filters_that_a_log_cannot_meet_are_refused() {
    let log = log_of("a b 1\nb c 2\n", Family::Temporal);
    let usual = || filters(Family::Temporal);
    let cases = [
        (Slice { ks: vec![3], ..usual() }, "log has too few changes"),
        (Slice { modifications: vec![Modification::AddEdge], ..usual() }, "no modification can be chosen"),
        (Slice { families: vec![Family::Star, Family::Temporal], ..usual() }, "cannot go with another family"),
        (Slice { max_nodes: Some(1), ..usual() }, "from 2 to 2000 nodes"),
        (Slice { graphs: Some(10_001), ..usual() }, "the limit is 10000"),
    ];
    for (slice, expected) in cases {
        assert_contains(slice.with_log("log", &log).unwrap_err().to_string(), expected);
    }
    assert_contains(usual().check().unwrap_err().to_string(), "needs a file of timestamped edges");
}

/// Some must be accepted and some not, or the mutations miss the reader.
#[test]
fn no_mutation_of_a_log_causes_a_panic_or_an_impossible_item() {
    let seeds = [
        "% asym dynamic\n1 2 1 1\n2 3 1 2\n1 2 -1 3\n3 4 1 4\n",
        "u,v,start,end\na,b,2020-01-01T10:00+01:00,3 May 2020\nb,c,13/02/2020,\nc,a,1.3.20 9:00Z,\n",
        "a b 2020-01-01 09:00 PM\nb c 2020-01-02 09:00\nc d 2020-01-03 10:00\n",
    ];
    let pieces = ["", "0", "-1", "1e999", "9999", ":", "\"", "\n", " ", ",", "\t", "é", "%", "T", "+"];
    let mut random = Stream::new(0, Purpose::Sample, [0, 0]);
    let mut accepted = 0;
    for seed in seeds.iter().cycle().take(1500) {
        let mut text = (*seed).to_owned();
        let start = random.below(text.len());
        let end = text.len().min(start + random.below(6));
        text.replace_range(start..end, random.choose(&pieces).unwrap());
        let Ok((log, _)) = EdgeLog::read("log", &text, false) else { continue };
        let Ok(slice) = Slice { max_nodes: Some(3), ..filters(Family::Temporal) }.with_log("log", &log) else {
            continue;
        };
        let edits: usize = slice.log.iter().flat_map(|log| &log.windows).map(|window| window.operations.len()).sum();
        assert_eq!(slice.items().len(), edits, "{text}");
        accepted += 1;
    }
    assert!((100..1400).contains(&accepted), "{accepted}");
}
