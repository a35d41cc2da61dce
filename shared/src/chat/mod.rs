//! Talking to a chat model, whoever provides it: the messages, and what they may cost.

mod estimate;
mod limits;
mod reasoning;
mod reply;
mod request;
mod sampling;
mod usage;

pub(crate) use estimate::rough_prompt_tokens;
pub use estimate::{Unreported, UsageTotal, estimated_usage};
pub use limits::{Limits, LimitsError, Price, worst_case};
pub use reasoning::{SplitReply, split_reasoning, without_reasoning};
pub use reply::{Delta, FinishReason, Reply, UnknownFinishReason, reasoning_trace};
pub use request::{Author, ChatRequest, FormLine, Message};
pub use sampling::{ExpectedReasoning, InvalidTemperature, ReasoningEffort, SamplingParams};
pub use usage::Usage;
