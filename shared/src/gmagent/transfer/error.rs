//! Why trained agents cannot predict a graph.

use crate::wording::clipped;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum TransferError {
    #[error("the run's agents read {expected} features of each node, and this data has none (--features-column)")]
    NoFeatures { expected: usize },
    #[error("the run's agents read {expected} features of each node, and this data has {found}")]
    FeatureCount { expected: usize, found: usize },
    #[error("the run's agents read the nodes' texts, and this data has none (--text-column)")]
    NoText,
    #[error(
        "the run's graph had no text and no features, so its agents know only its own nodes, and this graph has none \
         of them"
    )]
    NoKnownNode,
    #[error(
        "{agent} has weights for the node types {known}, and the node {:?} has {}",
        clipped(node, 60),
        found.as_ref().map_or("no type (--node-type-column)".to_owned(), |name| format!("the type {:?}", clipped(name, 60)))
    )]
    NodeType { agent: String, known: String, node: String, found: Option<String> },
    #[error(
        "HGT has weights only for the types of edge that it was trained on, between the same types of node, and most \
         edges here are of other types (--edge-type-column)"
    )]
    EdgeTypes,
    #[error("with the run's own, there are more than {max} types of node or of edge")]
    TooManyTypes { max: usize },
}
