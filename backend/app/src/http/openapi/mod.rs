//! The OpenAPI document. Each handler describes its own route, and this module adds what all routes share.

mod credentials;
mod document;
mod error_replies;
mod file_bytes;
mod operations;
mod prose;
mod schema_fixes;
mod variants;

pub use credentials::Credential;
pub use document::{Document, frame};
pub use file_bytes::FileBytes;
pub use operations::operations_of;
