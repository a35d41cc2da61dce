//! A graph's history, as its edges came and went.

use super::changes::{EdgeChange, changes_of};
use super::events::read_events;
use super::layout::Layout;
use super::table::LogTable;
use crate::import::builder::Builder;
use crate::import::error::{Fault, ImportError};
use crate::wording::counted;

/// Nodes are numbered in the order in which they first appear, and every change alters the graph.
///
/// ```
/// use graphmoot_core::import::{EdgeChange, EdgeLog};
///
/// let (log, _notes) = EdgeLog::read("mail.txt", "b c 20\na b 10\nb a 30\n", false)?;
/// let added = |edge| EdgeChange { edge, is_added: true };
/// assert_eq!(log.changes(), [added([0, 1]), added([1, 2])]);
/// # Ok::<(), graphmoot_core::import::ImportError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EdgeLog {
    is_directed: bool,
    changes: Vec<EdgeChange>,
    /// For each node, the positions of its changes.
    positions: Vec<Vec<u32>>,
}

impl EdgeLog {
    /// Also returns notes on how the text was read. `name` is the file's, for errors.
    pub fn read(name: &str, text: &str, is_directed: bool) -> Result<(Self, Vec<String>), ImportError> {
        let mut builder = Builder::default();
        let changes = read_changes(text, is_directed, &mut builder).map_err(|fault| fault.in_file(name))?;
        let log = Self::renumbered(changes, builder.node_count(), is_directed);
        builder.notes.insert(0, log.summary(name));
        Ok((log, builder.notes))
    }

    fn renumbered(mut changes: Vec<EdgeChange>, node_count: usize, is_directed: bool) -> Self {
        let mut numbers: Vec<Option<u32>> = vec![None; node_count];
        let mut positions: Vec<Vec<u32>> = Vec::new();
        for (position, change) in (0..).zip(&mut changes) {
            for end in &mut change.edge {
                *end = *numbers[*end as usize].get_or_insert(positions.len() as u32);
                if *end as usize == positions.len() {
                    positions.push(Vec::new());
                }
                positions[*end as usize].push(position);
            }
        }
        Self { is_directed, changes, positions }
    }

    fn summary(&self, name: &str) -> String {
        let additions = self.changes.iter().filter(|change| change.is_added).count();
        format!(
            "Read {name} as {} and {} of {} edges, among {}.",
            counted(additions, "addition"),
            counted(self.changes.len() - additions, "removal"),
            if self.is_directed { "directed" } else { "undirected" },
            counted(self.node_count(), "node"),
        )
    }

    pub fn is_directed(&self) -> bool {
        self.is_directed
    }

    pub fn node_count(&self) -> usize {
        self.positions.len()
    }

    /// In order of time.
    pub fn changes(&self) -> &[EdgeChange] {
        &self.changes
    }

    /// The positions in [`Self::changes`] of those at this node, in order. Every node has one.
    pub(crate) fn changes_of(&self, node: u32) -> &[u32] {
        &self.positions[node as usize]
    }
}

fn read_changes(text: &str, is_directed: bool, builder: &mut Builder) -> Result<Vec<EdgeChange>, Fault> {
    let table = LogTable::read(text, builder)?;
    if is_directed && table.declares("sym") {
        return Err(Fault::new("its first line says that the edges have no direction, so use the family `temporal`"));
    }
    let layout = Layout::of(&table, is_directed)?;
    builder.notes.extend(layout.notes(&table));
    let events = read_events(&table, &layout, builder)?;
    changes_of(&events, &table, &layout, is_directed, &mut builder.notes)
}
