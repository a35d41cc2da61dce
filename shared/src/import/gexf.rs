//! GEXF, as Gephi writes it. Time is ignored, and nested nodes are flattened.

use std::collections::HashMap;

use super::Fault;
use super::builder::Builder;
use super::xml::{Step, walk};

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut titles: HashMap<String, String> = HashMap::new();
    let mut declares_node_attributes = false;
    let mut open_nodes = Vec::new();
    let mut edges = Vec::new();
    walk(text, |step| {
        match step {
            Step::Open(element) => match element.name.as_str() {
                "attributes" => declares_node_attributes = element.get("class") != Some("edge"),
                "attribute" if declares_node_attributes => {
                    titles.extend(
                        element.get("id").zip(element.get("title")).map(|(id, title)| (id.into(), title.into())),
                    );
                }
                "node" => {
                    let node = builder.node(element.require("id")?)?;
                    element.get("label").into_iter().try_for_each(|label| builder.set(node, "label", label))?;
                    open_nodes.push(node);
                }
                "attvalue" => {
                    let key = element.get("for").or(element.get("id"));
                    if let (Some(&node), Some(key), Some(value)) = (open_nodes.last(), key, element.get("value")) {
                        builder.set(node, titles.get(key).map_or(key, String::as_str), value)?;
                    }
                }
                "edge" => edges.push([element.require("source")?, element.require("target")?].map(str::to_owned)),
                _ => {}
            },
            Step::Close(element, _) if element.name == "node" => drop(open_nodes.pop()),
            Step::Close(..) => {}
        }
        Ok(())
    })?;
    edges.iter().try_for_each(|[source, target]| builder.edge_between(source, target))
}
