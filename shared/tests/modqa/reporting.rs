use graphmoot_core::chat::{Price, Usage};
use graphmoot_core::modqa::generate::{Family, Item, Modification, Slice};
use graphmoot_core::modqa::report::{Figure, Filter, Report, Row, RunRows, cells_csv};
use graphmoot_core::modqa::run::Answered;
use graphmoot_core::modqa::{Encoding, Outcome, Prompting, QuestionKind, Response, grade};

use crate::modqa::asserts::assert_contains;

fn run(model: &str, slice: &Slice, respond: impl Fn(&Item) -> Response) -> RunRows {
    let row = |item: Item| {
        let response = respond(&item);
        let verdict = grade(&item.problem, &response).unwrap();
        let usage = Some(Usage::of(1000, 100));
        Row::of(&Answered { item, response, usage, cached: false, settings: ().into(), restated: None }, &verdict)
    };
    let rows = slice.items().into_iter().map(row).collect();
    RunRows {
        id: model.len().to_string(),
        model: model.into(),
        date: "2026-01-01".into(),
        price: Some(Price { input: 1.0, output: 10.0 }),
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
            rows[0][added] = 1;
            rows[added][0] = 1;
        }
        Response::of(format!("{rows:?}"))
    };
    let report = Report::of(&[run("model", &slice, joins_node_0)], &Filter::default(), Vec::new());
    assert_eq!(values(figure(&report, "structure-bias")), [1.0, 0.0, 0.0, 1.0]);
    assert_eq!(values(figure(&report, "grid-5")), [0.0, 1.0, 0.0, 0.0]);
    assert_eq!(figure(&report, "error-classes").categories, ["connected_added_node"]);
    assert_eq!(figure(&report, "grid-5").draw().spots.len(), 12);
}
