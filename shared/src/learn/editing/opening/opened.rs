//! A graph that has been read, as the importer hands it to the page.

use serde::{Deserialize, Serialize};

use crate::graph::GraphKind;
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

    /// As [`Scene::set_kind`], but while the scene starts from one of the two readings, it takes the other. Each edge
    /// then has the direction in which the text lists it, so switching to and fro loses nothing.
    pub fn set_kind(&self, scene: &mut Scene, kind: GraphKind) -> Option<String> {
        let Some(reading) = self.alternative_to(&scene.graph).filter(|reading| reading.graph.kind() == kind) else {
            return scene.set_kind(kind);
        };
        scene.graph = reading.graph.clone();
        let mut sentences = vec![format!("Read the text again as {}.", kind.in_words())];
        sentences.extend_from_slice(&reading.remarks);
        // This drops the operations that no longer fit.
        sentences.extend(scene.set_kind(kind));
        Some(sentences.join(" "))
    }

    fn alternative_to(&self, graph: &GraphSpec) -> Option<&OpenedGraph> {
        let other = self.other.as_ref()?;
        if *graph == self.first.graph { Some(other) } else { (*graph == other.graph).then_some(&self.first) }
    }
}
