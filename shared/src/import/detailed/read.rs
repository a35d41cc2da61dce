//! Reads a file, and decides from its edges' details what graph was meant.

use super::directions::{Orientation, orientation_of};
use super::names::NodeOrder;
use super::reading::{ListedEdge, Reading};
use super::weights::Weights;
use crate::graph::Weight;
use crate::import::builder::Builder;
use crate::import::edge_details::EdgeDetails;
use crate::import::error::{Fault, ImportError};
use crate::import::file::File;
use crate::import::formats::{read_in_detail, unfenced};
use crate::import::imported::Imported;
use crate::import::notes::quoted_list;
use crate::wording::{counted, thousands};

#[derive(Clone, Debug, PartialEq)]
pub struct DetailedGraph {
    pub node_count: u32,
    /// `None` if the file numbers its nodes from 0, as the playground does.
    pub names: Option<Vec<String>>,
    pub reading: Reading,
    /// If the file does not say whether its edges have directions, the graph under the other assumption.
    pub other_reading: Option<Reading>,
    /// A sentence for each thing that was left out or assumed under both readings.
    pub remarks: Vec<String>,
}

/// Reads one file, or one pasted text, of at most `max_nodes` nodes.
///
/// ```
/// use graphmoot_core::import::{File, read_detailed_graph};
///
/// let graph = read_detailed_graph(File { name: "pasted", bytes: b"Anna -> Ben: 2.5" }, 300)?;
/// assert_eq!(graph.names.unwrap(), ["Anna", "Ben"]);
/// assert!(graph.reading.kind.directed && graph.reading.kind.weighted);
/// # Ok::<(), graphmoot_core::import::ImportError>(())
/// ```
pub fn read_detailed_graph(file: File, max_nodes: u32) -> Result<DetailedGraph, ImportError> {
    file.parse(|text| {
        // Text that is copied from a web page may have no-break spaces.
        let text = text.replace('\u{a0}', " ");
        let (text, has_other_text) = unfenced(&text);
        let mut builder = Builder::with_details();
        if has_other_text {
            builder.notes.push("Read only the first code block.".to_owned());
        }
        let format = read_in_detail(&text, file.name, &mut builder)?;
        if builder.node_count() > max_nodes as usize {
            let count = thousands(builder.node_count() as u64);
            return Err(Fault::new(format!("the graph has {count} nodes, and the playground takes 1 to {max_nodes}")));
        }
        let (imported, details) = builder.finish_with_details(format)?;
        graph_of(&imported, &details)
    })
}

fn graph_of(imported: &Imported, details: &EdgeDetails) -> Result<DetailedGraph, Fault> {
    let mut remarks = imported.report.notes.clone();
    let order = NodeOrder::of(imported, &mut remarks);
    let weights = Weights::of(details, imported.report.format, &order, &mut remarks)?;
    let orientation = orientation_of(details);
    let edges = listed_edges(details, &order, weights.as_ref(), &orientation);
    if imported.report.self_loops > 0 {
        let loops = counted(imported.report.self_loops, "self-loop");
        remarks.push(format!("Left out {loops}, since the playground joins no node to itself."));
    }
    let is_used =
        |name: &str| orientation.attributes.contains(&name) || weights.as_ref().is_some_and(|it| it.name == name);
    let with_values = details.attributes.iter().filter(|attribute| attribute.values().next().is_some());
    let is_implied = |name: &str| name.eq_ignore_ascii_case("weight") && weights.is_none();
    let left_out: Vec<&str> =
        with_values.map(|it| it.name.as_str()).filter(|name| !is_used(name) && !is_implied(name)).collect();
    if !left_out.is_empty() {
        remarks.push(format!("Left out the edges' {}.", quoted_list(left_out)));
    }

    let read_as = |is_directed| Reading::of(&edges, is_directed, weights.is_some(), &order.labels);
    let is_directed = orientation.stated.unwrap_or_else(|| orientation.guess(&edges));
    Ok(DetailedGraph {
        node_count: order.labels.len() as u32,
        reading: read_as(is_directed),
        other_reading: orientation.stated.is_none().then(|| read_as(!is_directed)),
        names: order.names(),
        remarks,
    })
}

/// Without the self-loops.
fn listed_edges(
    details: &EdgeDetails,
    order: &NodeOrder,
    weights: Option<&Weights>,
    orientation: &Orientation,
) -> Vec<ListedEdge> {
    let edge = |(position, ends): (usize, &[_; 2])| ListedEdge {
        ends: ends.map(|node| order.row(node)),
        weight: weights.map_or(Weight::ONE, |weights| weights.by_position[position]),
        arrow: orientation.arrows[position],
    };
    details.ends.iter().enumerate().filter(|(_, [u, v])| u != v).map(edge).collect()
}
