//! One trait for chat models, and the HTTP providers behind it.

mod chat_model;
mod client;
mod limits;
mod protocols;

pub use chat_model::{ChatError, ChatModel, OnDelta};
pub use client::{Endpoint, EndpointError, HttpModel};
pub use limits::Budget;
pub use protocols::{Protocol, batch};
