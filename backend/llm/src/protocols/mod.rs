//! What each kind of service is sent, and how its replies are read. Nothing here does any I/O.

mod anthropic;
pub mod batch;
mod extra_fields;
mod form;
mod ollama;
mod openai;
mod protocol;
mod quirks;
mod wire_format;

pub(crate) use extra_fields::{add_fields, reserved_field};
pub(crate) use form::{LineStream, as_lines};
pub use protocol::Protocol;
pub(crate) use quirks::Quirks;
pub(crate) use wire_format::{PartialReply, WireFormat};
