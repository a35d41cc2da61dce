//! What each kind of service is sent, and how its replies are read. Nothing here does any I/O.

mod anthropic;
pub mod batch;
mod extra_fields;
mod form;
mod model_list;
mod ollama;
mod openai;
mod protocol;
mod quirks;
mod wire_format;

pub(crate) use extra_fields::{add_fields, reserved_field};
pub(crate) use form::{LineStream, as_lines};
pub(crate) use model_list::read_model_list;
pub(crate) use protocol::wire_format_of;
pub(crate) use quirks::Quirks;
pub(crate) use wire_format::{PartialReply, WireFormat};
