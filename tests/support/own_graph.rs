//! A user's graph, written to the folder `own`.

use super::Sandbox;

/// A noisy graph of three classes, in which every tenth node is unlabelled and every fifth is a test node.
#[derive(Default)]
pub struct OwnGraph {
    /// In place of the test nodes' true labels.
    pub test_label: Option<&'static str>,
    /// Nodes and edges have types, and every other node has a second label.
    pub is_rich: bool,
    pub has_numbers_for_text: bool,
}

impl OwnGraph {
    pub const CLASSES: [&str; 3] = ["games", "=cmd", "é"];

    pub fn write(&self, sandbox: &Sandbox) {
        let kind = |names: [&'static str; 2], id: usize| if self.is_rich { names[id / 7 % 2] } else { "" };
        let node = |id: usize| {
            let class =
                Self::CLASSES[id % 3].to_owned() + if self.is_rich && id.is_multiple_of(2) { "|even" } else { "" };
            let (label, split) = match id % 10 {
                0 => ("", ""),
                1 | 2 => (self.test_label.unwrap_or(&class), "test"),
                3 => (class.as_str(), "val"),
                _ => (class.as_str(), "train"),
            };
            let text = if self.has_numbers_for_text {
                format!("number{id}")
            } else {
                format!("word{} word{}", id * id % 7, id % 6 + id % 4)
            };
            format!("{id:03},{text},{label},{split},{}\n", kind(["paper", "book"], id))
        };
        let edge = |id: usize| {
            format!("{id:03},{:03},{}\n{id:03},{:03},\n", (id + 3) % 200, kind(["cites", "quotes"], id), id * 37 % 200)
        };
        sandbox
            .write("own/nodes.csv", format!("id,title,label,split,type\n{}", (0..200).map(node).collect::<String>()));
        sandbox.write("own/edges.csv", format!("source,target,type\n{}", (0..200).map(edge).collect::<String>()));
    }
}
