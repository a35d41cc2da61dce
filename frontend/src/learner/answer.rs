//! The learner's answer to one problem, and its grade.

use graphmoot_core::modqa::{Outcome, Problem, Question, Response, Trace, Verdict, grade};
use leptos::prelude::*;

use crate::components::Binding;

#[derive(Clone, Copy)]
pub struct Answer {
    pub problem: StoredValue<Problem>,
    /// `None` if the problem is impossible.
    pub trace: StoredValue<Option<Trace>>,
    /// `None` until the learner touches it.
    pub typed: Binding<Option<String>>,
    /// What was typed, or until then the unedited graph if the question asks for a graph.
    pub text: Memo<String>,
    pub verdict: Memo<Option<Verdict>>,
    last_checked_text: RwSignal<Option<String>>,
}

impl Answer {
    pub fn new(problem: Problem, typed: Binding<Option<String>>) -> Self {
        let trace = problem.solve().ok();
        let initial_text = match &trace {
            Some(trace) if problem.question == Question::PrintGraph => problem.write_graph(&trace.start),
            _ => String::new(),
        };
        let problem = StoredValue::new(problem);
        let text = Memo::new(move |_| typed.get().unwrap_or_else(|| initial_text.clone()));
        let verdict = Memo::new(move |_| grade(&problem.read_value(), &Response::of(text.get())).ok());
        Self { problem, trace: StoredValue::new(trace), typed, text, verdict, last_checked_text: RwSignal::new(None) }
    }

    /// Reveals the verdict, and returns whether the answer is right.
    pub fn check(self) -> bool {
        self.last_checked_text.set(Some(self.text.get()));
        self.verdict.read().as_ref().is_some_and(|verdict| verdict.outcome == Outcome::Correct)
    }

    /// Why the text cannot be marked as it is written. This says nothing about the right answer.
    pub fn form_warning(self) -> Option<&'static str> {
        let verdict = self.verdict.get()?;
        if verdict.outcome == Outcome::Unreadable {
            return Some(
                "This answer cannot be read yet, so it would earn no mark. Write only what the field asks for.",
            );
        }
        let rows = verdict.read.as_ref()?.value.as_matrix()?;
        let is_square = rows.iter().all(|row| row.len() == rows.len());
        (!is_square).then_some("This matrix is not square yet. A comma separates cells, so write a decimal as 2.5.")
    }

    /// The verdict, if the learner has checked this very text.
    pub fn checked_verdict(self) -> Option<Verdict> {
        let is_checked = self.last_checked_text.get() == Some(self.text.get());
        self.verdict.get().filter(|_| is_checked)
    }
}
