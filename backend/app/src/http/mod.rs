//! The HTTP server. `router.rs` lists every route, with the role that may call it.

mod analyses;
mod analysis_files;
mod benchmarks;
mod buffering;
mod caller;
mod connections;
mod download;
mod error;
mod labelling;
mod observing;
mod openapi;
mod pages;
mod path_parameters;
mod playground;
mod readable;
mod revisions;
mod roles;
mod router;
mod run_files;
mod runs;
mod safety_headers;
mod server;
mod services;
mod session;
mod studies;
mod system;
mod turns;
mod uploads;
mod work;

pub use connections::serve;
pub use router::{metrics_router, router};
pub use server::Server;
