//! The playground's rules: a graph being edited, feedback for learners, lessons, exercise sets, and links to them all.

pub mod code;
mod editing;
mod effects;
pub mod export;
mod feedback;
mod goals;
pub mod lesson;
mod playground;
mod recording;
mod teaching;

pub use editing::{
    Change, ChangeError, Diff, Frame, FrameEdge, FrameNode, Key, MAX_CHANGES, MAX_NODES, OpenError, Opened,
    OpenedGraph, Scene, SceneError, SentenceError, StatedEdge, TextError, open_graph,
};
pub use editing::{History, NodeShape, Playback, Shapes};
pub use effects::{Effect, Marks, Property, StepEffects};
pub use feedback::{Finding, Mistake, constructed_response, diagnose};
pub use goals::{Goal, GoalError, GoalResult, read_edges, write_edges};
pub use playground::{Playground, Tab};
pub use recording::{ModelReply, Recording};
pub use teaching::{
    Class, Exercise, ExerciseError, ExerciseSet, HandIn, HandInError, MAX_EXERCISES, MAX_VARIANTS, Mark, MoodleError,
    NodeNames, Operations, Recipe, Repeat, Source, Student, Work, class_file, find_sets, is_class_file,
    matrix_rows_html, moodle_xml, picture_of,
};
