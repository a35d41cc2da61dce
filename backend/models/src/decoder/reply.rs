//! One reply being written: as free text, or line by line through a form.

use std::collections::VecDeque;

use graphmoot_core::chat::{ChatRequest, FinishReason, FormLine, Reply, Usage};
use tch::Tensor;

use super::sampler::Sampler;
use super::vocabulary::Vocabulary;
use crate::device::device_name;
use crate::error::{ModelError, RequestError};

/// How many of the likeliest tokens are considered, where a line may not end yet.
const CANDIDATE_TOKENS: i64 = 16;

#[derive(Clone)]
pub(super) struct ChoiceOption {
    text: String,
    pub tokens: Vec<u32>,
}

/// What the model does next, once the tokens before it have been read.
enum Stage {
    Free,
    Text { max_tokens: usize },
    Choice { options: Vec<ChoiceOption> },
}

pub(super) struct ReplyWriter {
    /// Tokens that the model has yet to read.
    pub unread: VecDeque<u32>,
    stage: Stage,
    /// Without one, the likeliest token is taken.
    sampler: Option<Sampler>,
    later_lines: VecDeque<FormLine>,
    /// The reply up to what the model is now writing.
    settled: String,
    /// What the model has written since.
    written: Vec<u32>,
    max_tokens: u64,
    usage: Usage,
    finish_reason: Option<FinishReason>,
}

impl ReplyWriter {
    pub fn new(
        request: &ChatRequest,
        thinks: bool,
        vocabulary: &Vocabulary,
        window: usize,
    ) -> Result<Self, ModelError> {
        let prompt = vocabulary.encode_prompt(&request.messages, thinks)?;
        if prompt.is_empty() || prompt.len() >= window {
            return Err(RequestError::PromptLength { tokens: prompt.len(), window }.into());
        }
        let mut writer = Self {
            usage: Usage { input_tokens: prompt.len() as u64, ..Usage::default() },
            max_tokens: u64::from(request.max_tokens).min((window - prompt.len()) as u64),
            sampler: Sampler::of(&request.sampling, &prompt),
            unread: prompt.into(),
            stage: Stage::Free,
            // A form leaves no room to think.
            later_lines: if thinks { VecDeque::new() } else { request.form.clone().into() },
            settled: String::new(),
            written: Vec::new(),
            finish_reason: None,
        };
        if !writer.later_lines.is_empty() {
            writer.start_next_line(vocabulary)?;
        }
        Ok(writer)
    }

    pub fn skip_cached_token(&mut self) {
        // What is unread ends with the reply so far, whose tokens are no input.
        let is_in_prompt = self.unread.len() as u64 > self.usage.output_tokens;
        if is_in_prompt {
            self.usage.cached_tokens += 1;
        }
        self.unread.pop_front();
    }

    /// Empty unless a choice comes next.
    pub fn options(&self) -> &[ChoiceOption] {
        match &self.stage {
            Stage::Choice { options } => options,
            Stage::Free | Stage::Text { .. } => &[],
        }
    }

    /// `logits` has a row for the next token, then one after each token but the last of each option in turn.
    pub fn advance(&mut self, logits: &Tensor, vocabulary: &Vocabulary) -> Result<(), ModelError> {
        match self.stage {
            Stage::Free => {
                let scores = self.next_token_scores(logits);
                self.advance_free_text(&scores, vocabulary);
            }
            Stage::Text { max_tokens } => {
                let scores = self.next_token_scores(logits);
                self.advance_line(&scores, max_tokens, vocabulary)?;
            }
            Stage::Choice { .. } => self.choose(logits, vocabulary)?,
        }
        if self.usage.output_tokens >= self.max_tokens {
            self.finish_reason.get_or_insert(FinishReason::Length);
        }
        Ok(())
    }

    fn next_token_scores(&mut self, logits: &Tensor) -> Tensor {
        match &mut self.sampler {
            Some(sampler) => sampler.with_noise(&logits.get(0)),
            None => logits.get(0),
        }
    }

    fn advance_free_text(&mut self, logits: &Tensor, vocabulary: &Vocabulary) {
        let token = logits.argmax(0, false).int64_value(&[]) as u32;
        if vocabulary.ends_reply(token) {
            self.finish_reason = Some(FinishReason::Stop);
        } else {
            self.write(token);
        }
    }

    fn choose(&mut self, logits: &Tensor, vocabulary: &Vocabulary) -> Result<(), ModelError> {
        let tokens: Vec<&[u32]> = self.options().iter().map(|option| option.tokens.as_slice()).collect();
        let mut scores = own_probabilities(&tokens, logits);
        if let Some(sampler) = &mut self.sampler {
            scores = scores.iter().map(|probability| probability.max(0.0).ln() + sampler.noise()).collect();
        }
        let chosen = self.options()[first_highest(&scores)].clone();
        self.force(&chosen.text, chosen.tokens);
        self.start_next_line(vocabulary)
    }

    fn advance_line(&mut self, logits: &Tensor, max_tokens: usize, vocabulary: &Vocabulary) -> Result<(), ModelError> {
        let line = vocabulary.decode(&self.written);
        let (_, ranked) = logits.topk(logits.size()[0].min(CANDIDATE_TOKENS), 0, true, true);
        let mut candidates = Vec::<i64>::try_from(&ranked)?.into_iter().map(|token| token as u32);
        // A line does not end before it has said anything, or where it has just announced something.
        let may_end = !line.trim().is_empty() && !line.ends_with(':');
        let Some(token) = candidates.find(|&token| may_end || !ends_line(token, vocabulary)) else {
            return self.end_line(&line, "", vocabulary);
        };
        let token_text = vocabulary.decode(&[token]);
        if ends_line(token, vocabulary) {
            // One token may hold a full stop and the line's end.
            let ending = token_text.split_once('\n').map_or("", |(before, _)| before.trim_end());
            return self.end_line(&line, ending, vocabulary);
        }
        let has_said_enough = 4 * self.written.len() >= max_tokens && line.ends_with(['.', '!', '?']);
        if has_said_enough && starts_sentence(&token_text) {
            return self.end_line(&line, "", vocabulary);
        }
        if self.written.len() >= max_tokens {
            return self.end_line(&format!("{line}…"), "", vocabulary);
        }
        self.write(token);
        Ok(())
    }

    /// `ending` follows the line, and the model has yet to read it.
    fn end_line(&mut self, line: &str, ending: &str, vocabulary: &Vocabulary) -> Result<(), ModelError> {
        self.settled += line;
        self.written.clear();
        if !ending.is_empty() {
            self.force(ending, vocabulary.encode(ending)?);
        }
        self.start_next_line(vocabulary)
    }

    fn write(&mut self, token: u32) {
        self.written.push(token);
        self.unread.push_back(token);
        self.usage.output_tokens += 1;
    }

    /// Adds text that the model did not choose token by token.
    fn force(&mut self, text: &str, tokens: Vec<u32>) {
        self.settled += text;
        self.usage.output_tokens += tokens.len() as u64;
        self.unread.extend(tokens);
    }

    fn start_next_line(&mut self, vocabulary: &Vocabulary) -> Result<(), ModelError> {
        let Some(line) = self.later_lines.pop_front() else {
            self.finish_reason = Some(FinishReason::Stop);
            return Ok(());
        };
        let (mut lead, stage) = match line {
            FormLine::Text { lead, max_tokens } => (lead, Stage::Text { max_tokens: max_tokens as usize }),
            FormLine::Choice { lead, options } | FormLine::Choices { lead, options } => {
                (lead, Stage::Choice { options: encode_options(&options, vocabulary)? })
            }
        };
        if !self.settled.is_empty() {
            lead.insert(0, '\n');
        }
        self.force(&lead, vocabulary.encode_untrusted(&lead)?);
        self.stage = stage;
        Ok(())
    }

    /// The reply so far. It only ever grows, as a character that is still incomplete is held back.
    pub fn text(&self, vocabulary: &Vocabulary) -> String {
        let written = vocabulary.decode(&self.written);
        format!("{}{}", self.settled, written.trim_end_matches(char::REPLACEMENT_CHARACTER))
    }

    pub fn finished(&self, vocabulary: &Vocabulary) -> Option<Reply> {
        let finish_reason = self.finish_reason?;
        let mut settings =
            serde_json::json!({"temperature": 0, "max_tokens": self.max_tokens, "device": device_name()});
        if let Some(sampler) = &self.sampler {
            settings["temperature"] = sampler.temperature.into();
            settings["seed"] = sampler.seed.into();
        }
        Some(Reply { usage: Some(self.usage), settings, ..Reply::of(self.text(vocabulary), finish_reason) })
    }
}

fn ends_line(token: u32, vocabulary: &Vocabulary) -> bool {
    vocabulary.ends_reply(token) || vocabulary.decode(&[token]).contains('\n')
}

/// What follows "e.g." starts no sentence.
fn starts_sentence(token_text: &str) -> bool {
    token_text.strip_prefix(' ').is_some_and(|word| !word.starts_with(char::is_lowercase))
}

fn encode_options(options: &[String], vocabulary: &Vocabulary) -> Result<Vec<ChoiceOption>, RequestError> {
    if options.is_empty() {
        return Err(RequestError::EmptyChoice);
    }
    let mut encoded = Vec::new();
    for option in options {
        let text = format!(" {option}");
        encoded.push(ChoiceOption { tokens: vocabulary.encode_untrusted(&text)?, text });
    }
    Ok(encoded)
}

/// The probability that the reply goes on with each option. `logits` is as for [`ReplyWriter::advance`].
fn option_probabilities(options: &[&[u32]], logits: &Tensor) -> Vec<f64> {
    let log_probabilities = logits.log_softmax(1, None);
    let mut later_rows = 1..;
    let mut probabilities = Vec::new();
    for tokens in options {
        let rows = std::iter::once(0).chain(later_rows.by_ref());
        let by_token =
            tokens.iter().zip(rows).map(|(&token, row)| log_probabilities.double_value(&[row, token.into()]));
        probabilities.push(by_token.sum::<f64>().exp());
    }
    probabilities
}

/// The probability that the model writes each option. "C" does not count the times that it goes on to be "C++".
fn own_probabilities(options: &[&[u32]], logits: &Tensor) -> Vec<f64> {
    let probabilities = option_probabilities(options, logits);
    let own_probability = |index: usize| {
        let extends = |other: &[u32]| other.len() > options[index].len() && other.starts_with(options[index]);
        let extensions = (0..options.len()).filter(|&other| extends(options[other]));
        probabilities[index] - extensions.map(|other| probabilities[other]).sum::<f64>()
    };
    (0..options.len()).map(own_probability).collect()
}

fn first_highest(scores: &[f64]) -> usize {
    (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b])).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_does_not_win_on_the_likelihood_of_a_longer_one() {
        let logits = |goes_on: f32| Tensor::from_slice2(&[[0.7, 0.0, 0.3], [1.0 - goes_on, goes_on, 0.0]]).log();
        let options: [&[u32]; 3] = [&[0], &[0, 1], &[2]];
        assert_eq!(first_highest(&own_probabilities(&options, &logits(0.1))), 0);
        assert_eq!(first_highest(&own_probabilities(&options, &logits(0.9))), 1);
    }
}
