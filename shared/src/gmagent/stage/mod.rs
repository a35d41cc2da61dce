//! One debate as the stage plays it, a step at a time, and the tour that chooses which debates to play.

mod neighbourhood;
mod outcome;
mod prompt_contents;
mod seats;
mod spreading;
mod standing;
mod steps;
mod tour;

pub use neighbourhood::{DrawnNode, Neighbourhood};
pub use outcome::DebateOutcome;
pub use prompt_contents::PromptContents;
pub use seats::{Seat, earlier_answer};
pub use standing::{Standing, StandingRow};
pub use steps::{Stage, StageStep};
pub use tour::{Tour, TourKind, TourStop};
