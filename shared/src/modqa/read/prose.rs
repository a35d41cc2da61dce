//! A response as sentences.

use super::names::Names;
use super::outline::Outline;
use super::scanner::Scanner;
use super::sentence::Sentence;
use crate::modqa::problem::Problem;

pub(super) struct Prose<'a> {
    pub text: &'a str,
    names: Names,
}

impl<'a> Prose<'a> {
    pub fn new(problem: &Problem, text: &'a str) -> Self {
        Self { text, names: Names::of(problem) }
    }

    pub fn sentences(&self) -> impl Iterator<Item = Sentence<'a>> {
        let mut scanner = Scanner::new(self.text, &self.names);
        Outline::of(std::iter::from_fn(move || scanner.next_sentence()))
    }
}
