//! A graph that has been read, as the importer hands it to the page.

use serde::{Deserialize, Serialize};

use crate::import::ImportError;
use crate::learn::editing::scene::Scene;
use crate::learn::editing::scene_error::SceneError;
use crate::learn::editing::tokens::SentenceError;
use crate::modqa::{GraphSpec, LineError, Problem, Prompting};

#[derive(Debug, thiserror::Error)]
pub enum OpenError {
    #[error("The item cannot be read: {0}.")]
    Item(LineError),
    #[error("Line {line} of the prompt cannot be read: {cause}.")]
    Sentence { line: usize, cause: SentenceError },
    #[error("The prompt cannot be read: {0}.")]
    Prompt(&'static str),
    #[error(transparent)]
    File(#[from] ImportError),
    #[error(transparent)]
    Scene(#[from] SceneError),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct OpenedGraph {
    pub graph: GraphSpec,
    /// A sentence for each thing that was left out or assumed.
    pub remarks: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opened {
    pub first: OpenedGraph,
    /// If the text does not say whether its edges have directions, the graph under the other assumption.
    pub other: Option<OpenedGraph>,
    pub names: Option<Vec<String>>,
    /// An item or a whole prompt also has operations and a question.
    pub problem: Option<Problem>,
    pub prompting: Option<Prompting>,
}

impl Opened {
    /// A graph alone takes the `current` scene's encoding and question.
    pub fn scene(&self, current: &Scene) -> Result<Scene, SceneError> {
        match &self.problem {
            Some(problem) => Scene::of(problem),
            None => current.with_named_graph(self.first.graph.clone(), self.names.clone()),
        }
    }

    /// The reading that the scene does not start from, while it starts from one of the two.
    pub fn alternative_to(&self, scene: &Scene) -> Option<&OpenedGraph> {
        let other = self.other.as_ref()?;
        [(&self.first, other), (other, &self.first)]
            .into_iter()
            .find(|(shown, _)| shown.graph == scene.graph)
            .map(|pair| pair.1)
    }
}

impl Scene {
    /// Starts from another graph on the same nodes. Returns a note on any operations that no longer fit.
    pub fn replace_graph(&mut self, graph: GraphSpec) -> Option<String> {
        let kind = graph.kind();
        self.graph = graph;
        self.set_kind(kind)
    }
}
