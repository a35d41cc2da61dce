//! After a worked example, a model may answer and then go on to pose and solve a problem of its own.

use crate::graph::NumberedGraph;
use crate::modqa::problem::Problem;

const QUESTION_LINE: &str = "\nQ:";

/// The response up to the first problem that it poses itself. `None` where it poses none.
pub fn before_further_problem<'a>(problem: &Problem, start: &NumberedGraph, text: &'a str) -> Option<&'a str> {
    if !text.contains(QUESTION_LINE) {
        return None;
    }
    let asked = problem.encoding.introduce(start, problem.labels()) + &problem.task_text(start);
    let first_word_at = text.len() - text.trim_start().len();
    let opening_words = problem.encoding.opening_words(problem.kind());
    let mut searched_to = 0;
    for (question_at, _) in text.match_indices(QUESTION_LINE) {
        let opening = text[searched_to..question_at].rfind(&opening_words);
        let problem_at = opening.map(|offset| searched_to + offset);
        searched_to = question_at;
        let Some(problem_at) = problem_at else { continue };
        if problem_at == first_word_at {
            // It repeats the prompt, examples and all, before it answers.
            return None;
        }
        if !text[problem_at..].starts_with(&asked) {
            return Some(&text[..problem_at]);
        }
    }
    None
}
