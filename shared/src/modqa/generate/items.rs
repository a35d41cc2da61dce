//! A slice's items, as values.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};

use super::examples::Examples;
use super::family::Family;
use super::graph_key::GraphKey;
use super::modification::Modification;
use super::problems::{ItemCounts, for_each_problem};
use super::slice::Slice;
use super::window::{LogWindows, Window};
use crate::import::EdgeLog;
use crate::modqa::encoding::Encoding;
use crate::modqa::graph_spec::GraphSpec;
use crate::modqa::problem::Problem;
use crate::modqa::prompt::Prompting;
use crate::modqa::question::{Answer, QuestionKind};
use crate::names::Named;

/// One line of the benchmark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Item {
    pub id: String,
    pub graph_id: String,
    /// Null for an item with no operations.
    pub modification: Option<Modification>,
    #[serde(flatten)]
    pub problem: Problem,
    pub answer: Answer,
    pub prompting: Prompting,
    pub prompt: String,
}

impl Item {
    /// Makes an item again from its id, which holds its coordinates. One over the user's own graph needs that graph.
    pub fn with_id(id: &str, own_graph: Option<&GraphSpec>) -> Option<Self> {
        let (key, mut slice) = coordinates_in(id)?;
        slice.graph = own_graph.filter(|_| slice.families == [Family::Own]).cloned();
        only_item(id, key, &slice)
    }

    /// As [`Self::with_id`], for an item over a window of this log.
    pub fn with_id_in_log(id: &str, log: &EdgeLog) -> Option<Self> {
        let (key, mut slice) = coordinates_in(id)?;
        let (start, max_nodes) = key.place_in_log()?;
        slice.max_nodes = Some(max_nodes);
        slice.check_log_filters().ok()?;
        let window = Window::of(log, start, max_nodes, *slice.ks.first()?)?;
        slice.log = Some(LogWindows { file_name: String::new(), windows: vec![window] });
        only_item(id, key, &slice)
    }

    /// The seed that a generated item's id names.
    pub fn seed_in(id: &str) -> Option<u64> {
        coordinates_in(id).map(|(_, slice)| slice.seed)
    }
}

/// The graph that an id names, and the slice with its other coordinates.
fn coordinates_in(id: &str) -> Option<(GraphKey, Slice)> {
    let parts: Vec<&str> = id.split('/').collect();
    let [graph, modification, k, question, encoding, prompting] = parts[..] else { return None };
    let (key, family, seed) = GraphKey::parse(graph)?;
    let slice = Slice {
        seed,
        families: vec![family],
        modifications: Vec::from_iter(Modification::from_name(modification).ok()),
        ks: vec![k.strip_prefix('k')?.parse().ok()?],
        questions: vec![QuestionKind::from_name(question).ok()?],
        encodings: vec![Encoding::from_name(encoding).ok()?],
        promptings: vec![Prompting::from_name(prompting).ok()?],
        ..Slice::default()
    };
    Some((key, slice))
}

fn only_item(id: &str, key: GraphKey, slice: &Slice) -> Option<Item> {
    slice.check().ok()?;
    let first = items_over(&slice.resolved(), [key].into_iter(), ControlFlow::Break).break_value()?;
    (first.id == id).then_some(first)
}

impl Slice {
    /// All items at once, for a slice that is known to be small.
    ///
    /// ```
    /// use graphmoot_core::modqa::generate::{Modification, Slice};
    /// use graphmoot_core::modqa::{Answer, Encoding, Prompting, QuestionKind};
    ///
    /// let slice = Slice {
    ///     graphs: Some(2),
    ///     modifications: vec![Modification::AddNode],
    ///     ks: vec![3],
    ///     questions: vec![QuestionKind::NodeCount],
    ///     encodings: vec![Encoding::Incident],
    ///     promptings: vec![Prompting::ZeroShot],
    ///     ..Slice::default()
    /// };
    /// let items = slice.items();
    /// assert_eq!(items.len(), 2);
    /// assert_eq!(items[0].id, "random-s0-0/add_node/k3/node_count/incident/zero_shot");
    /// assert_eq!(items[0].answer, Answer::Count(i64::from(items[0].problem.graph.nodes) + 3));
    /// ```
    pub fn items(&self) -> Vec<Item> {
        let mut items = Vec::new();
        let _ = self.for_each_item(|item| {
            items.push(item);
            ControlFlow::<()>::Continue(())
        });
        items
    }

    /// Passes each item to `visit`, one at a time, until that breaks.
    pub fn for_each_item<B>(&self, visit: impl FnMut(Item) -> ControlFlow<B>) -> ControlFlow<B, ItemCounts> {
        let slice = self.resolved();
        items_over(&slice, GraphKey::all(&slice), visit)
    }
}

/// The items of a resolved slice over those graphs.
fn items_over<B>(
    slice: &Slice,
    keys: impl Iterator<Item = GraphKey>,
    mut visit: impl FnMut(Item) -> ControlFlow<B>,
) -> ControlFlow<B, ItemCounts> {
    let mut examples = Examples::new(slice.seed);
    for_each_problem(slice, keys, |group| {
        for &prompting in group.promptings {
            let worked = examples.before(group.problem, group.modification, prompting);
            let ending = prompting.ending(group.problem.encoding);
            visit(Item {
                id: format!("{}/{prompting}", group.id_stem()),
                graph_id: group.graph_id.to_owned(),
                modification: group.modification,
                problem: group.problem.clone(),
                answer: group.answer.clone(),
                prompting,
                prompt: [worked.text, group.graph_text, &group.task_text, ending].concat(),
            })?;
        }
        ControlFlow::Continue(())
    })
}
