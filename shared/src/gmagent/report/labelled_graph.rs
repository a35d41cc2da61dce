//! The graph with its predictions, as GraphML and as GEXF.
//!
//! Only the user's own labels and split have names that are read back as such. `import::attributes::results` leaves the
//! other attributes out, so that a prediction never comes back as a label or as text.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::{self, Write};

use strum::VariantArray;

use super::final_labels::{FinalLabel, UserLabels};
use super::xml_text::{Escaped, distinct_ids};
use crate::chart::class_colour;
use crate::dataset::{CaseId, Dataset, LABEL_SEPARATOR, Node, Split, Target};
use crate::gmagent::state::AnalysisState;

const DECLARATION: &str = r#"<?xml version="1.0" encoding="UTF-8"?>"#;
/// The last version that every release of NetworkX and of Gephi reads.
const GEXF_NAMESPACE: &str = "http://www.gexf.net/1.2draft";
const GREY: [u8; 3] = [0x8a, 0x93, 0xa3];

#[derive(Clone, Copy, PartialEq, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
enum Attribute {
    Prediction,
    Confidence,
    LabelSource,
    RunSplit,
    GivenLabel,
    Split,
    NodeType,
    Text,
}

impl Attribute {
    /// Both formats have these names for the types.
    fn value_type(self) -> &'static str {
        if self == Self::Confidence { "double" } else { "string" }
    }
}

pub struct LabelledGraph<'a> {
    state: &'a AnalysisState,
    dataset: &'a Dataset,
    user_labels: &'a UserLabels,
    ids: Vec<Cow<'a, str>>,
}

impl<'a> LabelledGraph<'a> {
    /// `None` where the analysis predicts links.
    pub fn of(state: &'a AnalysisState, dataset: &'a Dataset, user_labels: &'a UserLabels) -> Option<Self> {
        let labels_nodes = state.question.target != Target::Link;
        labels_nodes.then(|| Self { state, dataset, user_labels, ids: distinct_ids(&dataset.nodes) })
    }

    pub fn graphml(&self) -> String {
        let mut text = String::new();
        // Writing to memory cannot fail.
        let _ = self.write_graphml(&mut text);
        text
    }

    /// Each node has the colour that the explorer gives its class.
    pub fn gexf(&self) -> String {
        let mut text = String::new();
        let _ = self.write_gexf(&mut text);
        text
    }

    /// `None` for a node that only passes messages, such as an actor among films.
    fn result(&self, node: usize) -> Option<FinalLabel> {
        let case = CaseId(node as u32);
        let label = self.user_labels.final_label(self.state, self.dataset, case);
        (label.source.is_users() || self.state.split(case) != Split::Context).then_some(label)
    }

    fn given_label(&self, node: &Node) -> String {
        match self.user_labels.corrections.get(&node.id) {
            Some(labels) => Vec::from_iter(labels.iter().map(String::as_str)).join(LABEL_SEPARATOR),
            None => node.labels.join(LABEL_SEPARATOR),
        }
    }

    /// Those that no node can have are left out.
    fn attributes(&self) -> Vec<Attribute> {
        let is_used = |attribute: &Attribute| match attribute {
            Attribute::Split => self.dataset.nodes.iter().any(|node| node.split.is_some()),
            Attribute::NodeType => !self.dataset.node_types.names.is_empty(),
            _ => true,
        };
        Attribute::VARIANTS.iter().copied().filter(is_used).collect()
    }

    /// The node's attributes that are not empty.
    fn values(&self, index: usize, result: Option<&FinalLabel>) -> impl Iterator<Item = (Attribute, Cow<'a, str>)> {
        let node = &self.dataset.nodes[index];
        let value = move |attribute: Attribute| -> Option<Cow<'a, str>> {
            Some(match attribute {
                Attribute::Prediction => result?.labels.join(LABEL_SEPARATOR).into(),
                Attribute::Confidence => format!("{:.4}", result?.confidence).into(),
                Attribute::LabelSource => result?.source.to_string().into(),
                Attribute::RunSplit => self.state.split(CaseId(index as u32)).to_string().into(),
                Attribute::GivenLabel => self.given_label(node).into(),
                Attribute::Split => node.split?.to_string().into(),
                Attribute::NodeType => self.dataset.node_types.name(index)?.into(),
                Attribute::Text => node.text.as_str().into(),
            })
        };
        let values = Attribute::VARIANTS.iter().filter_map(move |&attribute| Some((attribute, value(attribute)?)));
        values.filter(|(_, value)| !value.is_empty())
    }

    /// Each edge's ends and its type.
    fn edges(&self) -> impl Iterator<Item = ([Escaped<'_>; 2], Option<Escaped<'_>>)> {
        self.dataset.edges.iter().enumerate().map(|(edge, ends)| {
            (ends.map(|end| Escaped(&self.ids[end.index()])), self.dataset.edge_types.name(edge).map(Escaped))
        })
    }

    fn has_edge_types(&self) -> bool {
        !self.dataset.edge_types.names.is_empty()
    }

    fn write_graphml(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "{DECLARATION}")?;
        writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
        for attribute in self.attributes() {
            let value_type = attribute.value_type();
            writeln!(out, r#"<key id="{attribute}" for="node" attr.name="{attribute}" attr.type="{value_type}"/>"#)?;
        }
        if self.has_edge_types() {
            writeln!(out, r#"<key id="edge_type" for="edge" attr.name="edge_type" attr.type="string"/>"#)?;
        }
        writeln!(out, r#"<graph edgedefault="undirected">"#)?;
        for (node, id) in self.ids.iter().enumerate() {
            write!(out, r#"<node id="{}">"#, Escaped(id))?;
            for (attribute, value) in self.values(node, self.result(node).as_ref()) {
                write!(out, r#"<data key="{attribute}">{}</data>"#, Escaped(&value))?;
            }
            writeln!(out, "</node>")?;
        }
        for ([source, target], edge_type) in self.edges() {
            write!(out, r#"<edge source="{source}" target="{target}""#)?;
            match edge_type {
                Some(name) => writeln!(out, r#"><data key="edge_type">{name}</data></edge>"#)?,
                None => writeln!(out, "/>")?,
            }
        }
        writeln!(out, "</graph>\n</graphml>")
    }

    fn write_gexf(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "{DECLARATION}")?;
        writeln!(out, r#"<gexf xmlns="{GEXF_NAMESPACE}" xmlns:viz="{GEXF_NAMESPACE}/viz" version="1.2">"#)?;
        writeln!(out, r#"<graph defaultedgetype="undirected" mode="static">"#)?;
        writeln!(out, r#"<attributes class="node">"#)?;
        for attribute in self.attributes() {
            writeln!(out, r#"<attribute id="{attribute}" title="{attribute}" type="{}"/>"#, attribute.value_type())?;
        }
        writeln!(out, "</attributes>")?;
        if self.has_edge_types() {
            let attribute = r#"<attribute id="edge_type" title="edge_type" type="string"/>"#;
            writeln!(out, r#"<attributes class="edge">{attribute}</attributes>"#)?;
        }
        self.write_gexf_nodes(out)?;
        self.write_gexf_edges(out)?;
        writeln!(out, "</graph>\n</gexf>")
    }

    fn write_gexf_nodes(&self, out: &mut String) -> fmt::Result {
        // A label of the user's need not be among the classes.
        let mut groups: HashMap<String, usize> = self.state.question.classes.iter().cloned().zip(0..).collect();
        let mut colour_of = |label: String| {
            let next_group = groups.len();
            class_colour(*groups.entry(label).or_insert(next_group))
        };
        writeln!(out, "<nodes>")?;
        for (node, id) in self.ids.iter().enumerate() {
            let result = self.result(node);
            write!(out, r#"<node id="{0}" label="{0}"><attvalues>"#, Escaped(id))?;
            for (attribute, value) in self.values(node, result.as_ref()) {
                write!(out, r#"<attvalue for="{attribute}" value="{}"/>"#, Escaped(&value))?;
            }
            let first_label = result.and_then(|result| result.labels.into_iter().next());
            let [red, green, blue] = first_label.map_or(GREY, &mut colour_of);
            writeln!(out, r#"</attvalues><viz:color r="{red}" g="{green}" b="{blue}"/></node>"#)?;
        }
        writeln!(out, "</nodes>")
    }

    fn write_gexf_edges(&self, out: &mut String) -> fmt::Result {
        writeln!(out, "<edges>")?;
        for (edge, ([source, target], edge_type)) in self.edges().enumerate() {
            write!(out, r#"<edge id="{edge}" source="{source}" target="{target}""#)?;
            match edge_type {
                Some(name) => {
                    writeln!(out, r#"><attvalues><attvalue for="edge_type" value="{name}"/></attvalues></edge>"#)?;
                }
                None => writeln!(out, "/>")?,
            }
        }
        writeln!(out, "</edges>")
    }
}
