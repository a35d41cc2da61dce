//! Asks a model over HTTP: streams its reply, and says what each kind of failure means.

mod endpoint;
mod failure;
mod http_model;
mod listing;
mod requested_wait;
mod response;
mod service_error;

pub use endpoint::{Endpoint, EndpointError};
pub use http_model::HttpModel;
pub use listing::list_models;
