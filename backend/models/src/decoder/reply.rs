//! One reply being written: greedily as free text, or line by line through a form.

use std::collections::VecDeque;

use graphmoot_core::chat::{ChatRequest, FinishReason, FormLine, Reply, Usage};
use tch::Tensor;

use super::vocabulary::Vocabulary;
use crate::ModelError;

/// What the model does next, once the tokens before it have been read.
enum Stage {
    Free,
    Text { max_tokens: usize },
    Choice { options: Vec<(String, Vec<u32>)> },
}

pub(super) struct Draft {
    /// Tokens that the model has yet to read.
    pub unread: VecDeque<u32>,
    stage: Stage,
    lines: VecDeque<FormLine>,
    /// The reply before the line being written, and the tokens of that line.
    settled: String,
    written: Vec<u32>,
    max_tokens: u64,
    usage: Usage,
    finish_reason: Option<FinishReason>,
}

impl Draft {
    pub fn new(
        request: &ChatRequest,
        thinks: bool,
        vocabulary: &Vocabulary,
        window: usize,
    ) -> Result<Self, ModelError> {
        let prompt = vocabulary.encode(&vocabulary.prompt(&request.messages, thinks)?)?;
        if prompt.is_empty() || prompt.len() >= window {
            return Err(ModelError::Rejected(format!(
                "the prompt has {} tokens, and the model's window is {window}",
                prompt.len()
            )));
        }
        let mut draft = Self {
            usage: Usage { input_tokens: prompt.len() as u64, ..Usage::default() },
            max_tokens: u64::from(request.max_tokens).min((window - prompt.len()) as u64),
            unread: prompt.into(),
            stage: Stage::Free,
            // A form leaves no room to think.
            lines: if thinks { VecDeque::new() } else { request.form.clone().into() },
            settled: String::new(),
            written: Vec::new(),
            finish_reason: None,
        };
        if !draft.lines.is_empty() {
            draft.next_line(vocabulary)?;
        }
        Ok(draft)
    }

    pub fn skip_cached_token(&mut self) {
        // What is unread ends with the reply so far, whose tokens are no input.
        self.usage.cached_tokens += u64::from(self.unread.len() as u64 > self.usage.output_tokens);
        self.unread.pop_front();
    }

    /// The tokens of each option, if a choice comes next.
    pub fn options(&self) -> impl Iterator<Item = &[u32]> {
        let options = if let Stage::Choice { options } = &self.stage { options.as_slice() } else { &[] };
        options.iter().map(|(_, tokens)| tokens.as_slice())
    }

    /// `logits` has a row for the next token, then one after each token but the last of each option in turn.
    pub fn advance(&mut self, logits: &Tensor, vocabulary: &Vocabulary) -> Result<(), ModelError> {
        match &self.stage {
            Stage::Free => match logits.get(0).argmax(0, false).int64_value(&[]) as u32 {
                token if vocabulary.ends_reply(token) => self.finish_reason = Some(FinishReason::Stop),
                token => self.write(token),
            },
            &Stage::Text { max_tokens } => self.advance_line(&logits.get(0), max_tokens, vocabulary)?,
            Stage::Choice { options } => {
                let (text, tokens) = options[likeliest(&self.options().collect::<Vec<_>>(), logits)].clone();
                self.force(&text, tokens);
                self.next_line(vocabulary)?;
            }
        }
        if self.usage.output_tokens >= self.max_tokens {
            self.finish_reason.get_or_insert(FinishReason::Length);
        }
        Ok(())
    }

    fn advance_line(&mut self, logits: &Tensor, max_tokens: usize, vocabulary: &Vocabulary) -> Result<(), ModelError> {
        let so_far = vocabulary.decode(&self.written);
        let ends_line = |token: u32| vocabulary.ends_reply(token) || vocabulary.decode(&[token]).contains('\n');
        let ranked: Vec<i64> = Vec::try_from(&logits.topk(logits.size()[0].min(16), 0, true, true).1)?;
        // A line does not end before it has said anything, or where it has just announced something.
        let may_end = !so_far.trim().is_empty() && !so_far.ends_with(':');
        let token = ranked.into_iter().map(|token| token as u32).find(|&token| may_end || !ends_line(token));
        let has_said_enough = 4 * self.written.len() >= max_tokens && so_far.ends_with(['.', '!', '?']);
        // What follows "e.g." starts no sentence.
        let starts_sentence = |token: u32| {
            let text = vocabulary.decode(&[token]);
            text.strip_prefix(' ').is_some_and(|word| !word.starts_with(char::is_lowercase))
        };
        match token {
            // One token may hold a full stop and the line's end.
            Some(token) if ends_line(token) => self.end_line(&so_far, token, vocabulary)?,
            Some(token) if has_said_enough && starts_sentence(token) => self.settled += &so_far,
            Some(_) if self.written.len() >= max_tokens => self.settled += &(so_far + "…"),
            Some(token) => {
                self.write(token);
                return Ok(());
            }
            None => self.settled += &so_far,
        }
        self.written.clear();
        self.next_line(vocabulary)
    }

    /// Keeps what `token` has before its line break.
    fn end_line(&mut self, so_far: &str, token: u32, vocabulary: &Vocabulary) -> Result<(), ModelError> {
        self.settled += so_far;
        let text = vocabulary.decode(&[token]);
        let last = text.split_once('\n').map_or("", |(before, _)| before.trim_end());
        self.force(last, vocabulary.encode(last)?);
        Ok(())
    }

    fn write(&mut self, token: u32) {
        self.written.push(token);
        self.unread.push_back(token);
        self.usage.output_tokens += 1;
    }

    fn force(&mut self, text: &str, tokens: Vec<u32>) {
        self.settled += text;
        self.usage.output_tokens += tokens.len() as u64;
        self.unread.extend(tokens);
    }

    fn next_line(&mut self, vocabulary: &Vocabulary) -> Result<(), ModelError> {
        let encode = |text: &str| vocabulary.encode(&vocabulary.defused(text));
        let (lead, stage) = match self.lines.pop_front() {
            None => {
                self.finish_reason = Some(FinishReason::Stop);
                return Ok(());
            }
            Some(FormLine::Text { lead, max_tokens }) => (lead, Stage::Text { max_tokens: max_tokens as usize }),
            Some(FormLine::Choice { options, .. } | FormLine::Choices { options, .. }) if options.is_empty() => {
                return Err(ModelError::Rejected("a choice has no options".to_owned()));
            }
            Some(FormLine::Choice { lead, options } | FormLine::Choices { lead, options }) => {
                let option = |text: &String| Ok((format!(" {text}"), encode(&format!(" {text}"))?));
                (lead, Stage::Choice { options: options.iter().map(option).collect::<Result<_, ModelError>>()? })
            }
        };
        let lead = if self.settled.is_empty() { lead } else { format!("\n{lead}") };
        self.force(&lead, encode(&lead)?);
        self.stage = stage;
        Ok(())
    }

    /// The reply so far. It only ever grows, as a character that is still incomplete is held back.
    pub fn text(&self, vocabulary: &Vocabulary) -> String {
        format!("{}{}", self.settled, vocabulary.decode(&self.written).trim_end_matches('\u{fffd}'))
    }

    pub fn finished(&self, vocabulary: &Vocabulary) -> Option<Reply> {
        let settings =
            serde_json::json!({"temperature": 0, "max_tokens": self.max_tokens, "device": crate::device_name()});
        Some(Reply {
            finish_reason: self.finish_reason?,
            text: self.text(vocabulary),
            usage: Some(self.usage),
            settings,
        })
    }
}

/// The option that the model is likeliest to write. "C" does not count the times that it goes on to be "C++".
fn likeliest(options: &[&[u32]], logits: &Tensor) -> usize {
    let log_probabilities = logits.log_softmax(1, None);
    let mut later_rows = 1..;
    let probability = |tokens: &&[u32]| {
        let rows = [0].into_iter().chain(later_rows.by_ref());
        tokens
            .iter()
            .zip(rows)
            .map(|(&token, row)| log_probabilities.double_value(&[row, token.into()]))
            .sum::<f64>()
            .exp()
    };
    let probabilities: Vec<f64> = options.iter().map(probability).collect();
    let own_share = |index: usize| {
        let extensions = options
            .iter()
            .zip(&probabilities)
            .filter(|(other, _)| other.len() > options[index].len() && other.starts_with(options[index]));
        probabilities[index] - extensions.map(|(_, probability)| probability).sum::<f64>()
    };
    (0..options.len()).rev().max_by(|&a, &b| own_share(a).total_cmp(&own_share(b))).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_option_does_not_win_on_the_likelihood_of_a_longer_one() {
        let logits = |goes_on: f32| Tensor::from_slice2(&[[0.7, 0.0, 0.3], [1.0 - goes_on, goes_on, 0.0]]).log();
        let options: [&[u32]; 3] = [&[0], &[0, 1], &[2]];
        assert_eq!([0.1, 0.9].map(|goes_on| likeliest(&options, &logits(goes_on))), [0, 1]);
    }
}
