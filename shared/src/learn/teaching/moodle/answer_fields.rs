//! Picks the type of Moodle question that can mark an answer.

use crate::graph::{NodeNumber, Weight};
use crate::learn::teaching::html::{escaped, matrix_rows_with, with_entities};
use crate::modqa::{Answer, Problem, Question, Trace};

pub const TABLE_START: &str = "<table border=\"1\" cellpadding=\"6\" style=\"text-align: center; margin: 1em 0\">";

pub enum AnswerFields {
    Number(Weight),
    /// Each accepted way of writing the answer.
    Words(Vec<String>),
    YesOrNo(bool),
    /// HTML with fields in Moodle's syntax for embedded answers, such as `{1:NUMERICAL:=3}`.
    Cloze(String),
}

impl AnswerFields {
    pub fn of(problem: &Problem, trace: &Trace) -> Self {
        match &trace.answer {
            Answer::YesNo(is_yes) => Self::YesOrNo(*is_yes),
            Answer::Count(_) | Answer::Decimal(_) => {
                let number = trace.answer.as_number().unwrap_or_default();
                // A field for numbers only would give away that there is a path.
                let may_be_words = matches!(problem.question, Question::ShortestPath { .. });
                if may_be_words { Self::Words(spellings(number)) } else { Self::Number(number) }
            }
            Answer::NoPath => Self::Words(["no path", "no shortest path", "none"].map(str::to_owned).into()),
            Answer::Nodes(nodes) => Self::Cloze(node_boxes(problem, trace, nodes)),
            Answer::Graph { .. } => Self::Cloze(matrix_fields(problem, trace)),
        }
    }
}

fn spellings(number: Weight) -> Vec<String> {
    let plain = number.to_string();
    let padded = if plain.contains('.') { format!("{plain}0") } else { format!("{plain}.0") };
    let mut spellings = vec![plain.clone(), plain.replace('.', ","), padded.replace('.', ","), padded];
    spellings.dedup();
    spellings
}

/// A box to tick for each node. Moodle takes off as much for a wrong tick as it gives for a right one.
fn node_boxes(problem: &Problem, trace: &Trace, right: &[NodeNumber]) -> String {
    let option = |text: &str, is_right: bool| {
        // Moodle decodes an option once, after it has split the field at these signs, and then shows it as HTML.
        let text = with_entities(&escaped(text), "&#~=%");
        if is_right { format!("={text}") } else { text }
    };
    // PHP takes a bare "0" for nothing.
    let noun = if problem.has_names() { "" } else { "node " };
    let node_option = |node| option(&format!("{noun}{}", problem.label_in(&trace.end, node)), right.contains(&node));
    let mut options: Vec<String> = trace.end.numbers().into_iter().map(node_option).collect();
    options.push(option("none of them", right.is_empty()));
    format!("<p>Tick all that apply.</p><div>{{1:MULTIRESPONSE:{}}}</div>", options.join("~"))
}

/// A field for each cell. The cells that the operations change carry at least half of the mark.
fn matrix_fields(problem: &Problem, trace: &Trace) -> String {
    let before = trace.start.matrix();
    let after = trace.end.matrix();
    let is_changed = |[row, column]: [usize; 2]| {
        // The zeros of a new row and column take no thought, so they count as unchanged.
        let old = before.get(row).and_then(|cells| cells.get(column)).copied().unwrap_or(Weight::ZERO);
        old != after[row][column]
    };
    let cells = (0..after.len()).flat_map(|row| (0..after.len()).map(move |column| [row, column]));
    let changed = cells.filter(|&cell| is_changed(cell)).count();
    let unchanged = after.len().pow(2) - changed;
    let marks_if_changed = unchanged.div_ceil(changed.max(1)).max(1);
    // Moodle makes a field as wide as its longest option, so each gets a wrong one that is longer than any weight.
    let longest = after.iter().flatten().map(|weight| weight.to_string().len()).max().unwrap_or(1);
    let padding = if longest > 1 { format!("~{}", "9".repeat(longest + 1)) } else { String::new() };
    let field = |cell, weight| {
        let marks = if is_changed(cell) { marks_if_changed } else { 1 };
        format!("{{{marks}:NUMERICAL:={weight}{padding}}}")
    };
    let value = if problem.kind().weighted { "an edge's weight" } else { "1 for an edge" };
    let direction = if problem.kind().directed { " An edge goes from its row to its column." } else { "" };
    let rows = matrix_rows_with(problem, &trace.end, field);
    format!(
        "<p>Answer with an adjacency matrix: enter {value}, and 0 where there is no edge.{direction}</p>\
         {TABLE_START}{rows}</table>"
    )
}
