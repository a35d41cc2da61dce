//! All that a playground link holds.

use serde::{Deserialize, Serialize};

use super::code::Coded;
use super::editing::{Change, Key, Scene, SceneError};
use super::recording::ModelReply;
use crate::modqa::{Encoding, GraphSpec, Prompting, QuestionKind};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[derive(strum::Display, strum::IntoStaticStr, strum::VariantArray)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Tab {
    Edit,
    Predict,
}

/// A field that a later release adds needs `#[serde(default)]`, so that older links still open.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playground {
    pub scene: Scene,
    pub tab: Tab,
    pub prompting: Prompting,
    /// A response that the user typed or pasted.
    pub typed: String,
    /// The learner's answer, once they have touched it.
    pub prediction: Option<String>,
    pub shows_models: bool,
    /// Whose answers are compared.
    pub source: Option<String>,
    /// Live replies to the scene's problem.
    pub replies: Vec<ModelReply>,
    /// The shortest path's ends, if the panel "What did the edit change?" is open.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub path_ends: Option<[Key; 2]>,
}

impl Default for Playground {
    /// An item that has recorded answers.
    fn default() -> Self {
        let graph = GraphSpec::plain(7, vec![[0, 1], [0, 5], [0, 6], [1, 4], [2, 6], [3, 4], [4, 5]]);
        let scene = Scene {
            graph,
            changes: vec![Change::AddNode(7), Change::AddEdge(7, 5)],
            step: 2,
            encoding: Encoding::AdjacencyMatrix,
            question: QuestionKind::PrintGraph,
            asked: [0, 1],
            places: [(7, [80, 80])].into(),
            names: [].into(),
            text_view: None,
        };
        Self {
            scene,
            tab: Tab::Edit,
            prompting: Prompting::ZeroShot,
            typed: String::new(),
            prediction: None,
            shows_models: false,
            source: None,
            replies: Vec::new(),
            path_ends: None,
        }
    }
}

impl Coded for Playground {
    type Error = SceneError;

    fn check(&self) -> Result<(), SceneError> {
        self.scene.check()
    }
}
