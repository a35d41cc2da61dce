//! What a data set holds, and what reading it left out.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::columns::Columns;
use super::imported::Report;
use super::notes::quoted_list;
use crate::dataset::{Dataset, FeatureRows, Node, Types, count_names};
use crate::wording::{clipped, counted, listed, thousands};

/// A file whose label is each node's name would otherwise list them all.
const MAX_LISTED_LABELS: usize = 50;
const MAX_LISTED_COLUMNS: usize = 12;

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

/// Points out the first two names that differ only in case or punctuation. They may be one name typed in two ways.
fn note_on_similar_names<'a>(names: impl IntoIterator<Item = &'a String>) -> Option<String> {
    let mut seen = BTreeMap::new();
    for name in names {
        let plain = name.to_lowercase().replace([' ', '_', '-', '.'], "");
        if let Some(earlier) = seen.insert(plain, name) {
            return Some(format!(
                "Treated {} as different. If they are one, spell them alike.",
                quoted_list([earlier, name])
            ));
        }
    }
    None
}

fn note_on_unused_descriptions(dataset: &Dataset, label_counts: &BTreeMap<String, usize>) -> Option<String> {
    let described = dataset.class_descriptions.keys();
    let unused: Vec<&String> = described.filter(|&label| !label_counts.contains_key(label)).collect();
    let example = clipped(unused.first()?, 40);
    Some(format!("Found descriptions of {} that no node has, such as {example:?}.", counted(unused.len(), "label")))
}

/// The classes that only `labels.csv` has. Naming them shows a title or a typing error that was taken for one.
fn note_on_listed_classes(dataset: &Dataset, label_counts: &BTreeMap<String, usize>) -> Option<String> {
    let unused = dataset.listed_classes.iter().filter(|&class| !label_counts.contains_key(class));
    let mut names: Vec<String> = unused.map(|class| format!("{:?}", clipped(class, 40))).collect();
    let count = names.len();
    if count > MAX_LISTED_LABELS {
        names.truncate(MAX_LISTED_LABELS);
        names.push(format!("{} more", count - MAX_LISTED_LABELS));
    }
    let classes = if count == 1 { "1 class".to_owned() } else { format!("{count} classes") };
    (count > 0).then(|| format!("Took {classes} that no node has yet from labels.csv: {}.", listed(&names)))
}

fn component_count(dataset: &Dataset) -> usize {
    let mut components = petgraph::unionfind::UnionFind::new(dataset.nodes.len());
    let mut count = dataset.nodes.len();
    for [u, v] in &dataset.edges {
        if components.union(u.0, v.0) {
            count -= 1;
        }
    }
    count
}

impl Summary {
    pub fn of(dataset: &Dataset, mut report: Report, columns: Columns) -> Self {
        let nodes_with = |test: fn(&Node) -> bool| dataset.nodes.iter().filter(|node| test(node)).count();
        let type_counts = |types: &Types| count_names((0..types.members.len()).filter_map(|member| types.name(member)));
        let label_counts = dataset.label_counts();
        let classes: BTreeSet<&String> = label_counts.keys().chain(&dataset.listed_classes).collect();
        report.notes.extend(note_on_similar_names(classes));
        report.notes.extend(note_on_similar_names(&dataset.node_types.names));
        report.notes.extend(note_on_similar_names(&dataset.edge_types.names));
        let on_unused = || note_on_unused_descriptions(dataset, &label_counts);
        report.notes.extend(note_on_listed_classes(dataset, &label_counts).or_else(on_unused));
        Self {
            report,
            columns,
            components: component_count(dataset),
            labelled_nodes: nodes_with(|node| !node.labels.is_empty()),
            nodes_with_several_labels: nodes_with(|node| node.labels.len() > 1),
            nodes_without_text: nodes_with(|node| node.text.is_empty()),
            distinct_labels: label_counts.len(),
            label_counts: if label_counts.len() > MAX_LISTED_LABELS { BTreeMap::new() } else { label_counts },
            node_types: type_counts(&dataset.node_types),
            edge_types: type_counts(&dataset.edge_types),
            features: dataset.features.as_ref().map_or(0, FeatureRows::width),
            test_pairs: dataset.links.test_pairs.len(),
            pairs_to_predict: dataset.links.candidates.len(),
        }
    }

    /// What was read, in a few sentences: the nodes, the edges and the classes.
    pub fn headline(&self) -> String {
        let Report { nodes, edges, format, .. } = self.report;
        let size = format!("Read {} and {} (format: {format}).", counted(nodes, "node"), counted(edges, "edge"));
        if self.labelled_nodes == 0 {
            return format!("{size} No node has a label.");
        }
        let column = quoted_list(&self.columns.label);
        let labelled = counted(self.labelled_nodes, "node");
        let classes =
            if self.distinct_labels == 1 { "1 class".to_owned() } else { format!("{} classes", self.distinct_labels) };
        let labels = format!("{size} The column {column} puts {labelled} in {classes}");
        let with_count =
            |(label, &count): (&String, &usize)| format!("{} ({})", clipped(label, 40), thousands(count as u64));
        let counts: Vec<String> = self.label_counts.iter().map(with_count).collect();
        if counts.is_empty() { format!("{labels}.") } else { format!("{labels}: {}.", listed(&counts)) }
    }

    /// A name and a count in each row. Indented rows break down the total above them.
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
            for (part, &count) in parts {
                rows.push(vec![format!("  {}", clipped(part, 40)), thousands(count as u64)]);
            }
        }
        rows
    }

    /// A sentence for each thing that was left out, is missing or was assumed.
    pub fn remarks(&self) -> Vec<String> {
        let mut remarks = self.report.remarks();
        if self.nodes_without_text > 0 {
            remarks.push(format!("Found no text for {}.", counted(self.nodes_without_text, "node")));
        }
        // A column may give the label away in a way that only the user can know.
        let text = self.columns.text.as_deref().unwrap_or_default();
        if text.len() > 1 && !self.report.format.is_layout() {
            let names: Vec<String> = text.iter().take(MAX_LISTED_COLUMNS).map(|name| clipped(name, 30)).collect();
            let others = if text.len() > MAX_LISTED_COLUMNS { ", among others" } else { "" };
            remarks.push(format!("The text is from the columns {}{others}.", listed(&names)));
        }
        remarks
    }
}
