//! A text-attributed graph with some labels, and its split for one run.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::graph::{Graph, NodeId};
use crate::import::Imported;
use crate::random::{Purpose, Stream};
use crate::wording::{counted, named_enum};

const LABEL_COLUMNS: [&str; 5] = ["label", "class", "category", "target", "y"];
const SPLIT_COLUMNS: [&str; 3] = ["split", "set", "partition"];
/// Every class is listed in every prompt.
const MAX_CLASSES: usize = 200;

named_enum! {
    Split {
        Train = "train",
        Validation = "val",
        Test = "test",
        /// The user wants its label predicted.
        Unlabelled = "unlabelled",
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Node {
    /// The user's own id.
    pub id: String,
    pub text: String,
    pub label: Option<String>,
    /// Where the data itself puts the node.
    pub split: Option<Split>,
}

/// A node's position in `nodes` is its [`NodeId`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Dataset {
    pub name: String,
    pub nodes: Vec<Node>,
    pub edges: Vec<[NodeId; 2]>,
}

impl Dataset {
    /// Every attribute that is neither the label nor the split is text.
    pub fn from_imported(name: &str, imported: Imported) -> Result<Self, String> {
        let names: BTreeSet<String> =
            imported.nodes.iter().flat_map(|node| &node.attributes).map(|(name, _)| name.to_lowercase()).collect();
        let column = |synonyms: &[&'static str]| synonyms.iter().copied().find(|synonym| names.contains(*synonym));
        let (label_column, split_column) = (column(&LABEL_COLUMNS), column(&SPLIT_COLUMNS));
        let mut nodes = Vec::new();
        for imported in imported.nodes {
            let mut node = Node { id: imported.id, text: String::new(), label: None, split: None };
            for (name, value) in imported.attributes.into_iter().filter(|(_, value)| !value.is_empty()) {
                let is = |column: Option<&str>| column.is_some_and(|column| name.eq_ignore_ascii_case(column));
                if is(label_column) {
                    node.label = Some(value);
                } else if is(split_column) {
                    let unknown =
                        || format!("node {:?} has the split {value:?}, which is not train, val or test", node.id);
                    node.split = Some(parse_split(&value).ok_or_else(unknown)?);
                } else {
                    node.text += if node.text.is_empty() { "" } else { "\n" };
                    node.text += &value;
                }
            }
            nodes.push(node);
        }
        Ok(Self { name: name.to_owned(), nodes, edges: imported.edges })
    }

    pub fn graph(&self) -> Graph {
        Graph::from_edges(self.nodes.len() as u32, self.edges.iter().copied())
    }

    pub fn labels(&self) -> BTreeSet<&str> {
        self.nodes.iter().filter_map(|node| node.label.as_deref()).collect()
    }

    /// The data's own split where it has one, and otherwise a seeded 60/20/20 that looks at no label's value.
    pub fn split(&self, seed: u64) -> Vec<Split> {
        let mut splits: Vec<Split> =
            self.nodes.iter().map(|node| node.label.as_ref().and(node.split).unwrap_or(Split::Unlabelled)).collect();
        let mut open: Vec<usize> = (0..splits.len())
            .filter(|&node| self.nodes[node].label.is_some() && self.nodes[node].split.is_none())
            .collect();
        Stream::new(seed, Purpose::Split, [0, 0]).shuffle(&mut open);
        for (rank, &node) in open.iter().enumerate() {
            splits[node] = match 5 * rank / open.len() {
                0..3 => Split::Train,
                3 => Split::Validation,
                _ => Split::Test,
            };
        }
        splits
    }
}

fn parse_split(text: &str) -> Option<Split> {
    match text.to_lowercase().as_str() {
        "train" | "training" => Some(Split::Train),
        "val" | "valid" | "validation" | "dev" => Some(Split::Validation),
        "test" | "testing" => Some(Split::Test),
        _ => None,
    }
}

/// What the agents may know of the labels. Test labels are not in it, so they cannot reach a prompt or a prediction.
#[derive(Clone, Debug, PartialEq)]
pub struct Supervision {
    pub classes: Vec<String>,
    pub splits: Vec<Split>,
    /// Node and index into `classes`.
    pub train: Vec<(NodeId, usize)>,
    pub validation: Vec<(NodeId, usize)>,
}

impl Supervision {
    pub fn of(dataset: &Dataset, seed: u64) -> Result<Self, String> {
        let splits = dataset.split(seed);
        let labelled_in = |wanted: Split| {
            let nodes = (0..).map(NodeId).zip(&dataset.nodes).zip(&splits).filter(move |(_, split)| **split == wanted);
            nodes.filter_map(|((id, node), _)| Some((id, node.label.as_deref()?)))
        };
        let known = labelled_in(Split::Train).chain(labelled_in(Split::Validation));
        let classes: Vec<&str> = known.map(|(_, label)| label).collect::<BTreeSet<_>>().into_iter().collect();
        let indexed = |split| {
            labelled_in(split).filter_map(|(id, label)| Some((id, classes.binary_search(&label).ok()?))).collect()
        };
        let (train, validation): (Vec<_>, Vec<_>) = (indexed(Split::Train), indexed(Split::Validation));
        match classes.len() {
            _ if dataset.labels().is_empty() => {
                Err("no node has a label: add a `label` column, and fill it for some nodes".to_owned())
            }
            _ if train.is_empty() => Err("no labelled node is in the training split".to_owned()),
            1 => Err(format!("every training node has the label {:?}, so there is nothing to tell apart", classes[0])),
            count if count > MAX_CLASSES || count > 10 && count == train.len() + validation.len() => Err(format!(
                "there are {} among {}: `label` should hold a node's class (at most {MAX_CLASSES}), and not its name",
                counted(count, "different label"),
                counted(train.len() + validation.len(), "training node"),
            )),
            _ => {
                Ok(Self { classes: classes.iter().map(|&class| class.to_owned()).collect(), splits, train, validation })
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dataset(labels: impl IntoIterator<Item = Option<&'static str>>) -> Dataset {
        let node = |(id, label): (usize, Option<&str>)| Node {
            id: id.to_string(),
            text: String::new(),
            label: label.map(str::to_owned),
            split: None,
        };
        Dataset { name: "test".into(), nodes: labels.into_iter().enumerate().map(node).collect(), edges: Vec::new() }
    }

    #[test]
    fn labelled_nodes_are_split_60_20_20_by_the_seed() {
        let data = dataset((0..103).map(|node| (node < 100).then_some(["a", "b"][node % 2])));
        let counts: Vec<usize> =
            Split::ALL.iter().map(|wanted| data.split(0).iter().filter(|split| *split == wanted).count()).collect();
        assert_eq!(counts, [60, 20, 20, 3]);
        assert_ne!(data.split(0), data.split(1));
    }

    #[test]
    fn test_labels_do_not_reach_the_agents() {
        let data = dataset((0..50).map(|node| Some(["a", "b"][node % 2])));
        let mut changed = data.clone();
        for (node, _) in changed.nodes.iter_mut().zip(data.split(3)).filter(|(_, split)| *split == Split::Test) {
            node.label = Some("never seen".into());
        }
        assert_eq!(Supervision::of(&data, 3), Supervision::of(&changed, 3));
    }

    #[test]
    fn data_that_cannot_be_learnt_from_is_explained() {
        assert!(Supervision::of(&dataset([None, None]), 0).unwrap_err().contains("no node has a label"));
        assert!(Supervision::of(&dataset([Some("a"); 9]), 0).unwrap_err().contains("nothing to tell apart"));
    }
}
