//! A graph that the user edits: its timeline of changes, what is drawn at each step, and reading it from text.

mod change;
mod frame;
mod pasted;
mod replay;
mod scene;
mod sentences;
mod typed;

pub use change::{Change, ChangeError, Key};
pub use frame::{Diff, Frame, FrameEdge, FrameNode};
pub use pasted::{PasteError, read_pasted};
pub use scene::{MAX_CHANGES, MAX_NODES, Scene, SceneError};
pub use sentences::{SentenceError, StatedEdge, stated_edges};
pub use typed::TextError;
