//! Draws the edits of an item, and the nodes that it asks about.

use super::graph_key::GraphKey;
use super::modification::Modification;
use crate::graph::generate::random_edit;
use crate::graph::{Edit, EditKind, Graph, NodeId, NumberedGraph, Numbering};
use crate::modqa::encoding::Encoding;
use crate::modqa::graph_spec::GraphSpec;
use crate::modqa::problem::Problem;
use crate::modqa::question::{Answer, Question, QuestionKind};
use crate::random::{Purpose, Stream};

/// One growing sequence of edits, kept in both numberings so that every encoding sees the same edits.
pub(super) struct EditSequence {
    key: GraphKey,
    modification: Option<Modification>,
    kinds: &'static [EditKind],
    stream: Stream,
    stable: Edited,
    contiguous: Edited,
}

/// The edits so far, and the graph after them, in one numbering.
struct Edited {
    edits: Vec<Edit>,
    state: NumberedGraph,
}

impl Edited {
    fn push(&mut self, edit: Edit) -> Option<()> {
        self.state.apply(edit).ok()?;
        self.edits.push(edit);
        Some(())
    }
}

/// What the modification adds to a stream's coordinates.
fn stream_code(modification: Option<Modification>) -> u64 {
    modification.map_or(0xff, |modification| modification as u64)
}

impl EditSequence {
    pub fn new(key: GraphKey, modification: Option<Modification>, graph: &Graph) -> Self {
        let start = |numbering| Edited { edits: Vec::new(), state: NumberedGraph::new(graph.clone(), numbering) };
        let stream = key.stream(Purpose::Edits, stream_code(modification));
        let kinds = modification.map_or(&[][..], Modification::edit_kinds);
        Self {
            key,
            modification,
            kinds,
            stream,
            stable: start(Numbering::Stable),
            contiguous: start(Numbering::Contiguous),
        }
    }

    /// Returns whether the graph could take that many edits.
    pub fn extend_to(&mut self, length: usize) -> bool {
        while self.stable.edits.len() < length {
            if self.add_edit().is_none() {
                return false;
            }
        }
        true
    }

    /// As [`Self::extend_to`], with given edits in place of random ones. Their nodes keep their numbers.
    pub fn follow(&mut self, edits: &[Edit], length: usize) -> bool {
        let Some(further) = edits.get(self.stable.edits.len()..length) else { return false };
        further.iter().all(|&edit| self.push(edit).is_some())
    }

    fn add_edit(&mut self) -> Option<()> {
        let edit = random_edit(&self.stable.state, self.kinds, &mut self.stream)?;
        self.push(edit)
    }

    fn push(&mut self, edit: Edit) -> Option<()> {
        let renumbered = edit.map_numbers(|number| self.contiguous.state.number(NodeId(number)))?;
        self.stable.push(edit)?;
        self.contiguous.push(renumbered)
    }

    fn numbered(&self, numbering: Numbering) -> &Edited {
        match numbering {
            Numbering::Stable => &self.stable,
            Numbering::Contiguous => &self.contiguous,
        }
    }

    /// The problem so far, whose question the caller still has to set.
    pub fn problem(&self, graph: &GraphSpec, encoding: Encoding) -> Problem {
        let operations = self.numbered(encoding.numbering()).edits.clone();
        let mut problem =
            Problem { graph: graph.clone(), encoding, operations, question: Question::PrintGraph, names: None };
        problem.names = encoding.has_names().then(|| encoding.labels().all(0..problem.nodes_ever()));
        problem
    }

    /// `None` where too few nodes are left for the question.
    pub fn ask(&self, kind: QuestionKind, numbering: Numbering) -> Option<(Question, Answer)> {
        let Edited { edits, state } = self.numbered(numbering);
        let detail = (edits.len() as u64) << 16 | stream_code(self.modification) << 8 | kind as u64;
        let mut stream = self.key.stream(Purpose::Question, detail);
        let mut numbers = state.numbers();
        let u = stream.choose(&numbers)?;
        numbers.retain(|&number| number != u);
        let v = if kind.nodes_named() == 2 { stream.choose(&numbers)? } else { u };
        let question = Question::about(kind, u, v);
        Some((question, question.answer(state).ok()?))
    }
}
