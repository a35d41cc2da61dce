//! The prompt for an expert. Text that is the same for all experts comes first, so that a model can cache it.

use std::collections::BTreeSet;

use super::case::Case;
use super::evidence::Evidence;
use super::prompts::{
    QUOTED_CHARS, all_classes, analysis_line, answer_line, asked, briefing, class_names, kind_of_answer, paragraph,
    quoted,
};
use super::reading::Reading;
use super::transcript::{Round, Turn};
use crate::chat::{Author, ChatRequest, Message};
use crate::dataset::{Answer, Target};
use crate::gmagent::settings::{Focus, Preset, ReflectionPart};
use crate::wording::{clipped, percent};

const IN_OWN_WORDS: &str = "one short sentence in your own words";

/// What an expert is asked to do in one round.
struct ExpertTask {
    instruction: String,
    /// The classes to choose among.
    classes: Vec<usize>,
    /// Describes the analysis to write.
    analysis: &'static str,
    /// The words that a local model's analysis is made to start with.
    first_words: String,
}

/// The text before the task: a part that all experts get, then a part that only one gets.
struct Context {
    shared: String,
    own: String,
}

impl Context {
    fn add(&mut self, text: &str, is_shared: bool) {
        let part = if is_shared { &mut self.shared } else { &mut self.own };
        part.push_str(text);
    }
}

impl Case<'_> {
    pub(super) fn expert_request(&self, expert: usize, evidence: &Evidence, previous: Option<&Round>) -> ChatRequest {
        let Context { shared, own } = self.context(expert, evidence, previous);
        let task = match previous {
            None => self.first_task(expert),
            Some(round) => self.rebuttal_task(expert, round).unwrap_or_else(|| self.reflection_task(expert)),
        };
        let question = asked(self.question, &task.classes);
        let prompt = format!("{shared}{own}{}\n{question}{}", task.instruction, self.expert_format(task.analysis));
        let form = vec![analysis_line(&task.first_words), answer_line(self.question)];
        ChatRequest { shared_bytes: shared.len(), ..self.request(prompt, form) }
    }

    fn context(&self, expert: usize, evidence: &Evidence, previous: Option<&Round>) -> Context {
        let settings = self.settings;
        let focus = settings.experts[expert].focus;
        let sees_own_analysis = settings.reflection_shows(ReflectionPart::Own);
        let mut context = Context { shared: briefing(evidence.subject()), own: String::new() };
        // An expert with one kind of evidence has summed it up in its analysis, and need not read it again.
        let skips_evidence = previous.is_some() && focus != Focus::Everything && sees_own_analysis;
        if !skips_evidence {
            let is_shared = settings.experts.iter().all(|other| other.focus == focus);
            context.add(&paragraph(evidence.part_for(focus)), is_shared);
        }
        if let Some(round) = previous {
            let is_shared = sees_own_analysis == settings.reflection_shows(ReflectionPart::Others);
            context.add(&self.previous_round_text(expert, round), is_shared);
        }
        context
    }

    fn first_task(&self, expert: usize) -> ExpertTask {
        let expert = &self.settings.experts[expert];
        let first_words = match expert.focus {
            _ if self.question.target == Target::Link => "",
            Focus::Everything | Focus::Centrality => "",
            Focus::Text => "It is",
            Focus::Audience => "It is meant for",
            Focus::Neighbours => "Its neighbours are about",
            Focus::Walks => "The walks are mostly about",
        };
        ExpertTask {
            instruction: expert.introduction(),
            classes: all_classes(self.question),
            analysis: IN_OWN_WORDS,
            first_words: first_words.to_owned(),
        }
    }

    /// Asks the expert to reply to the first expert who disagreed with it. The paper's preset has no such task.
    fn rebuttal_task(&self, expert: usize, round: &Round) -> Option<ExpertTask> {
        if self.settings.preset == Preset::Paper || !self.settings.reflection_shows(ReflectionPart::Others) {
            return None;
        }
        let own_answer = round.experts.get(expert)?.answer()?;
        let mut answers = round.experts.iter().enumerate().filter_map(|(index, turn)| Some((index, turn.answer()?)));
        let (opponent, opposed_answer) = answers.find(|(_, answer)| *answer != own_answer)?;
        let name = &self.settings.experts[expert].name;
        let opponent = &self.settings.experts[opponent].name;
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
        Some(ExpertTask {
            instruction,
            classes,
            analysis: "one short sentence on what matters most for the target",
            first_words: format!("The {opponent} points to"),
        })
    }

    fn reflection_task(&self, expert: usize) -> ExpertTask {
        let introduction = self.settings.experts[expert].introduction();
        ExpertTask {
            instruction: format!("{introduction} Reflect on the above. Keep your answer, or change it."),
            classes: all_classes(self.question),
            analysis: IN_OWN_WORDS,
            first_words: String::new(),
        }
    }

    /// What a reflecting expert is shown of the previous round.
    fn previous_round_text(&self, expert: usize, round: &Round) -> String {
        let shows_own = self.settings.reflection_shows(ReflectionPart::Own);
        let shows_others = self.settings.reflection_shows(ReflectionPart::Others);
        let shows_report = self.settings.reflection_shows(ReflectionPart::Report);
        // Only the paper's preset shows the GNNs' answers and the summary. A small model repeats them in place of
        // giving its own reasons.
        let is_paper = self.settings.preset == Preset::Paper;
        let opinions = if is_paper && shows_others { self.gnn_opinions() } else { String::new() };
        let is_shown = |author| if author == expert { shows_own } else { shows_others };
        let mut previous = self.analyses(round, shows_report, is_shown);
        if is_paper && shows_report {
            previous += &summary_report(round);
        }
        if previous.is_empty() { opinions } else { format!("{opinions}The previous round:\n{previous}\n") }
    }

    fn gnn_opinions(&self) -> String {
        let finding = if self.gnns.disagree_on(self.id) { "disagree" } else { "agree, but may be wrong" };
        let mut text = format!("Graph neural networks trained on the whole graph {finding}:\n");
        for (agent, opinion) in self.gnns.opinions(self.id) {
            let answer = self.words(&opinion.answer);
            let confidence = percent(opinion.confidence);
            text += &format!("- {}, which {}, answers {answer} ({confidence}).\n", agent.title(), agent.role());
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

    /// A line for each expert who answered and `is_shown`.
    pub(super) fn analyses(&self, round: &Round, with_confidence: bool, is_shown: impl Fn(usize) -> bool) -> String {
        let mut lines = String::new();
        for (index, (expert, turn)) in self.settings.experts.iter().zip(&round.experts).enumerate() {
            if !is_shown(index) {
                continue;
            }
            let Some(Reading::Opinion { answer, analysis }) = turn.reading() else { continue };
            let confidence =
                if with_confidence { format!(" (confidence {} of 5)", round.confidence(index)) } else { String::new() };
            lines += &format!("- {}{confidence} answers {}: {}\n", expert.name, self.words(answer), quoted(analysis));
        }
        lines
    }
}

/// What the summary agent wrote after a round.
fn summary_report(round: &Round) -> String {
    let Some(Reading::Summary { insights, summary, .. }) = round.summary.reading() else {
        return String::new();
    };
    let parts = [("Key insights", insights), ("Global summary", summary)];
    let written = parts.into_iter().filter(|(_, text)| !text.is_empty());
    written.map(|(heading, text)| format!("{heading}: {}\n", quoted(text))).collect()
}
