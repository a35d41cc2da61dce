//! Sorts the nodes into groups, each with a colour.

use std::sync::Arc;

use graphmoot_core::chart::class_colour;
use graphmoot_core::gmagent::{Colouring, NodeGrouper, UserLabels};
use graphmoot_core::graph::NodeId;
use leptos::prelude::*;

use super::canvas::Colour;
use super::explorer::Explorer;
use crate::browser::{AsyncMemo, yield_to_browser};

const OUTCOME_PALETTE: [u32; 4] = [0xb4bbc7, 0x0072b2, 0x009e73, 0xd55e00];
const CONFIDENCE_PALETTE: [u32; 5] = [0xd55e00, 0xe69f00, 0xc9c06a, 0x56b4e9, 0x0072b2];
/// How many nodes are worked on between two chances for the browser to paint.
pub const NODES_PER_PIECE: usize = 500;

pub fn colour_of(colouring: Colouring, group: usize) -> Colour {
    let palette: &[u32] = match colouring {
        Colouring::Outcome | Colouring::ModelLabels => &OUTCOME_PALETTE,
        Colouring::Confidence => &CONFIDENCE_PALETTE,
        _ => {
            let [red, green, blue] = class_colour(group);
            return [red, green, blue, 255];
        }
    };
    let [_, red, green, blue] = palette[group % palette.len()].to_be_bytes();
    [red, green, blue, 255]
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Group {
    /// Its position in the legend.
    pub index: usize,
    pub name: String,
    pub colour: Colour,
    pub node_count: usize,
}

#[derive(Default)]
pub struct NodeGroups {
    pub legend: Vec<Group>,
    of_nodes: Vec<Option<usize>>,
}

impl NodeGroups {
    pub fn of(&self, node: NodeId) -> Option<&Group> {
        let index = (*self.of_nodes.get(node.index())?)?;
        self.legend.get(index)
    }

    /// Each node's group, in the order of the nodes.
    pub fn by_node(&self) -> impl Iterator<Item = Option<&Group>> {
        self.of_nodes.iter().map(|index| self.legend.get((*index)?))
    }
}

/// Follows the colouring and the predictions. It has no nodes until it is first computed.
pub fn node_groups(explorer: Explorer, colouring: Signal<Colouring>) -> Signal<Arc<NodeGroups>> {
    let groups = AsyncMemo::new(move || {
        let colouring = colouring.get();
        explorer.track_predictions();
        let user_labels = explorer.user_labels.get();
        async move { Some(Arc::new(group_in_pieces(explorer, colouring, &user_labels).await)) }
    });
    Signal::derive(move || groups.latest().unwrap_or_default())
}

async fn group_in_pieces(explorer: Explorer, colouring: Colouring, user_labels: &UserLabels) -> NodeGroups {
    yield_to_browser().await;
    let data = explorer.data.get_value();
    let key = explorer.key.get_untracked();
    let mut grouper = NodeGrouper::new(colouring, &explorer.state.read_untracked(), &data.dataset, &key);
    let node_count = data.layout.len();
    let mut of_nodes = Vec::with_capacity(node_count);
    for start in (0..node_count).step_by(NODES_PER_PIECE) {
        yield_to_browser().await;
        let state = explorer.state.read_untracked();
        for node in start..node_count.min(start + NODES_PER_PIECE) {
            of_nodes.push(grouper.group(NodeId(node as u32), &state, &data.dataset, user_labels));
        }
    }
    let empty_group = |(index, name)| Group { index, name, colour: colour_of(colouring, index), node_count: 0 };
    let mut legend: Vec<Group> = grouper.names.into_iter().enumerate().map(empty_group).collect();
    for &group in of_nodes.iter().flatten() {
        legend[group].node_count += 1;
    }
    NodeGroups { legend, of_nodes }
}
