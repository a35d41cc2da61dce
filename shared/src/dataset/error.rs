//! Why a data set cannot be trained on.

use crate::wording::counted;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SupervisionError {
    #[error(
        "no node has a label: list the classes in a labels.csv, add a `label` column, choose another as the label, or \
         predict links"
    )]
    NoLabels,
    #[error("no node has a label, and {fault}")]
    UnusableClassList { fault: String },
    #[error("no labelled node is in the training split")]
    NoTrainingNodes,
    #[error(
        "every training node has the label {label:?}, so there is nothing to tell apart: label a node of another \
         class, or list the classes in a labels.csv"
    )]
    OneClass { label: String },
    #[error("labels.csv must list from 2 to {max} classes, and it lists {listed}")]
    ListedClasses { listed: usize, max: usize },
    #[error(
        "there are {} among {}: the label should be a node's class (at most {max}), and not its name",
        counted(*labels, "different label"),
        counted(*nodes, "training node")
    )]
    TooManyClasses { labels: usize, nodes: usize, max: usize },
    #[error("predicting links needs {min} to learn from, and there are {found}")]
    TooFewLinks { found: usize, min: usize },
    #[error("the graph is too dense to predict links: there must be as many unlinked pairs as links")]
    TooDense,
}
