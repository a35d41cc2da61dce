//! Talking to a chat model, whoever provides it: the messages, and what they may cost.

mod limits;
mod message;
mod reasoning;

pub use limits::{Limits, LimitsError, Price, worst_case};
pub use message::{Author, ChatRequest, Delta, FinishReason, FormLine, Message, Reply, Usage};
pub use reasoning::{SplitReply, split_reasoning, without_reasoning};
