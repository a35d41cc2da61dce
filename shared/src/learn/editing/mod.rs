//! A graph that the user edits: its timeline of changes, what is drawn at each step, and reading it from text.

mod change;
mod conversion;
mod frame;
mod history;
mod node_names;
mod pasted;
mod playback;
mod replay;
mod scene;
mod scene_error;
mod sentences;
mod shapes;
mod timeline;
mod typed;

pub use change::{Change, ChangeError, Key};
pub use frame::{Diff, Frame, FrameEdge, FrameNode};
pub use history::History;
pub use pasted::{PasteError, read_pasted};
pub use playback::Playback;
pub use scene::Scene;
pub use scene_error::{MAX_CHANGES, MAX_NODES, SceneError};
pub use sentences::{SentenceError, StatedEdge, stated_edges};
pub use shapes::{NodeShape, Shapes};
pub use typed::TextError;
