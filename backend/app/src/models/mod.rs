//! The models that the app can use: chat models, local or behind a service, and through `torch` the GNNs.

pub mod built_in;
mod connected;
mod environment;
mod inputs;
mod ollama_host;
mod probe;
mod registry;
mod revision;
mod saved_services;
mod service_editing;
mod service_input;
mod services;
mod source;
mod spec;
#[cfg_attr(not(feature = "torch"), path = "without_torch.rs")]
pub mod torch;

pub use connected::{ConnectedModel, ModelProfile};
pub use inputs::{AdapterJob, Decoder, TrainingInput, TrainingProgress};
pub use probe::probe;
pub use registry::{ChatOptions, Models, download_notice, needs_download, revision_of};
pub use revision::{is_of_revision, revision_in};
pub use services::Services;
pub use spec::{LocalSpec, at_revision};
