//! Writes the file: a category for each exercise, and in it a question for each variant.

use std::fmt::Display;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use quick_xml::escape::partial_escape;

use super::answer_fields::{AnswerFields, TABLE_START};
use crate::learn::teaching::exercise::Exercise;
use crate::learn::teaching::exercise_set::{ExerciseError, ExerciseSet};
use crate::learn::teaching::html::{escaped, matrix_rows_html, picture_of};
use crate::modqa::{Encoding, Problem, ProblemError, Question, Trace};
use crate::wording::clipped;

/// Each cell is a field of the quiz's form, and PHP takes 1,000 fields unless it is set up for more.
const MAX_MATRIX_SIDE: usize = 30;
/// Moodle keeps 255 characters of a name.
const MAX_NAME_CHARS: usize = 200;
const PICTURE_FILE: &str = "graph.svg";

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum MoodleError {
    #[error(transparent)]
    Set(#[from] ExerciseError),
    #[error("Exercise {number} is impossible: {cause}.")]
    Impossible { number: usize, cause: ProblemError },
    #[error(
        "Exercise {number} asks for a matrix of {side} nodes. In Moodle each cell is a field, so the limit there is \
         {MAX_MATRIX_SIDE} nodes."
    )]
    MatrixTooLarge { number: usize, side: usize },
}

pub fn moodle_xml(set: &ExerciseSet) -> Result<String, MoodleError> {
    let mut xml = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<quiz>\n".to_owned();
    for (number, exercise) in (1..).zip(&set.exercises) {
        let heading = plain_name(&exercise.heading(number));
        xml += &category(&plain_name(&set.heading()), &heading);
        for variant in 1..=exercise.distinct_variants(set.variants) {
            let problem = set.problem(variant, number as u64, exercise)?;
            let trace = problem.solve().map_err(|cause| MoodleError::Impossible { number, cause })?;
            let side = trace.end.numbers().len();
            if problem.question == Question::PrintGraph && side > MAX_MATRIX_SIDE {
                return Err(MoodleError::MatrixTooLarge { number, side });
            }
            xml += &question(&format!("{heading}, variant {variant}"), exercise, &problem, &trace);
        }
    }
    Ok(xml + "</quiz>\n")
}

/// Moodle strips whatever looks like a tag from the name of a category or a question.
fn plain_name(text: &str) -> String {
    clipped(text, MAX_NAME_CHARS).replace('<', "‹").replace('>', "›")
}

/// XML cannot hold most control characters, even as entities.
fn text_element(text: &str) -> String {
    let is_allowed = |letter: &char| matches!(letter, '\t' | '\n' | ' '..='\u{fffd}' | '\u{10000}'..);
    let allowed: String = text.chars().filter(is_allowed).collect();
    format!("<text>{}</text>", partial_escape(&allowed))
}

fn category(set_name: &str, exercise_name: &str) -> String {
    // A slash in a name is doubled, and a space keeps it apart from the slashes of the path.
    let [set_name, exercise_name] = [set_name, exercise_name].map(|name| {
        let doubled = name.replace('/', "//");
        if name.starts_with('/') || name.ends_with('/') { format!(" {doubled} ") } else { doubled }
    });
    let path = text_element(&format!("$course$/top/{set_name}/{exercise_name}"));
    format!("<question type=\"category\">\n<category>{path}</category>\n</question>\n")
}

fn question(name: &str, exercise: &Exercise, problem: &Problem, trace: &Trace) -> String {
    let (question_type, fields_html, answers) = match (exercise.goal, AnswerFields::of(problem, trace)) {
        // Moodle cannot check a set of edges, so it asks how many there are.
        (Some(goal), _) => ("numerical", String::new(), exact_number(goal.solution(problem).len())),
        (None, AnswerFields::Number(number)) => ("numerical", String::new(), exact_number(number)),
        (None, AnswerFields::Words(spellings)) => ("shortanswer", String::new(), any_spelling(&spellings)),
        (None, AnswerFields::YesOrNo(is_yes)) => ("multichoice", String::new(), yes_and_no(is_yes)),
        (None, AnswerFields::Cloze(html)) => ("cloze", html, String::new()),
    };
    let name = text_element(name);
    let text = text_element(&(statement(exercise, problem, trace) + &fields_html));
    let picture = STANDARD.encode(picture_of(problem));
    let solution = exercise.goal.map_or_else(|| problem.worked_answer(trace), |goal| goal.worked_answer(problem));
    let solution = text_element(&preformatted(&solution));
    format!(
        "<question type=\"{question_type}\">\n\
         <name>{name}</name>\n\
         <questiontext format=\"html\">\n{text}\n\
         <file name=\"{PICTURE_FILE}\" path=\"/\" encoding=\"base64\">{picture}</file>\n\
         </questiontext>\n\
         <generalfeedback format=\"html\">{solution}</generalfeedback>\n\
         {answers}</question>\n"
    )
}

fn exact_number(number: impl Display) -> String {
    format!("<answer fraction=\"100\"><text>{number}</text><tolerance>0</tolerance></answer>\n")
}

fn any_spelling(spellings: &[String]) -> String {
    let answer = |spelling: &String| format!("<answer fraction=\"100\">{}</answer>\n", text_element(spelling));
    let answers: String = spellings.iter().map(answer).collect();
    format!("<usecase>0</usecase>\n{answers}")
}

fn yes_and_no(is_yes: bool) -> String {
    let mut xml = "<single>true</single>\n<shuffleanswers>false</shuffleanswers>\n".to_owned();
    xml += "<answernumbering>none</answernumbering>\n";
    for (word, is_right) in [("Yes", is_yes), ("No", !is_yes)] {
        let fraction = if is_right { 100 } else { 0 };
        xml += &format!("<answer fraction=\"{fraction}\" format=\"html\"><text>{word}</text></answer>\n");
    }
    xml
}

fn preformatted(text: &str) -> String {
    format!("<pre style=\"white-space: pre-wrap\">{}</pre>", escaped(text))
}

/// The teacher's words, the graph as a picture and in its encoding, the operations and the question.
fn statement(exercise: &Exercise, problem: &Problem, trace: &Trace) -> String {
    let mut html = String::new();
    if !exercise.title.trim().is_empty() {
        html += &format!("<h4>{}</h4>", escaped(exercise.title.trim()));
    }
    for paragraph in exercise.text.lines().filter(|line| !line.trim().is_empty()) {
        html += &format!("<p>{}</p>", escaped(paragraph));
    }
    let side = (320 + 16 * problem.graph.nodes).min(720);
    html += &format!(
        "<p><img src=\"@@PLUGINFILE@@/{PICTURE_FILE}\" alt=\"A drawing of the graph that is given below\" \
         width=\"{side}\" class=\"img-fluid\"></p>"
    );
    if problem.encoding == Encoding::AdjacencyMatrix {
        let direction = if problem.kind().directed { ", in which an edge goes from its row to its column" } else { "" };
        let rows = matrix_rows_html(problem, &trace.start);
        html += &format!("<p>This is its adjacency matrix{direction}:</p>{TABLE_START}{rows}</table>");
    } else {
        html += &preformatted(&problem.write_graph(&trace.start));
    }
    let sentences = problem.operation_sentences(&trace.start);
    if !sentences.is_empty() {
        let steps: String = sentences.iter().map(|sentence| format!("<li>{}</li>", escaped(sentence))).collect();
        html += &format!("<ol>{steps}</ol>");
    }
    let question = exercise.goal.map_or_else(|| problem.question_text(), |goal| goal.count_question(problem));
    html + &format!("<p><strong>{}</strong></p>", escaped(&question))
}
