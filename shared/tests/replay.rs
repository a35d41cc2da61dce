//! Run files: the recorded run, and one of the first format whose agents include a GAT.

use flate2::read::GzDecoder;
use graphmoot_core::api::replay::{Assembler, Line, ReplayError, RunHeader};
use graphmoot_core::dataset::AnswerKey;
use graphmoot_core::gmagent::{AnalysisState, Colouring, Ego, NodeGrouper, Report, VoteRule, WhatIf, WhatIfScores};
use graphmoot_core::graph::NodeId;
use graphmoot_core::random::{Purpose, Stream};

pub fn sample() -> String {
    std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../static/demo/sample-run.jsonl")).unwrap()
}

pub fn run_with_a_gat() -> String {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/fixtures/run-1-debian.jsonl.gz");
    std::io::read_to_string(GzDecoder::new(std::fs::File::open(path).unwrap())).unwrap()
}

fn read(head: &str, lines: impl Iterator<Item = Line>) -> Result<(RunHeader, AnalysisState), ReplayError> {
    let mut header = RunHeader::of(head.as_bytes())?;
    let mut state = AnalysisState::default();
    let mut assembler = Assembler::default();
    for line in lines {
        if let Some(update) = header.take(line)? {
            assembler.take(update, &mut state, &header.spec.settings, header.view.layout.len())?;
        }
    }
    Ok((header, state))
}

fn parsed(text: &str) -> Vec<Line> {
    text.lines().skip(1).map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn read_whole(text: &str) -> (RunHeader, AnalysisState) {
    read(text.lines().next().unwrap(), parsed(text).into_iter()).unwrap()
}

#[test]
fn an_empty_what_if_scores_as_the_run_did() {
    for text in [sample(), run_with_a_gat()] {
        let (RunHeader { spec, view, .. }, mut state) = read_whole(&text);
        let settings = &spec.settings;
        let key = AnswerKey::of(&view.dataset, &state.question);
        let report = Report::of(&state, &view.dataset, &key, settings, None);
        while state.gnns.cache_more(1000) {}
        assert!(report.debated > 0);
        assert_eq!(report, Report::of(&state, &view.dataset, &key, settings, None));
        let unchanged = WhatIfScores::of(&state, &WhatIf::default(), settings, &key);
        assert_eq!((&unchanged.scores, unchanged.fixed), (&report.scores["final"], report.fixed.len()));
        let checks = [&unchanged.check, &report.check];
        let [repeated, stored] = checks.map(|check| check.as_ref().map(|check| check.passed));
        assert_eq!(repeated, stored);
        // A stored trust is only as exact as the fit that gave it.
        let [repeated, stored] = checks.map(|check| check.iter().flat_map(|check| &check.trust));
        assert!(repeated.zip(stored).all(|(repeated, stored)| (repeated - stored).abs() < 1e-4), "{checks:?}");
        let papers_rule = WhatIf { rule: Some(VoteRule::FrequencyTimesConfidence), ..WhatIf::default() };
        let by_the_paper = WhatIfScores::of(&state, &papers_rule, settings, &key);
        assert_eq!(
            [by_the_paper.fixed, by_the_paper.broken],
            [report.effect.fixed_unchecked, report.effect.broken_unchecked]
        );
    }
}

#[test]
fn an_ego_graph_is_what_was_shown_and_a_gats_attention_sums_to_one() {
    let (RunHeader { view, .. }, state) = read_whole(&run_with_a_gat());
    for (&case, debate) in &state.debates {
        let ego = Ego::of(&state, &view.dataset, case);
        let walks: Vec<Vec<NodeId>> =
            ego.walks.iter().map(|walk| walk.iter().map(|&step| ego.nodes[step].node).collect()).collect();
        assert_eq!(walks, debate.evidence.walks);
        assert!(debate.evidence.neighbours.iter().all(|shown| ego.nodes.iter().any(|node| node.node == *shown)));
        let attention: f32 = ego.nodes.iter().filter_map(|node| node.attention[0]).sum();
        if ego.neighbours_left_out == 0 {
            assert!((attention - 1.0).abs() < 1e-3, "{case:?} has a total attention of {attention}");
            assert!(ego.nodes[0].attention[0] >= Some(-1e-3), "{:?}", ego.nodes[0]);
        }
    }
}

#[test]
fn no_node_of_an_ego_graph_hides_another() {
    let (RunHeader { view, .. }, state) = read_whole(&sample());
    // A node is drawn 22 pixels wide in a square of 420.
    let width = 22.0 / 420.0;
    for &case in state.debates.keys() {
        let points: Vec<[f32; 2]> = Ego::of(&state, &view.dataset, case).nodes.iter().map(|node| node.point).collect();
        for (index, [x, y]) in points.iter().enumerate() {
            let is_apart = |[other_x, other_y]: &[f32; 2]| (x - other_x).hypot(y - other_y) >= width;
            assert!(points[..index].iter().all(is_apart), "{case:?}: {points:?}");
        }
    }
}

#[test]
fn the_recorded_run_opens_with_what_its_debates_fixed() {
    let (RunHeader { spec, view, .. }, state) = read_whole(&sample());
    let key = AnswerKey::of(&view.dataset, &state.question);
    let report = Report::of(&state, &view.dataset, &key, &spec.settings, None);
    assert_eq!(
        report.headline()[0],
        "The debate helped: of 60 debated test nodes, it fixed 21 and broke 4. Over all 3,754 test nodes, that is \
         +0.5 points (paired 95% interval: +0.2 to +0.7)."
    );
}

#[test]
fn a_file_with_any_number_changed_is_refused_or_shown_without_a_panic() {
    let text = sample();
    let lines: Vec<&str> = text.lines().collect();
    let original = parsed(&text);
    // Enough for the graph, the agents and the first debates.
    let count = lines.iter().position(|line| line.contains(r#""event":"decided""#)).unwrap() + 1;
    let mut stream = Stream::new(0, Purpose::Sample, [0, 0]);
    let mut refused = 0;
    let mut shown = 0;
    for _ in 0..150 {
        let damaged = 1 + stream.below(count - 1);
        let digits: Vec<usize> =
            lines[damaged].match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| at).take(12).collect();
        let at = stream.choose(&digits).unwrap();
        let mut line = lines[damaged].to_owned();
        line.insert_str(at, ["9", "4000000"][stream.below(2)]);
        let Ok(line) = serde_json::from_str::<Line>(&line) else { continue };
        let changed =
            (1..count).map(|number| if number == damaged { line.clone() } else { original[number - 1].clone() });
        let opened = read(lines[0], changed);
        let Ok((RunHeader { spec, view, .. }, state)) = opened else {
            refused += 1;
            continue;
        };
        shown += 1;
        let key = AnswerKey::of(&view.dataset, &state.question);
        WhatIfScores::of(&state, &WhatIf { dropped: [0].into(), ..WhatIf::default() }, &spec.settings, &key);
        Report::unscored(&state, &view.dataset, &key, &spec.settings, None);
        NodeGrouper::new(Colouring::Outcome, &state, &view.dataset, &key);
        for &case in state.debates.keys() {
            Ego::of(&state, &view.dataset, case);
        }
    }
    assert!(refused > 10, "{refused} refused");
    assert!(shown > 10, "{shown} shown");
}
