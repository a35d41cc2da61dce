//! Talking to a chat model, whoever provides it: the messages, and what they may cost.

mod limits;
mod message;

pub use limits::{Limits, Price, worst_case};
pub use message::{Author, ChatRequest, Delta, FinishReason, FormLine, Message, Reply, Usage, without_reasoning};
