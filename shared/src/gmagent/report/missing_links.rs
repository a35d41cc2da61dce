//! Each node's likeliest missing links as a file.

use crate::dataset::Dataset;
use crate::gmagent::gnn::{MissingLink, MissingLinks};
use crate::graph::NodeId;
use crate::wording::csv_text;

const COLUMNS: [&str; 5] = ["source", "target", "rank", "score", "common_neighbours"];

/// `missing_links.csv`: each node's list in turn, in the user's own ids.
pub fn missing_links_csv(links: &MissingLinks, dataset: &Dataset) -> String {
    let id = |node: NodeId| dataset.nodes.get(node.index()).map(|node| node.id.clone()).unwrap_or_default();
    let row = |(link, rank): (&MissingLink, usize)| {
        let score = format!("{:.4}", link.score);
        vec![id(link.source), id(link.target), rank.to_string(), score, link.common_neighbours.to_string()]
    };
    let lists = links.all().chunk_by(|a, b| a.source == b.source);
    let rows = lists.flat_map(|list| list.iter().zip(1..)).map(row);
    csv_text(std::iter::once(COLUMNS.map(str::to_owned).to_vec()).chain(rows))
}
