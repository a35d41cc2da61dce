//! Graphmoot's pages. The rules that they apply are the core crate's, the same code that the server runs.
//!
//! The layers, lowest first, are `browser`, `io`, `components`, `board`, `learner`, `annotation` and `pages`. Each
//! imports only those before it. An entry in `bin/` links only the pages that it shows.

pub mod annotation;
mod board;
pub mod browser;
pub mod components;
mod io;
mod learner;
pub mod pages;
