//! The playground's rules: a graph being edited, feedback for learners, lessons, exercise sets, and links to them all.

mod class;
pub mod code;
mod constructed;
mod diagnosis;
mod exercise_set;
pub mod export;
mod frame;
pub mod lesson;
mod pasted;
mod playground;
mod scene;
mod written;

pub use class::{Class, HandIn, Mark, Work};
pub use constructed::constructed_response;
pub use diagnosis::{Finding, Mistake, diagnose};
pub use exercise_set::{Exercise, ExerciseSet, MAX_EXERCISES, MAX_VARIANTS, Recipe};
pub use frame::{Fate, Frame, FrameEdge, FrameNode};
pub use pasted::read_pasted;
pub use playground::{ModelReply, Playground, Recording, Tab};
pub use scene::{Change, Key, MAX_CHANGES, MAX_NODES, Scene};
pub use written::{StatedEdge, stated_edges};
