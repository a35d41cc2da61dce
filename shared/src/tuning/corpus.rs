//! GMAgent's instructions (section 3.3.1 of the paper), made from training cases alone.

use super::example::Example;
use crate::chat::{ChatRequest, FinishReason, Reply};
use crate::dataset::{Answer, Dataset, Question, Supervision, SupervisionError, Target};
use crate::gmagent::prompts::{
    all_classes, analysis_line, answer_line, answer_words, asked, briefing, kind_of_answer, paragraph,
};
use crate::gmagent::{Describer, Evidence, Reading, Settings};
use crate::graph::{NodeId, ordered};
use crate::random::{Purpose, Stream};

/// A training case as one of the experts would be asked it, with its true answer.
pub struct TrainingCase<'a> {
    question: &'a Question,
    /// The prompt, without the instruction on how to reply.
    prompt: String,
    truth: Answer,
    /// Its node, or its two.
    nodes: Vec<NodeId>,
    evidence: Evidence,
}

/// Draws at most `count` training cases at random. The experts' roles take turns.
pub fn training_cases<'a>(
    dataset: &Dataset,
    supervision: &'a Supervision,
    settings: &Settings,
    count: usize,
) -> Result<Vec<TrainingCase<'a>>, SupervisionError> {
    let question = &supervision.question;
    let mut taught = match question.target {
        Target::Link => supervision.clone().hiding_training_links(dataset, count, settings.seed)?,
        Target::OneLabel | Target::SeveralLabels => supervision.clone(),
    };
    let mut answers = taught.train.clone();
    Stream::new(settings.seed, Purpose::Corpus, [0, 0]).shuffle(&mut answers);
    if question.target == Target::Link {
        // The describer would take these answers for labels of nodes.
        taught.train.clear();
    }
    let describer = Describer::new(dataset, &taught, settings);
    let mut cases = Vec::new();
    for ((case, truth), expert) in answers.into_iter().take(count).zip(settings.experts.iter().cycle()) {
        let evidence = describer.describe(case);
        let context = briefing(evidence.subject()) + &paragraph(evidence.part_for(expert.focus));
        let prompt = format!("{context}{}\n{}", expert.introduction(), asked(question, &all_classes(question)));
        cases.push(TrainingCase { question, prompt, truth, nodes: taught.question.nodes(case), evidence });
    }
    Ok(cases)
}

impl TrainingCase<'_> {
    /// The pair that it asks about, where the task is links.
    pub fn pair(&self) -> Option<[NodeId; 2]> {
        self.nodes.as_slice().try_into().ok()
    }

    /// Every link that its prompt can show is among these: the steps of its walks, and its nodes with their neighbours.
    pub fn pairs_shown_together(&self) -> impl Iterator<Item = [NodeId; 2]> {
        let Evidence { neighbours, walks, .. } = &self.evidence;
        let steps = walks.iter().flat_map(|walk| walk.array_windows().copied());
        let beside = self.nodes.iter().flat_map(|&node| neighbours.iter().map(move |&neighbour| [node, neighbour]));
        steps.chain(beside).map(ordered)
    }

    fn answer(&self) -> String {
        format!("Answer: {}", answer_words(self.question, &self.truth))
    }

    pub fn task_instruction(&self) -> Example {
        Example::of(
            format!("{}Reply with \"Answer:\" and {}.", self.prompt, kind_of_answer(self.question)),
            self.answer(),
        )
    }

    fn reasoning_prompt(&self) -> String {
        format!(
            "{}Reason step by step. Write \"Analysis:\" and your reasoning, in a few sentences. Then write a last \
             line with \"Answer:\" and {}.",
            self.prompt,
            kind_of_answer(self.question)
        )
    }

    /// The teacher is not told the true answer.
    pub fn teacher_request(&self, max_tokens: u32) -> ChatRequest {
        let form = vec![analysis_line(""), answer_line(self.question)];
        ChatRequest { form, ..ChatRequest::free_text(self.reasoning_prompt(), max_tokens) }
    }

    /// The teacher's reasoning, if it reached the true answer.
    pub fn reasoned_instruction(&self, reply: &Reply) -> Option<Example> {
        let Reading::Opinion { answer, analysis } = Reading::of_expert(&reply.text, self.question) else { return None };
        let is_sound = answer == self.truth && reply.finish_reason == FinishReason::Stop && analysis.contains(' ');
        is_sound.then(|| Example::of(self.reasoning_prompt(), format!("Analysis: {analysis}\n{}", self.answer())))
    }
}
