//! The stage, which plays one debate on one screen, a speaker at a time. The core's `Stage` says what each step holds.

mod controls;
mod keys;
mod neighbourhood;
mod outcome;
mod paging;
mod player;
mod seats;
mod speech;
mod tab;
mod tour;
mod vote;

pub use tab::{stage_heading, stage_tab};
