//! Our versions of the paper's figures. It prints no numbers for them, so each comes with the paper's finding in words.

use std::collections::BTreeSet;

use graphmoot_core::modqa::generate::Modification;
use graphmoot_core::modqa::report::{self, FigureKind, Filter, Report, Series, pooled_accuracy};
use graphmoot_core::modqa::{Encoding, Prompting, QuestionKind};
use graphmoot_core::wording::spaced;

use super::experiment::{Experiment, FURTHER_PROMPTINGS, SHAPES, SINGLE_MODIFICATIONS};
use super::results::Results;
use crate::reproduction::document::{DrawnFigure, Figure, FigureGroup};

/// In the order of the paper's Figures 11 to 24.
const QUESTIONS: [QuestionKind; 5] = [
    QuestionKind::NodeCount,
    QuestionKind::EdgeCount,
    QuestionKind::NodeDegree,
    QuestionKind::ConnectedNodes,
    QuestionKind::PrintGraph,
];
const ENCODINGS: [Encoding; 3] = [Encoding::AdjacencyMatrix, Encoding::Coauthorship, Encoding::Incident];

/// One line of a plot of accuracy against k.
struct Line {
    name: String,
    experiment: Experiment,
    filter: Filter,
}

pub fn figure_groups(results: &Results) -> Vec<FigureGroup> {
    let printing = by_modification(results, "figure-2", QuestionKind::PrintGraph, Encoding::AdjacencyMatrix);
    vec![
        FigureGroup {
            title: "Figure 2: Printing the matrix after k edits",
            in_the_paper: "accuracy falls as k grows, and is lowest for removing nodes and for the mix.",
            figures: vec![printing],
        },
        FigureGroup {
            title: "Figures 3 to 6: Worked examples, and modify-and-print (MAP)",
            in_the_paper: "examples help Claude 3.5 Sonnet and Llama 3.1, change little for GPT-4o mini, and harm \
                o1-mini. Their number hardly matters. MAP helps most where edges are added or removed.",
            figures: modifications().map(|modification| by_prompting(results, modification)).collect(),
        },
        FigureGroup {
            title: "Figures 7 to 9: Star, path, complete and empty graphs",
            in_the_paper: "all three models that were tried lose accuracy when nodes are added to a complete graph.",
            figures: modifications().map(|modification| by_shape(results, modification)).collect(),
        },
        FigureGroup {
            title: "Figure 10: Joining a new node to the graph's shape",
            in_the_paper: "a large share of o1-mini's wrong answers give the new node edges that continue the shape.",
            figures: vec![structure_bias(results)],
        },
        FigureGroup {
            title: "Figures 11 to 24: Other questions and encodings",
            in_the_paper: "the matrix is the hardest encoding, and the incident list the easiest. Most models count \
                nodes almost without fault, and printing the graph is the hardest question.",
            figures: other_questions(results),
        },
        FigureGroup {
            title: "Figures 25 to 28: Size and density",
            in_the_paper: "Claude 3.5 Sonnet does worse on larger graphs. Dense graphs are the hardest for removing \
                edges, and sparse ones for removing nodes.",
            figures: (25..).zip(SINGLE_MODIFICATIONS).map(|(number, edit)| grid(results, number, edit)).collect(),
        },
        FigureGroup {
            title: "Figures 29 to 32: Classes of error",
            in_the_paper: "the commonest error on edges is to change a nearby cell as well as the right one. On \
                removing nodes it is a matrix of the right size with wrong cells, or for GPT-4o mini a ragged one.",
            figures: (29..).zip(SINGLE_MODIFICATIONS).map(|(number, edit)| errors(results, number, edit)).collect(),
        },
    ]
}

fn modifications() -> impl Iterator<Item = Modification> {
    Modification::PAPER.iter().copied()
}

fn printing_the_matrix(modification: Modification) -> Filter {
    Filter {
        modification: Some(modification),
        question: Some(QuestionKind::PrintGraph),
        encoding: Some(Encoding::AdjacencyMatrix),
        ..Filter::default()
    }
}

fn by_modification(results: &Results, file_stem: &str, question: QuestionKind, encoding: Encoding) -> Figure {
    let line = |modification| {
        let filter = Filter { question: Some(question), encoding: Some(encoding), ..printing_the_matrix(modification) };
        Line { name: spaced(modification), experiment: Experiment::ZeroShot, filter }
    };
    let title = format!("Accuracy: {}, {}", spaced(question), spaced(encoding));
    against_k(results, file_stem, title, modifications().map(line).collect())
}

fn other_questions(results: &Results) -> Vec<Figure> {
    let all = QUESTIONS.into_iter().flat_map(|question| ENCODINGS.map(|encoding| (question, encoding)));
    let others = all.filter(|&pair| pair != (QuestionKind::PrintGraph, Encoding::AdjacencyMatrix));
    let figure =
        |(number, (question, encoding))| by_modification(results, &format!("figure-{number}"), question, encoding);
    (11..).zip(others).map(figure).collect()
}

fn by_prompting(results: &Results, modification: Modification) -> Figure {
    let line = |experiment, prompting| {
        let filter = Filter { prompting: Some(prompting), ..printing_the_matrix(modification) };
        Line { name: spaced(prompting), experiment, filter }
    };
    let mut lines = vec![line(Experiment::ZeroShot, Prompting::ZeroShot)];
    lines.extend(FURTHER_PROMPTINGS.map(|prompting| line(Experiment::Prompting, prompting)));
    let title = format!("Accuracy by prompting: {}", spaced(modification));
    against_k(results, &format!("figure-3-{modification}"), title, lines)
}

fn by_shape(results: &Results, modification: Modification) -> Figure {
    let line = |family| {
        let filter = Filter { family: Some(family), ..printing_the_matrix(modification) };
        Line { name: spaced(family), experiment: Experiment::Shapes, filter }
    };
    let title = format!("Accuracy by shape: {}", spaced(modification));
    against_k(results, &format!("figure-7-{modification}"), title, SHAPES.map(line).into())
}

fn against_k(results: &Results, file_stem: &str, title: String, lines: Vec<Line>) -> Figure {
    let runs = lines.iter().flat_map(|line| results.repeats(line.experiment));
    let ks: BTreeSet<usize> = runs.flat_map(|run| &run.rows).map(|row| row.k).collect();
    let series = |Line { name, experiment, filter }| {
        let point = |&k: &usize| pooled_accuracy(results.repeats(experiment), &Filter { k: Some(k), ..filter.clone() });
        Series { name, is_baseline: false, points: ks.iter().map(point).collect() }
    };
    let figure = report::Figure {
        id: file_stem.to_owned(),
        title,
        kind: FigureKind::Lines,
        categories: ks.iter().map(usize::to_string).collect(),
        series: lines.into_iter().map(series).collect(),
    };
    Figure { file_stem: file_stem.to_owned(), drawn: drawn(&figure) }
}

fn structure_bias(results: &Results) -> Figure {
    let figure = from_report(results, Experiment::Shapes, Modification::AddNode, "structure-bias");
    Figure { file_stem: "figure-10".to_owned(), drawn: figure.as_ref().and_then(drawn) }
}

fn grid(results: &Results, number: u32, modification: Modification) -> Figure {
    let title = format!("Accuracy by size and density, over all k: {}", spaced(modification));
    let figure = from_report(results, Experiment::Grid, modification, "grid");
    let drawn = figure.and_then(|figure| drawn(&report::Figure { title, ..figure }));
    Figure { file_stem: format!("figure-{number}"), drawn }
}

fn errors(results: &Results, number: u32, modification: Modification) -> Figure {
    let title = format!("Shares of the wrong matrices, over all k: {}", spaced(modification));
    let figure = from_report(results, Experiment::ZeroShot, modification, "error-classes");
    let drawn = figure.and_then(|figure| drawn(&report::Figure { title, ..figure }));
    Figure { file_stem: format!("figure-{number}"), drawn }
}

/// The figure of `modqa report` whose id begins with `id`, for one modification.
fn from_report(
    results: &Results,
    experiment: Experiment,
    modification: Modification,
    id: &str,
) -> Option<report::Figure> {
    let report = Report::of(results.repeats(experiment), &printing_the_matrix(modification), Vec::new());
    report.figures.into_iter().find(|figure| figure.id.starts_with(id))
}

fn drawn(figure: &report::Figure) -> Option<DrawnFigure> {
    let has_points = figure.series.iter().flat_map(|series| &series.points).any(Option::is_some);
    has_points.then(|| DrawnFigure { svg: figure.draw().svg, shown: figure.table(), numbers: figure.numbers() })
}
