//! What a data set holds, and what reading it left out.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::splitting::counts;
use super::{Dataset, Types};
use crate::import::{Columns, Report};
use crate::wording::{clipped, counted, listed, thousands};

/// A file whose label is each node's name would otherwise list them all.
const MAX_LISTED_LABELS: usize = 50;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = DataSummary))]
pub struct Summary {
    #[serde(flatten)]
    pub report: Report,
    pub columns: Columns,
    pub components: usize,
    pub labelled_nodes: usize,
    pub nodes_with_several_labels: usize,
    pub nodes_without_text: usize,
    pub distinct_labels: usize,
    /// Empty where there are more than 50 labels.
    pub label_counts: BTreeMap<String, usize>,
    pub node_types: BTreeMap<String, usize>,
    pub edge_types: BTreeMap<String, usize>,
    /// How many numbers the data itself gives for a node.
    pub features: usize,
    pub test_pairs: usize,
    pub pairs_to_predict: usize,
}

/// A note on the first two names that differ only in case or punctuation, which may be one name typed twice.
fn lookalikes<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let mut seen = BTreeMap::new();
    let plain = |name: &str| name.to_lowercase().replace([' ', '_', '-', '.'], "");
    let (first, second) = names.into_iter().find_map(|name| Some((seen.insert(plain(name), name)?, name)))?;
    Some(format!("Took {:?} and {:?} to be different.", clipped(first, 40), clipped(second, 40)))
}

impl Summary {
    pub fn of(dataset: &Dataset, mut report: Report, columns: Columns) -> Self {
        let nodes_with = |test: fn(&super::Node) -> bool| dataset.nodes.iter().filter(|node| test(node)).count();
        let type_counts = |types: &Types| counts((0..types.members.len()).filter_map(|member| types.name(member)));
        let label_counts = dataset.label_counts();
        let types = [&dataset.node_types, &dataset.edge_types].map(|types| lookalikes(&types.names));
        report.notes.extend([lookalikes(label_counts.keys())].into_iter().chain(types).flatten());
        report.notes.extend(dataset.note_on_unused_descriptions());
        let mut parts = petgraph::unionfind::UnionFind::new(dataset.nodes.len());
        let merges = dataset.edges.iter().filter(|[u, v]| parts.union(u.0, v.0)).count();
        Self {
            report,
            columns,
            components: dataset.nodes.len() - merges,
            labelled_nodes: nodes_with(|node| !node.labels.is_empty()),
            nodes_with_several_labels: nodes_with(|node| node.labels.len() > 1),
            nodes_without_text: nodes_with(|node| node.text.is_empty()),
            distinct_labels: label_counts.len(),
            label_counts: if label_counts.len() > MAX_LISTED_LABELS { BTreeMap::new() } else { label_counts },
            node_types: type_counts(&dataset.node_types),
            edge_types: type_counts(&dataset.edge_types),
            features: dataset.features.as_ref().map_or(0, super::FeatureRows::width),
            test_pairs: dataset.links.test_pairs.len(),
            pairs_to_predict: dataset.links.candidates.len(),
        }
    }

    /// A name and a count in each row. Rows that start with spaces divide the one above them.
    pub fn table(&self) -> Vec<Vec<String>> {
        let none = BTreeMap::new();
        let totals = [
            ("nodes", self.report.nodes, &self.node_types),
            ("edges", self.report.edges, &self.edge_types),
            ("components", self.components, &none),
            ("nodes without text", self.nodes_without_text, &none),
            ("features", self.features, &none),
            ("test pairs", self.test_pairs, &none),
            ("pairs to predict", self.pairs_to_predict, &none),
            ("labelled nodes", self.labelled_nodes, &none),
            ("nodes with several labels", self.nodes_with_several_labels, &none),
            ("distinct labels", self.distinct_labels, &self.label_counts),
        ];
        let mut rows = vec![vec!["format".to_owned(), self.report.format.to_string()]];
        for (name, total, parts) in totals.into_iter().filter(|(name, total, _)| *total > 0 || *name == "edges") {
            rows.push(vec![name.to_owned(), thousands(total as u64)]);
            rows.extend(
                parts.iter().map(|(part, &count)| vec![format!("  {}", clipped(part, 40)), thousands(count as u64)]),
            );
        }
        rows
    }

    /// A sentence for each thing that was left out, lacks or was assumed.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self.report.remarks();
        if self.nodes_without_text > 0 {
            remarks.push(format!("Found no text for {}.", counted(self.nodes_without_text, "node")));
        }
        // One of several columns may give the label away, and only the user can know.
        let text = self.columns.text.as_deref().unwrap_or_default();
        if text.len() > 1 && !self.report.format.is_layout() {
            let names: Vec<String> = text.iter().take(12).map(|name| clipped(name, 30)).collect();
            remarks.push(format!(
                "The text is from the columns {}{}.",
                listed(&names),
                if text.len() > 12 { ", among others" } else { "" }
            ));
        }
        remarks
    }
}
