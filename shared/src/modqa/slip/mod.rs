//! Slips: typical mistakes that can be made on purpose, to see whether they give a wrong answer exactly.

mod edits;
mod kind;
mod replay;
mod search;

pub use kind::{Slip, SlipKind};
pub(super) use replay::Replayer;
pub(crate) use search::fitting_slips;
pub(super) use search::{possible_slips, search_limit};
