//! The values that a file declares for the nodes that do not give their own.

use std::collections::{BTreeMap, HashSet};

use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::error::Fault;
use crate::import::limits::{MAX_IMPLIED_ATTRIBUTES, check_count};

#[derive(Default)]
pub(super) struct Defaults {
    /// By name.
    declared: BTreeMap<String, String>,
    given: usize,
}

impl Defaults {
    pub fn declare(&mut self, name: &str, value: &str) {
        if !value.is_empty() {
            self.declared.insert(name.to_owned(), value.to_owned());
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.declared.contains_key(name)
    }

    /// Call it once the node has its own attributes.
    pub fn give_to(&mut self, node: NodeId, builder: &mut Builder) -> Result<(), Fault> {
        if self.declared.is_empty() {
            return Ok(());
        }
        self.given += self.declared.len();
        check_count(self.given, MAX_IMPLIED_ATTRIBUTES, "default attributes of nodes")?;
        let own: HashSet<&String> = builder.attributes(node).iter().map(|(name, _)| name).collect();
        let lacking: Vec<_> = self.declared.iter().filter(|(name, _)| !own.contains(name)).collect();
        lacking.into_iter().try_for_each(|(name, value)| builder.set(node, name, value))
    }
}
