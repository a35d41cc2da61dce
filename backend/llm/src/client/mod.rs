//! Asks a model over HTTP, with streaming and retries.

mod endpoint;
mod failure;
mod http_model;
mod response;

pub use endpoint::{Endpoint, EndpointError};
pub use http_model::HttpModel;
