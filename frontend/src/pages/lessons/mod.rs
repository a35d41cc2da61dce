//! The list of lessons, and one step of one.

mod examples;
mod goal;
mod overview;
mod pages;
mod progress;
mod step;
mod tasks;
mod vote;

pub use pages::{lesson, list};
