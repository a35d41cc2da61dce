//! Estimates tokens from text, for forecasts and for replies whose service reports no usage.

use serde::{Deserialize, Serialize};

use super::reply::Reply;
use super::request::ChatRequest;
use super::usage::Usage;
use crate::wording::thousands;

const CHAT_TEMPLATE_TOKENS: u64 = 30;

/// Tokenizers give about a token to a word, to each digit or sign, and to the space before a digit.
fn rough_tokens(text: &str) -> u64 {
    let tokens_started = |previous: u8, byte: u8| match byte {
        b'0'..=b'9' if previous == b' ' => 2,
        b'0'..=b'9' => 1,
        b' ' => 0,
        _ if byte.is_ascii_alphabetic() && previous.is_ascii_alphabetic() => 0,
        _ if !byte.is_ascii_alphabetic() && previous.is_ascii_punctuation() => 0,
        _ => 1,
    };
    text.as_bytes().windows(2).map(|pair| tokens_started(pair[0], pair[1])).sum()
}

pub(crate) fn rough_prompt_tokens(prompt: &str) -> u64 {
    CHAT_TEMPLATE_TOKENS + rough_tokens(prompt)
}

/// What a reply probably used. Reasoning that the service hides is not in it.
pub fn estimated_usage<'a>(prompts: impl IntoIterator<Item = &'a str>, text: &str, reasoning: &str) -> Usage {
    // `rough_tokens` counts from the second byte on.
    let written_tokens = |text: &str| u64::from(!text.is_empty()) + rough_tokens(text);
    let input_tokens = prompts.into_iter().map(rough_prompt_tokens).sum();
    Usage::of(input_tokens, written_tokens(text) + written_tokens(reasoning))
}

/// The replies for which the service reported no usage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Unreported {
    pub replies: u64,
    /// Their usage, estimated from the texts of the prompts and the replies.
    pub estimate: Usage,
}

impl Unreported {
    pub fn is_empty(&self) -> bool {
        self.replies == 0
    }
}

/// The usage of some replies, with what was reported apart from what is estimated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct UsageTotal {
    pub reported: Usage,
    pub unreported: Unreported,
}

impl UsageTotal {
    /// Of one reply. `estimate` is called only if nothing was reported.
    pub fn reported_or(reported: Option<Usage>, estimate: impl FnOnce() -> Usage) -> Self {
        match reported {
            Some(reported) => Self { reported, ..Self::default() },
            None => Self { unreported: Unreported { replies: 1, estimate: estimate() }, ..Self::default() },
        }
    }

    pub fn of_reply(request: &ChatRequest, reply: &Reply) -> Self {
        let prompts = request.messages.iter().map(|message| message.content.as_str());
        Self::reported_or(reply.usage, || estimated_usage(prompts, &reply.text, &reply.reasoning))
    }

    pub fn with_estimate(self) -> Usage {
        [self.reported, self.unreported.estimate].into_iter().sum()
    }

    pub fn is_estimate(self) -> bool {
        !self.unreported.is_empty()
    }

    pub fn is_wholly_unreported(self) -> bool {
        self.is_estimate() && self.reported.tokens() == 0
    }

    /// An amount that follows from the usage, such as its cost, marked if it is an estimate.
    pub fn marked(self, amount: impl Fn(Usage) -> String) -> String {
        let amount = amount(self.with_estimate());
        if self.is_wholly_unreported() {
            format!("not reported (estimate: {amount})")
        } else if self.is_estimate() {
            format!("partly reported (estimate in all: {amount})")
        } else {
            amount
        }
    }

    /// For example, "1,200 / 85".
    pub fn tokens_in_and_out(self) -> String {
        self.marked(|usage| format!("{} / {}", thousands(usage.input_tokens), thousands(usage.output_tokens)))
    }
}

impl std::ops::AddAssign for UsageTotal {
    fn add_assign(&mut self, other: Self) {
        self.reported += other.reported;
        self.unreported.replies += other.unreported.replies;
        self.unreported.estimate += other.unreported.estimate;
    }
}

impl std::iter::Sum for UsageTotal {
    fn sum<I: Iterator<Item = Self>>(totals: I) -> Self {
        let mut sum = Self::default();
        for total in totals {
            sum += total;
        }
        sum
    }
}
