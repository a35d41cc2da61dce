//! Saves the whole graph, as it is coloured now.

use std::sync::Arc;

use graphmoot_core::chart::GraphPicture;
use graphmoot_core::graph::NodeId;
use graphmoot_core::wording::thousands;
use leptos::prelude::*;

use crate::components::{figure_downloads, text_row};
use crate::pages::analysis::canvas::Colour;
use crate::pages::analysis::colouring::{Group, NodeGroups};
use crate::pages::analysis::explorer::Explorer;

pub fn graph_downloads(
    explorer: Explorer,
    colouring_title: Signal<String>,
    groups: Signal<Arc<NodeGroups>>,
    colours: Signal<Arc<Vec<Colour>>>,
) -> AnyView {
    let svg = move || {
        let data = explorer.data.get_value();
        let entry = |group: &Group| (format!("{} ({})", group.name, thousands(group.node_count as u64)), group.colour);
        let picture = GraphPicture {
            title: format!("{}, coloured by {}", explorer.spec.read_value().dataset_name, colouring_title.get()),
            layout: &data.layout,
            edges: &data.dataset.edges,
            colours: &colours.get(),
            legend: groups.get().legend.iter().filter(|group| group.node_count > 0).map(entry).collect(),
        };
        picture.svg()
    };
    let numbers = move || {
        let data = explorer.data.get_value();
        let groups = groups.get();
        let mut rows = vec![text_row(["id", "x", "y", &colouring_title.get()])];
        for (index, (node, [x, y])) in (0..).zip(data.dataset.nodes.iter().zip(&data.layout)) {
            let group = groups.of(NodeId(index)).map_or("", |group| &group.name);
            rows.push(text_row([&node.id, &x.to_string(), &y.to_string(), group]));
        }
        rows
    };
    figure_downloads("graph", svg, numbers)
}
