//! What a model outside Graphmoot has predicted for a data set's nodes.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Opinions {
    /// In the data set's own spelling. An analysis may ask about only some of them.
    pub classes: Vec<String>,
    /// `None` where the model has no opinion.
    pub by_node: Vec<Option<NodeOpinion>>,
}

/// Classes are positions in [`Opinions::classes`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NodeOpinion {
    Labels {
        classes: Vec<usize>,
        confidence: Option<f32>,
    },
    /// By class. `None` for a class of which the model says nothing.
    Probabilities(Vec<Option<f32>>),
}
