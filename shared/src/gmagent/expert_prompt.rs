//! What an expert is asked. What the experts share comes first, so that a model reads it only once.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::prompts::{
    QUOTED_CHARS, all_classes, analysis_line, answer_line, answer_words, asked, briefing, class_names, kind_of_answer,
    paragraph, quoted,
};
use super::{Case, Evidence, Focus, Preset, Reading, Recollection, Round, Turn};
use crate::chat::{Author, ChatRequest, FormLine, Message};
use crate::dataset::{Answer, Target};
use crate::wording::{clipped, percent};

const IN_OWN_WORDS: &str = "one short sentence in your own words";

/// What an expert is to do.
struct Task {
    instruction: String,
    /// Those that it is asked to choose among.
    classes: Vec<usize>,
    /// What its analysis is to be, and the words that it starts with.
    analysis: &'static str,
    first_words: String,
}

/// A prompt's opening, in the part that all experts get and the part that only one does.
#[derive(Default)]
struct Opening {
    shared: String,
    own: String,
}

impl Opening {
    fn add(&mut self, text: &str, is_shared: bool) {
        let part = if is_shared { &mut self.shared } else { &mut self.own };
        part.push_str(text);
    }
}

impl Case<'_> {
    pub(super) fn words(&self, answer: &Answer) -> String {
        answer_words(self.question, answer)
    }

    pub(super) fn request(&self, prompt: String, form: Vec<FormLine>) -> ChatRequest {
        ChatRequest { form, ..ChatRequest::free_text(prompt, self.settings.max_tokens) }
    }

    pub(super) fn expert_request(&self, number: usize, evidence: &Evidence, previous: Option<&Round>) -> ChatRequest {
        let Opening { shared, own } = self.opening(number, evidence, previous);
        let task = match previous {
            None => self.first_task(number),
            Some(round) => self.rebuttal_task(number, round).unwrap_or_else(|| self.reflection_task(number)),
        };
        let question = asked(self.question, &task.classes);
        let prompt = format!("{shared}{own}{}\n{question}{}", task.instruction, self.expert_format(task.analysis));
        let form = vec![analysis_line(&task.first_words), answer_line(self.question)];
        ChatRequest { shared_bytes: shared.len(), ..self.request(prompt, form) }
    }

    fn opening(&self, number: usize, evidence: &Evidence, previous: Option<&Round>) -> Opening {
        let settings = self.settings;
        let focus = settings.experts[number].focus;
        let (subject, own_evidence) = evidence.shown_to(focus);
        let mut opening = Opening { shared: briefing(subject), ..Opening::default() };
        // An expert with one kind of evidence has put it into its analysis, and need not read it again.
        let recalls_evidence = previous.is_some() && focus != Focus::Everything && settings.recalls(Recollection::Own);
        if !recalls_evidence {
            opening.add(&paragraph(own_evidence), settings.experts.iter().all(|other| other.focus == focus));
        }
        if let Some(round) = previous {
            let all_recall_the_same = settings.recalls(Recollection::Own) == settings.recalls(Recollection::Others);
            opening.add(&self.recalled(number, round), all_recall_the_same);
        }
        opening
    }

    fn first_task(&self, number: usize) -> Task {
        let expert = &self.settings.experts[number];
        let first_words = match (self.question.target, expert.focus) {
            (Target::Link, _) | (_, Focus::Everything | Focus::Centrality) => "",
            (_, Focus::Text) => "It is",
            (_, Focus::Audience) => "It is meant for",
            (_, Focus::Neighbours) => "Its neighbours are about",
            (_, Focus::Walks) => "The walks are mostly about",
        };
        let classes = all_classes(self.question);
        Task { instruction: expert.introduction(), classes, analysis: IN_OWN_WORDS, first_words: first_words.into() }
    }

    /// Has the expert answer the first one who disagreed with it. The paper's recipe has no such task.
    fn rebuttal_task(&self, number: usize, round: &Round) -> Option<Task> {
        if self.settings.preset == Preset::Paper || !self.settings.recalls(Recollection::Others) {
            return None;
        }
        let own_answer = round.experts.get(number)?.answer()?;
        let mut answers = round.experts.iter().enumerate().filter_map(|(index, turn)| Some((index, turn.answer()?)));
        let (opponent, opposed_answer) = answers.find(|(_, answer)| *answer != own_answer)?;
        let [name, opponent] = [number, opponent].map(|index| &self.settings.experts[index].name);
        let classes = match self.question.target {
            Target::OneLabel => {
                let given: BTreeSet<usize> = round.experts.iter().filter_map(Turn::answer).map(Answer::first).collect();
                Vec::from_iter(given)
            }
            Target::SeveralLabels | Target::Link => all_classes(self.question),
        };
        // Asked whether the opponent is right, a small model says yes, and the two only swap their answers.
        let instruction = format!(
            "You are the {name}. You answered {}, and the {opponent} answered {}. One of you is wrong.",
            self.words(own_answer),
            self.words(opposed_answer)
        );
        Some(Task {
            instruction,
            classes,
            analysis: "one short sentence on what matters most for the target",
            first_words: format!("The {opponent} points to"),
        })
    }

    fn reflection_task(&self, number: usize) -> Task {
        let introduction = self.settings.experts[number].introduction();
        Task {
            instruction: format!("{introduction} Reflect on the above. Keep your answer, or change it."),
            classes: all_classes(self.question),
            analysis: IN_OWN_WORDS,
            first_words: String::new(),
        }
    }

    /// What a reflecting expert is shown of the previous round.
    fn recalled(&self, expert: usize, round: &Round) -> String {
        let recalls = |part| self.settings.recalls(part);
        let is_shown = |author| recalls(if author == expert { Recollection::Own } else { Recollection::Others });
        let mut previous = self.analyses(round, recalls(Recollection::Report), is_shown);
        let mut opinions = String::new();
        // A small model that is shown the GNNs' answers or the summary repeats them in place of its own reasons.
        if self.settings.preset == Preset::Paper {
            if recalls(Recollection::Others) {
                opinions = self.gnn_opinions();
            }
            if recalls(Recollection::Report) {
                previous += &report(round);
            }
        }
        if previous.is_empty() { opinions } else { format!("{opinions}The previous round:\n{previous}\n") }
    }

    fn gnn_opinions(&self) -> String {
        let finding = if self.gnns.disagree_on(self.id) { "disagree" } else { "agree, but may be wrong" };
        let mut text = format!("Graph neural networks trained on the whole graph {finding}:\n");
        for (agent, opinion) in self.gnns.opinions(self.id) {
            let answer = self.words(&opinion.answer);
            let confidence = percent(opinion.confidence);
            let _ =
                writeln!(text, "- {}, which {}, answers {answer} ({confidence}).", agent.title(), agent.kind.role());
        }
        text + "\n"
    }

    fn expert_format(&self, analysis: &str) -> String {
        format!(
            "First write \"Analysis:\" and {analysis}. Then write \"Answer:\" and {}.",
            kind_of_answer(self.question)
        )
    }

    /// The same request again, after a reply from which no answer could be read.
    pub(super) fn repair_request(&self, first: &ChatRequest, unreadable: &str) -> ChatRequest {
        let mut request = first.clone();
        // Services refuse an empty turn.
        let said =
            if unreadable.trim().is_empty() { "(no reply)".to_owned() } else { clipped(unreadable, QUOTED_CHARS) };
        let classes = class_names(self.question).join(", ");
        let reminder = format!("That is no clear answer from these: {classes}. {}", self.expert_format(IN_OWN_WORDS));
        request.messages.extend([Message::new(Author::Assistant, said), Message::new(Author::User, reminder)]);
        request
    }

    /// A line for each expert who answered.
    pub(super) fn analyses(&self, round: &Round, with_confidence: bool, is_shown: impl Fn(usize) -> bool) -> String {
        let mut lines = String::new();
        for (index, (expert, turn)) in self.settings.experts.iter().zip(&round.experts).enumerate() {
            let Some(Reading::Opinion { answer, analysis }) = turn.reading().filter(|_| is_shown(index)) else {
                continue;
            };
            let confidence =
                if with_confidence { format!(" (confidence {} of 5)", round.confidence(index)) } else { String::new() };
            let _ =
                writeln!(lines, "- {}{confidence} answers {}: {}", expert.name, self.words(answer), quoted(analysis));
        }
        lines
    }
}

/// What the summary agent wrote after a round.
fn report(round: &Round) -> String {
    let Some(Reading::Summary { insights, summary, .. }) = round.summary.reading() else {
        return String::new();
    };
    let parts = [("Key insights", insights), ("Global summary", summary)];
    let written = parts.into_iter().filter(|(_, text)| !text.is_empty());
    written.map(|(heading, text)| format!("{heading}: {}\n", quoted(text))).collect()
}
