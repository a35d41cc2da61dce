//! `graphmoot reproduce`.

mod command;
mod ending;
mod flags;
mod gmagent;
mod graphmodqa;

pub use command::{Command, run};
