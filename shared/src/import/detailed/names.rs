//! Gives each node its name and its row.

use std::collections::BTreeSet;

use crate::graph::NodeId;
use crate::import::cells::{composed, is_digits};
use crate::import::format::Format;
use crate::import::imported::{Imported, ImportedNode};
use crate::wording::clipped;

/// The attributes that hold what a node is called, the likeliest first.
const NAME_ATTRIBUTES: [&str; 3] = ["name", "label", "node label"];
/// With an ellipsis and a number to tell it from another, a name stays within the playground's limit.
const MAX_NAME_CHARS: usize = 90;

pub struct NodeOrder {
    /// By row.
    pub labels: Vec<String>,
    /// By node id.
    rows: Vec<u32>,
}

impl NodeOrder {
    pub fn of(imported: &Imported, remarks: &mut Vec<String>) -> Self {
        let labels = distinct(labels_of(&imported.nodes, imported.report.format), remarks);
        let mut order: Vec<usize> = (0..labels.len()).collect();
        // A list of edges gives its nodes no order, and nodes 0 to n − 1 have theirs in any file.
        let has_no_order =
            matches!(imported.report.format, Format::EdgeList | Format::EdgeIndex | Format::AdjacencyList);
        let are_sortable = labels.iter().all(|label| is_digits(label)) || labels.iter().all(|label| label.len() == 1);
        if has_no_order && are_sortable || (0..labels.len()).all(|number| labels.contains(&number.to_string())) {
            order.sort_by_key(|&node| (labels[node].len(), &labels[node]));
        }
        let mut rows = vec![0; order.len()];
        for (row, &node) in (0..).zip(&order) {
            rows[node] = row;
        }
        Self { labels: order.into_iter().map(|node| labels[node].clone()).collect(), rows }
    }

    pub fn row(&self, node: NodeId) -> u32 {
        self.rows[node.index()]
    }

    /// `None` if each node is called by its row's number.
    pub fn names(&self) -> Option<Vec<String>> {
        let are_rows = self.labels.iter().enumerate().all(|(row, label)| *label == row.to_string());
        (!are_rows).then(|| self.labels.clone())
    }
}

/// An attribute names the nodes unless most of its values repeat, as those of a class do. A node without it has its id.
fn labels_of(nodes: &[ImportedNode], format: Format) -> Vec<String> {
    let names_nodes = |name: &&str| {
        let values: Vec<String> = nodes.iter().filter_map(|node| attribute(node, name)).collect();
        let distinct: BTreeSet<&String> = values.iter().collect();
        3 * distinct.len() > 2 * values.len()
    };
    let mut candidates = NAME_ATTRIBUTES;
    // Where `name` is the id, as in GDF and D3's JSON, the label is what is drawn.
    if nodes.iter().all(|node| attribute(node, "name").is_none_or(|name| name == node.id)) {
        candidates.rotate_left(1);
    }
    let chosen = candidates.into_iter().find(names_nodes);
    let label = |node: &ImportedNode| {
        let label = chosen.and_then(|name| attribute(node, name)).unwrap_or_else(|| node.id.clone());
        one_line(&if format == Format::Dot { without_dot_escapes(&label, &node.id) } else { label })
    };
    nodes.iter().map(label).collect()
}

fn attribute(node: &ImportedNode, name: &str) -> Option<String> {
    let (_, value) = node.attributes.iter().rfind(|(own, _)| own.eq_ignore_ascii_case(name))?;
    Some(value.clone()).filter(|value| !value.is_empty())
}

/// `\N` is the node's id, `\n` and `\l` break the line, and `\\` is a backslash.
fn without_dot_escapes(label: &str, id: &str) -> String {
    let parts = label.split("\\\\").map(|part| part.replace("\\n", " ").replace("\\l", " ").replace("\\N", id));
    parts.collect::<Vec<_>>().join("\\")
}

fn one_line(text: &str) -> String {
    clipped(&composed(text).replace(char::is_control, " "), usize::MAX)
}

/// Shortens long labels, and numbers those that repeat.
fn distinct(labels: Vec<String>, remarks: &mut Vec<String>) -> Vec<String> {
    let mut taken = BTreeSet::new();
    let mut first_change = None;
    let mut names = Vec::new();
    for label in labels {
        let short = if label.is_empty() { "unnamed".to_owned() } else { clipped(&label, MAX_NAME_CHARS) };
        let mut numbered = (2..).map(|number| format!("{short} {number}"));
        let name = if taken.contains(&short) {
            numbered.find(|name| !taken.contains(name)).unwrap_or_default()
        } else {
            short.clone()
        };
        if name != label {
            first_change.get_or_insert(name.clone());
        }
        taken.insert(name.clone());
        names.push(name);
    }
    let remark = |name: String| format!("Changed the names that were empty, very long or used twice, as for {name:?}.");
    remarks.extend(first_change.map(remark));
    names
}
