//! What the browser and the server say to each other, and the run file that holds the same messages.

mod access;
mod analyses;
mod benchmarks;
mod labelling;
pub mod replay;
mod run_list;
mod runs;
mod server;
mod services;
mod studies;
mod uploads;

pub use access::{Access, OWN_PAGE_HEADER, Password, Publish, Session};
pub use analyses::{
    AnalysisQuote, DatasetView, DebateAgain, GnnVote, Revise, RevisedCase, StartAnalysis, TrainingEstimate,
};
pub use benchmarks::{AskItem, ItemPage, Quote, ReplyUpdate};
pub use labelling::{BeforeUpdate, LabellingProgress, QueuedNode};
pub use run_list::{MAX_NAME_CHARS, NameError, Rename, RunFilter, RunKind, without_replaced_updates};
pub use runs::{BenchmarkSpec, DEFAULT_MAX_TOKENS, Progress, Resume, Run, RunSpec, RunStatus, RunUpdate, StopCause};
pub use server::{Catalogue, ErrorBody, Health, ModelOffer};
pub use services::{ModelId, Probe, Protocol, Service, ServiceModel, ServiceOrigin, ServiceSettings};
pub use studies::{Draft, StudyListing, StudySummary};
pub use uploads::{MAX_UPLOAD_BYTES, Preview, Upload, UploadId, UploadedFile};
