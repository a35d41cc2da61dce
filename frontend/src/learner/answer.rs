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

    /// The verdict, if the learner has checked this very text.
    pub fn checked_verdict(self) -> Option<Verdict> {
        let is_checked = self.last_checked_text.get() == Some(self.text.get());
        self.verdict.get().filter(|_| is_checked)
    }
}
