//! Which nodes the search and the legend leave in colour.

use std::collections::BTreeSet;
use std::sync::Arc;

use graphmoot_core::dataset::Node;
use graphmoot_core::graph::NodeId;
use leptos::prelude::*;

use crate::browser::{AsyncMemo, yield_to_browser};
use crate::pages::analysis::canvas::{Colour, FADED, GREY};
use crate::pages::analysis::colouring::{Group, NODES_PER_PIECE, NodeGroups};
use crate::pages::analysis::explorer::Explorer;

#[derive(Clone, Copy)]
pub struct NodeFilter {
    pub hidden_groups: Memo<BTreeSet<usize>>,
    /// For each node, whether its id or its text has the words searched for. `None` while there is no search.
    matches: AsyncMemo<Arc<Vec<bool>>>,
}

impl NodeFilter {
    pub fn new(explorer: Explorer) -> Self {
        let search = explorer.select(|view_state| view_state.search.trim().to_lowercase());
        let matches = AsyncMemo::new(move || {
            let words = search.get();
            let data = explorer.data.get_value();
            async move {
                if words.is_empty() {
                    return None;
                }
                Some(Arc::new(search_in_pieces(&data.dataset.nodes, &words).await))
            }
        });
        Self { hidden_groups: explorer.select(|view_state| view_state.hidden_groups.clone()), matches }
    }

    pub fn is_active(self) -> bool {
        self.matches.latest().is_some() || !self.hidden_groups.read().is_empty()
    }

    /// Each node's colour, which is faded if the node is filtered out.
    pub fn colours(self, groups: &NodeGroups) -> Vec<Colour> {
        let hidden_groups = self.hidden_groups.read();
        let matches = self.matches.latest().unwrap_or_default();
        let colour = |(node, group): (usize, Option<&Group>)| match group {
            _ if matches.get(node) == Some(&false) => FADED,
            Some(group) if hidden_groups.contains(&group.index) => FADED,
            Some(group) => group.colour,
            None => GREY,
        };
        groups.by_node().enumerate().map(colour).collect()
    }
}

/// The node with this id, or else the first whose id starts so, whose id has the words, or whose text has them.
pub fn best_match(nodes: &[Node], search: &str) -> Option<NodeId> {
    let search = search.trim();
    if search.is_empty() {
        return None;
    }
    let words = search.to_lowercase();
    let tests: [&dyn Fn(&Node) -> bool; 5] = [
        &|node| node.id == search,
        &|node| node.id.to_lowercase() == words,
        &|node| node.id.to_lowercase().starts_with(&words),
        &|node| node.id.to_lowercase().contains(&words),
        &|node| node.text.to_lowercase().contains(&words),
    ];
    let position = tests.into_iter().find_map(|test| nodes.iter().position(test))?;
    Some(NodeId(position as u32))
}

async fn search_in_pieces(nodes: &[Node], words: &str) -> Vec<bool> {
    let has_words = |text: &str| text.to_lowercase().contains(words);
    let mut matches = Vec::with_capacity(nodes.len());
    for piece in nodes.chunks(NODES_PER_PIECE) {
        matches.extend(piece.iter().map(|node| has_words(&node.id) || has_words(&node.text)));
        yield_to_browser().await;
    }
    matches
}
