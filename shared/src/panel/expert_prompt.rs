//! What an expert is asked. What the experts share comes first, so that a model reads it only once.

use std::collections::BTreeSet;
use std::fmt::Write;

use super::prompts::{
    QUOTED_CHARS, all_classes, analysis_line, answer_line, answer_words, asked, briefing, class_names, kind_of_answer,
    paragraph, quoted,
};
use super::{Case, Evidence, Focus, Reading, Recollection, Round, Turn};
use crate::chat::{Author, ChatRequest, FormLine, Message};
use crate::dataset::{Answer, Target};
use crate::wording::{clipped, percent};

const SHORTLIST_LENGTH: usize = 3;

/// What an expert is to do, and the words that its analysis starts with.
struct Task {
    instruction: String,
    first_words: String,
}

impl Case<'_> {
    pub(super) fn words(&self, answer: &Answer) -> String {
        answer_words(self.question, answer)
    }

    pub(super) fn request(&self, prompt: String, form: Vec<FormLine>) -> ChatRequest {
        ChatRequest { form, ..ChatRequest::free_text(prompt, self.settings.max_tokens) }
    }

    pub(super) fn expert_request(&self, number: usize, evidence: &Evidence, previous: Option<&Round>) -> ChatRequest {
        let focus = self.settings.experts[number].focus;
        let (subject, own_evidence) = evidence.shown_to(focus);
        let (mut shared, mut own) = (briefing(self.question, subject), String::new());
        let all_see_the_same = self.settings.experts.iter().all(|other| other.focus == focus);
        *(if all_see_the_same { &mut shared } else { &mut own }) += &paragraph(own_evidence);
        if let Some(round) = previous {
            let all_recall_the_same =
                self.settings.recalls(Recollection::Own) == self.settings.recalls(Recollection::Others);
            *(if all_recall_the_same { &mut shared } else { &mut own }) += &self.recalled(number, round);
        }
        let task = previous.map_or_else(|| self.first_task(number), |round| self.reflection_task(number, round));
        let question = asked(self.question, &self.candidates(focus, previous));
        let prompt = format!("{shared}{own}{}\n{question}{}", task.instruction, self.expert_format());
        let form = vec![analysis_line(&task.first_words), answer_line(self.question)];
        ChatRequest { shared_bytes: shared.len(), ..self.request(prompt, form) }
    }

    /// The classes that an expert is asked about, in the question's order so that they do not give the GNN vote away.
    fn candidates(&self, focus: Focus, previous: Option<&Round>) -> Vec<usize> {
        let weighs_all = focus == Focus::Everything || focus == Focus::Text && previous.is_none();
        if weighs_all || self.question.target != Target::OneLabel {
            return all_classes(self.question);
        }
        let probabilities = self.gnns.mean_probabilities(self.id);
        let mut likeliest: Vec<usize> = (0..probabilities.len()).collect();
        likeliest.sort_by(|&a, &b| probabilities[b].total_cmp(&probabilities[a]));
        let given = previous.into_iter().flat_map(|round| &round.experts).filter_map(Turn::answer).map(Answer::first);
        Vec::from_iter(likeliest.into_iter().take(SHORTLIST_LENGTH).chain(given).collect::<BTreeSet<usize>>())
    }

    fn first_task(&self, number: usize) -> Task {
        let expert = &self.settings.experts[number];
        let first_words = match (self.question.target, expert.focus) {
            (Target::Link, _) | (_, Focus::Everything | Focus::Centrality) => "",
            (_, Focus::Text) => "The target is",
            (_, Focus::Shortlist) => "Its purpose is",
            (_, Focus::Neighbours) => "Its neighbours are",
            (_, Focus::Walks) => "The main topic of the walks is",
        };
        Task { instruction: expert.introduction(), first_words: first_words.to_owned() }
    }

    /// A reflecting expert is to answer one who disagreed with it, if it is shown any.
    fn reflection_task(&self, number: usize, round: &Round) -> Task {
        let introduction = format!("You are the {}. Reflect on the above.", self.settings.experts[number].name);
        let own_answer = round.experts.get(number).and_then(Turn::answer);
        let mut others = self.settings.experts.iter().zip(&round.experts);
        let opponent = others.find_map(|(expert, turn)| {
            Some((&expert.name, turn.answer().filter(|answer| Some(*answer) != own_answer)?))
        });
        match opponent.filter(|_| self.settings.recalls(Recollection::Others)) {
            Some((name, answer)) => Task {
                instruction: format!(
                    "{introduction} The {name} answers {}. Say whether its reason is right or wrong, and why. Then keep \
                     your answer, or change it.",
                    self.words(answer)
                ),
                first_words: format!("The {name} is"),
            },
            None => Task { instruction: introduction + " Keep your answer, or change it.", first_words: String::new() },
        }
    }

    /// What a reflecting expert is shown of the previous round.
    fn recalled(&self, expert: usize, round: &Round) -> String {
        let recalls = |part| self.settings.recalls(part);
        let mut text = String::new();
        if recalls(Recollection::Others) {
            let finding = if self.gnns.disagree_on(self.id) { "disagree" } else { "agree, but may be wrong" };
            let _ = writeln!(text, "Graph neural networks trained on the whole graph {finding}:");
            for (agent, opinion) in self.gnns.opinions(self.id) {
                let (title, role, answer) = (agent.title(), agent.kind.role(), self.words(&opinion.answer));
                let _ = writeln!(text, "- {title}, which {role}, answers {answer} ({}).", percent(opinion.confidence));
            }
            text.push('\n');
        }
        let is_shown = |author| recalls(if author == expert { Recollection::Own } else { Recollection::Others });
        let mut previous = self.analyses(round, recalls(Recollection::Report), is_shown);
        if let Some(Reading::Summary { insights, summary, .. }) =
            round.summary.reading().filter(|_| recalls(Recollection::Report))
        {
            for (heading, text) in [("Key insights", insights), ("Global summary", summary)] {
                if !text.is_empty() {
                    let _ = writeln!(previous, "{heading}: {}", quoted(text));
                }
            }
        }
        if previous.is_empty() { text } else { format!("{text}The previous round:\n{previous}\n") }
    }

    fn expert_format(&self) -> String {
        format!(
            "First write \"Analysis:\" and your reasons, in a sentence or two. Then write \"Answer:\" and {}.",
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
        let reminder = format!("That is no clear answer from these: {classes}. {}", self.expert_format());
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
