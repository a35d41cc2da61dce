use graphmoot_core::chat::{Price, Usage};
use graphmoot_core::modqa::generate::{Family, Item, Modification, Slice};
use graphmoot_core::modqa::report::{Figure, Filter, Repeat, Report, Row, RunRows, cells_csv};
use graphmoot_core::modqa::run::Answered;
use graphmoot_core::modqa::{Answer, Encoding, GraphSpec, Outcome, Prompting, QuestionKind, Response, grade};

use crate::modqa::asserts::assert_contains;

fn run(model: &str, slice: &Slice, respond: impl Fn(&Item) -> Response) -> RunRows {
    run_with_usage(model, slice, respond, |_| Some(Usage::of(1000, 100)))
}

fn run_with_usage(
    model: &str,
    slice: &Slice,
    respond: impl Fn(&Item) -> Response,
    usage: impl Fn(&Item) -> Option<Usage>,
) -> RunRows {
    let row = |item: Item| {
        let response = respond(&item);
        let verdict = grade(&item.problem, &response).unwrap();
        let usage = usage(&item);
        Row::of(&Answered { item, response, usage, cached: false, settings: ().into(), restated: None }, &verdict)
    };
    let rows = slice.items().into_iter().map(row).collect();
    RunRows {
        id: model.len().to_string(),
        name: None,
        model: model.into(),
        date: "2026-01-01".into(),
        price: Some(Price { input: 1.0, output: 10.0 }),
        repeat: None,
        rows,
    }
}

fn right(item: &Item) -> Response {
    Response::of(item.problem.worked_answer(&item.problem.solve().unwrap()))
}

fn figure<'r>(report: &'r Report, id: &str) -> &'r Figure {
    report.figures.iter().find(|figure| figure.id == id).unwrap()
}

fn values(figure: &Figure) -> Vec<f64> {
    figure.series[0].points.iter().flatten().map(|point| point.estimate.value).collect()
}

#[test]
fn a_report_counts_compares_and_leads_back_to_its_items() {
    let slice = Slice {
        graphs: Some(6),
        ks: vec![1, 2],
        modifications: vec![Modification::AddEdge],
        questions: vec![QuestionKind::NodeCount, QuestionKind::EdgeCount],
        encodings: vec![Encoding::Incident],
        promptings: vec![Prompting::ZeroShot, Prompting::Map],
        ..Slice::default()
    };
    let patchy = run("<b>patchy</b> & co", &slice, |item| {
        match (item.graph_id.as_str(), item.problem.operations.len(), item.prompting) {
            ("random-s0-5", ..) => Response { error: Some("HTTP 503".into()), ..Response::default() },
            (_, 2, Prompting::ZeroShot) => Response::of("Who knows."),
            _ => right(item),
        }
    });
    let runs = [patchy, run("=perfect", &slice, right)];
    let report = Report::of(&runs, &Filter::default(), Vec::new());
    let overview = &report.runs[0];
    assert_eq!((overview.accuracy.unwrap().value, overview.outcomes[&Outcome::ServiceError]), (0.75, 8));
    assert_eq!((overview.copy_baseline, overview.cost), (Some(0.5), Some(0.096)));
    let differences: Vec<(u64, f64)> =
        report.comparisons.iter().map(|found| (found.pairs, found.difference.value)).collect();
    assert_eq!(differences, [(40, 0.25), (20, 0.5), (24, 0.0)]);

    let against_k = figure(&report, "k-add_edge");
    assert_eq!(values(against_k), [1.0, 0.5]);
    let drawing = against_k.draw();
    assert_eq!(drawing.spots.len(), 4);
    assert_contains(&drawing.svg, "b&gt; &amp; co");
    assert!(!drawing.svg.contains("b> &"), "{}", drawing.svg);
    let selection = &against_k.series[0].points[1].as_ref().unwrap().selection;
    assert_eq!(runs[0].rows.iter().filter(|row| selection.filter.matches(row) && row.is_correct()).count(), 10);

    let csv = cells_csv(&runs, &Filter { k: Some(2), ..Filter::default() });
    assert_eq!(csv.lines().count(), 9, "{csv}");
    assert!(
        csv.contains(",'=perfect,random,,,add_edge,2,incident,node_count,zero_shot,6,1.0000,0.6097,1.0000,"),
        "{csv}"
    );
}

#[test]
fn joining_an_added_node_to_node_0_extends_a_star_but_not_a_path() {
    let slice = Slice {
        families: vec![Family::Star, Family::Path, Family::Complete, Family::Empty, Family::Grid],
        graphs: Some(2),
        modifications: vec![Modification::AddNode],
        ks: vec![1],
        ..Slice::default()
    };
    let joins_node_0 = |item: &Item| {
        let mut rows = item.problem.solve().unwrap().end.matrix();
        let added = rows.len() - 1;
        // Graphs of ten nodes are answered rightly.
        if added != 10 {
            rows[0][added] = 1.into();
            rows[added][0] = 1.into();
        }
        Response::of(format!("{rows:?}"))
    };
    let report = Report::of(&[run("model", &slice, joins_node_0)], &Filter::default(), Vec::new());
    assert_eq!(values(figure(&report, "structure-bias")), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(values(figure(&report, "grid-5")), [0.0, 1.0, 0.0, 0.0]);
    assert_eq!(figure(&report, "error-classes").categories, ["connected added node"]);
    assert_eq!(figure(&report, "grid-5").draw().spots.len(), 12);
}

fn node_counts(graphs: u32) -> Slice {
    Slice {
        graphs: Some(graphs),
        ks: vec![1],
        modifications: vec![Modification::AddEdge],
        questions: vec![QuestionKind::NodeCount],
        encodings: vec![Encoding::Incident],
        promptings: vec![Prompting::ZeroShot],
        ..Slice::default()
    }
}

fn failure() -> Response {
    Response { error: Some("HTTP 503".into()), ..Response::default() }
}

fn whole_report(runs: &[RunRows]) -> Report {
    Report::of(runs, &Filter::default(), Vec::new())
}

#[test]
fn a_runs_name_tells_it_from_another_run_of_the_same_model() {
    let slice = Slice { graphs: Some(1), ks: vec![1], ..Slice::default() };
    let pilot = RunRows { name: Some("Pilot".into()), ..run("openai/m", &slice, right) };
    let report = whole_report(&[pilot, run("ollama/m", &slice, right)]);
    let labels: Vec<&str> = report.runs.iter().map(|run| run.label.as_str()).collect();
    assert_eq!(labels, ["Pilot, m", "m"]);
}

/// The first run's cell in the overview.
fn overview_cell(report: &Report, name: &str) -> String {
    report.summary_tables()[0].rows.iter().find(|row| row[0] == name).unwrap()[1].clone()
}

#[test]
fn items_with_the_same_id_are_pairs_only_if_they_are_the_same_problem() {
    let on_own_graph = |model, edges: &[[u32; 2]]| {
        let graph = Some(GraphSpec::plain(5, edges.to_vec()));
        run(model, &Slice { families: vec![Family::Own], graph, ..node_counts(3) }, right)
    };
    let runs = [
        on_own_graph("a", &[[0, 1], [1, 2]]),
        on_own_graph("bb", &[[2, 1], [0, 1]]),
        on_own_graph("ccc", &[[0, 1], [3, 4]]),
    ];
    assert_eq!(runs[0].rows[0].item, runs[2].rows[0].item);
    let report = whole_report(&runs);
    let table = &report.summary_tables()[1].rows;
    assert_eq!(table[1][..2], ["bb against a", "3"]);
    assert_eq!(
        table[2..],
        [["ccc against a", "0", "none: no problem has a response in both runs, whose graphs or questions may differ"]]
    );
}

#[test]
fn service_errors_are_left_out_of_accuracy_and_do_not_move_the_baselines() {
    let slice = Slice { max_nodes: Some(8), ..node_counts(21) };
    let has_7_nodes = |item: &Item| item.answer == Answer::Count(7);
    let most_have_7_nodes = slice.items().into_iter().filter(has_7_nodes).count() > 10;
    // Just the items with the commonest answer fail.
    let failing = run("m", &slice, |item| if has_7_nodes(item) == most_have_7_nodes { failure() } else { right(item) });
    let graded = failing.rows.iter().filter(|row| row.outcome != Outcome::ServiceError).cloned().collect();
    let without = whole_report(&[RunRows { rows: graded, ..run("m", &slice, right) }]);
    let with_errors = whole_report(&[failing]);
    assert_eq!(overview_cell(&with_errors, "Accuracy"), overview_cell(&without, "Accuracy"));
    let all_answered = whole_report(&[run("m", &slice, right)]);
    for name in ["Majority baseline", "Copy baseline"] {
        assert_eq!(overview_cell(&with_errors, name), overview_cell(&all_answered, name));
    }
    assert_eq!(figure(&with_errors, "question").series[1..], figure(&all_answered, "question").series[1..]);
}

#[test]
fn usage_that_was_not_reported_is_estimated_and_said_to_be() {
    let respond = |item: &Item| if item.graph_id.ends_with("-2") { failure() } else { Response::of("It is 9.") };
    let silent = [run_with_usage("m", &node_counts(3), respond, |_| None)];
    let report = whole_report(&silent);
    let overview = &report.runs[0];
    let estimate = overview.unreported.estimate;
    assert_eq!((overview.usage, overview.unreported.replies, estimate.output_tokens), (Usage::default(), 2, 10));
    assert!(estimate.input_tokens > 200, "{estimate:?}");
    let cost = (estimate.input_tokens + 100) as f64 / 1e6;
    assert_eq!(overview_cell(&report, "Cost"), format!("not reported (estimate: {cost:.4})"));
    let csv = cells_csv(&silent, &Filter::default());
    assert_contains(&csv, ",1.0000,,,,");
    assert!(csv.ends_with(&format!(",2,{},10,{cost:.6}\n", estimate.input_tokens)), "{csv}");

    let first_only = |item: &Item| item.graph_id.ends_with("-0").then(|| Usage::of(1000, 100));
    let report = whole_report(&[run_with_usage("m", &node_counts(3), respond, first_only)]);
    let tokens = overview_cell(&report, "Tokens in / out");
    assert!(tokens.starts_with("partly reported (estimate in all: 1,") && tokens.ends_with(" / 105)"), "{tokens}");
    assert_eq!(overview_cell(&report, "Replies with no reported usage"), "1");
}

#[test]
fn a_filter_is_read_back_from_its_pairs_without_those_that_are_wrong() {
    let filter = Filter {
        k: Some(2),
        cause: Some("skipped_step".into()),
        outcome: Some(Outcome::ServiceError),
        preserves_structure: Some(true),
        ..Filter::default()
    };
    let wrong = [("encoding", "morse"), ("grid_size", "-1"), ("page", "3")];
    let wrong = wrong.map(|(name, value)| (name.to_owned(), value.to_owned()));
    assert_eq!(Filter::from_pairs(filter.pairs().into_iter().chain(wrong)), filter);
}

#[test]
fn directions_and_weights_tell_problems_apart_and_a_plain_one_keeps_its_stored_hash() {
    let slice = node_counts(6);
    let hash_of = |edge: [u32; 2], directed: bool, weight: Option<u32>| {
        let mut item = slice.items().into_iter().next().unwrap();
        let weights = weight.map(|weight| vec![weight.into()]);
        item.problem.graph = GraphSpec { nodes: 2, edges: vec![edge], directed, weights };
        item.problem.operations.clear();
        let response = Response::of("2");
        let verdict = grade(&item.problem, &response).unwrap();
        let answered = Answered { item, response, usage: None, cached: false, settings: ().into(), restated: None };
        Row::of(&answered, &verdict).problem
    };
    assert_eq!(hash_of([1, 0], false, None), Some(0x0250_6bb4_074f_c05f));
    assert_ne!(hash_of([0, 1], true, None), hash_of([0, 1], false, None));
    assert_ne!(hash_of([0, 1], true, None), hash_of([1, 0], true, None));
    assert_ne!(hash_of([0, 1], false, Some(2)), hash_of([0, 1], false, Some(3)));
    assert_eq!(hash_of([0, 1], false, Some(2)), hash_of([1, 0], false, Some(2)));
}

#[test]
fn repeats_are_pooled_with_their_spread_and_do_not_narrow_the_interval_by_their_number() {
    let slice = Slice {
        graphs: Some(20),
        modifications: vec![Modification::AddEdge],
        ks: vec![1],
        questions: vec![QuestionKind::EdgeCount],
        encodings: vec![Encoding::Incident],
        promptings: vec![Prompting::ZeroShot],
        ..Slice::default()
    };
    let repeat = |model: &str, index: u32, right_graphs: u32| {
        let is_right = |item: &Item| item.graph_id.rsplit('-').next().unwrap().parse::<u32>().unwrap() < right_graphs;
        let respond = |item: &Item| if is_right(item) { right(item) } else { Response::of("It has 9999 edges.") };
        let repeat = Some(Repeat { of: model.to_owned(), index });
        RunRows { id: format!("{model}{index}"), repeat, ..run(model, &slice, respond) }
    };
    let report = whole_report(&[repeat("a", 0, 8), repeat("b", 0, 20), repeat("a", 1, 10), repeat("a", 2, 12)]);
    assert_eq!(report.runs.len(), 4);
    let [repeats] = report.repeats.as_slice() else { panic!("{:?}", report.repeats) };
    assert_eq!(repeats.label, "a, 3 repeats");
    assert_eq!((repeats.accuracy.value, &repeats.accuracy_by_repeat[..]), (0.5, &[0.4, 0.5, 0.6][..]));
    assert_eq!((repeats.varying_items.hits, repeats.varying_items.trials), (4, 20));
    // As 60 independent items, the interval would be 0.25 wide.
    assert!(repeats.accuracy.high - repeats.accuracy.low > 0.33, "{:?}", repeats.accuracy);

    let by_question = figure(&report, "question");
    assert!(by_question.table()[1][1].ends_with("30 of 60, SD 10.0"), "{:?}", by_question.table());
    assert_eq!(by_question.numbers()[1].last().unwrap(), "0.1000");
    let [comparison] = report.comparisons.as_slice() else { panic!("{:?}", report.comparisons) };
    assert_eq!((comparison.what.as_str(), comparison.pairs), ("b against a, 3 repeats", 20));
    assert_eq!(comparison.difference.value, 0.5);

    assert!(whole_report(&[repeat("a", 0, 8), repeat("a", 0, 8)]).repeats.is_empty());
}
