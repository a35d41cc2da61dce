//! A verdict, with what was read beside what is true.

use graphmoot_core::modqa::{Answer, Outcome, Problem, ReadValue, Response, Trace, Verdict};
use graphmoot_core::wording::counted;
use leptos::prelude::*;

use super::{MatrixTable, Table, badge};

const MAX_LISTED: usize = 60;

#[component]
pub fn VerdictView(problem: Problem, response: Response, verdict: Verdict) -> impl IntoView {
    let outcome = match verdict.outcome {
        Outcome::Correct => badge("✓ correct", "good"),
        other => badge(format!("✗ {other}"), "bad"),
    };
    let findings = [
        Some(verdict.error_class.map_or(verdict.outcome.meaning(), |class| class.meaning()).to_owned()),
        verdict.cause.map(|cause| cause.meaning(&problem)),
        verdict
            .first_bad_step
            .map(|step| format!("The first graph that went wrong is the one after operation {step}.")),
        (!verdict.wrong_cells.is_empty())
            .then(|| format!("It has {}.", counted(verdict.wrong_cells.len(), "wrong cell"))),
        verdict.asymmetric.then(|| "It is not symmetric.".to_owned()),
        response.error,
    ];
    let [start, end] = verdict.read.as_ref().map_or([0, 0], |read| read.span);
    let part = |range: std::ops::Range<usize>| response.text.get(range).unwrap_or_default().to_owned();
    let marked = (!response.text.trim().is_empty()).then(|| {
        view! {
            <details open=true>
                <summary>{if start < end { "The response, with the part that was read" } else { "The response" }}</summary>
                <pre>{part(0..start)} <mark>{part(start..end)}</mark> {part(end..response.text.len())}</pre>
            </details>
        }
    });
    view! {
        <div class="stack verdict">
            <div class="row">{outcome} {verdict.error_class.map(|class| badge(class.name(), ""))}</div>
            <p>{findings.into_iter().flatten().collect::<Vec<_>>().join(" ")}</p>
            {problem.solve().ok().map(|trace| comparison(&problem, &trace, &verdict))}
            {marked}
        </div>
    }
}

fn comparison(problem: &Problem, trace: &Trace, verdict: &Verdict) -> AnyView {
    let marks = |class| {
        let mark = |cell: &graphmoot_core::modqa::WrongCell| {
            (
                cell.row,
                cell.column,
                class,
                format!("({}, {}) is {}, and should be {}", cell.row, cell.column, cell.read, cell.expected),
            )
        };
        verdict.wrong_cells.iter().take(1600).map(mark).collect::<Vec<_>>()
    };
    let line = |name: &str, text: String| vec![name.to_owned(), text];
    let truth = line("True answer", in_words(problem, &trace.answer));
    let rows = match verdict.read.as_ref().map(|read| (&read.value, &read.unknown_names)) {
        Some((ReadValue::Matrix(rows), _)) => {
            return view! {
                <div class="row matrices">
                    <MatrixTable rows=rows.clone() caption="Read from the response" marks=marks("wrong") />
                    <MatrixTable rows=trace.end.matrix() caption="The true answer" marks=marks("missed") />
                </div>
            }
            .into_any();
        }
        Some((ReadValue::Answer(read), unknown)) => {
            let mut rows = vec![line("Read", in_words(problem, read)), truth];
            if let (Answer::Graph { nodes, edges }, Answer::Graph { nodes: true_nodes, edges: true_edges }) =
                (read, &trace.answer)
            {
                let edge = |&[u, v]: &[u32; 2]| format!("{}–{}", problem.label(u), problem.label(v));
                let node = |&node: &u32| problem.label(node);
                let differences = [
                    ("Missing edges", only_in(true_edges, edges, edge)),
                    ("Extra edges", only_in(edges, true_edges, edge)),
                    ("Missing nodes", only_in(true_nodes, nodes, node)),
                    ("Extra nodes", only_in(nodes, true_nodes, node)),
                ];
                let differences =
                    differences.into_iter().filter(|(_, text)| !text.is_empty() && verdict.outcome != Outcome::Correct);
                rows.extend(differences.map(|(name, text)| line(name, text)));
            }
            rows.extend((!unknown.is_empty()).then(|| line("Unknown names", some_of(unknown.iter().cloned()))));
            rows
        }
        None => vec![truth],
    };
    view! { <Table rows=[Vec::new()].into_iter().chain(rows).collect() /> }.into_any()
}

fn some_of(texts: impl Iterator<Item = String>) -> String {
    let mut texts: Vec<String> = texts.take(MAX_LISTED + 1).collect();
    texts.iter_mut().skip(MAX_LISTED).for_each(|last| "…".clone_into(last));
    texts.join(", ")
}

/// Both lists are sorted.
fn only_in<T: Ord>(these: &[T], those: &[T], name: impl Fn(&T) -> String) -> String {
    some_of(these.iter().filter(|value| those.binary_search(value).is_err()).map(name))
}

fn in_words(problem: &Problem, answer: &Answer) -> String {
    match answer {
        Answer::YesNo(is_yes) => if *is_yes { "yes" } else { "no" }.to_owned(),
        Answer::Count(count) => count.to_string(),
        Answer::Nodes(nodes) if nodes.is_empty() => "none".to_owned(),
        Answer::Nodes(nodes) => some_of(nodes.iter().map(|&node| problem.label(node))),
        Answer::Graph { nodes, edges } => {
            format!("{} and {}", counted(nodes.len(), "node"), counted(edges.len(), "edge"))
        }
    }
}
