//! What a number in a sentence counts, and whose it is.

use crate::graph::NodeNumber;
use crate::modqa::question::{Question, QuestionKind};
use crate::modqa::read::clauses::starts_clause;
use crate::modqa::read::sentence::{Kind, Sentence};

const NODES: &str = "nodes node vertices vertex people persons authors individuals members characters politicians";
const EDGES: &str = "edges edge connections connection links link friendships friendship collaborations \
    coauthorships coauthorship pairs relationships papers ties arcs";
const NEIGHBOURS: &str =
    "neighbors neighbours neighbor neighbour friends friend coauthors coauthor collaborators others";
const OTHER_THINGS: &str = "operations operation steps step modifications changes rows row columns column ones \
    zeros entries times components component 1s";
pub(super) const DEGREE: &str = "degree degrees deg indegree outdegree";
const ADJECTIVES: &str = "other distinct unique total remaining undirected different direct incident adjacent \
    connected co neighboring neighbouring incoming outgoing directed weakly separate";
pub(super) const BY_HOW_MUCH: &str = "add adds added adding remove removes removed removing by from lost loses gains \
    gained minus plus than between subtract subtracting delete deletes deleted deleting away lose gain";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Topic {
    Nodes,
    Edges,
    Degree,
    /// Components or bridges, where those are asked for.
    Parts,
    Other,
}

/// What the question asks for.
#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub topic: Topic,
    /// The node whose degree it is.
    pub node: Option<NodeNumber>,
}

impl Wanted {
    pub fn by(question: Question) -> Self {
        match question {
            Question::NodeDegree { node } | Question::InDegree { node } | Question::OutDegree { node } => {
                Self { topic: Topic::Degree, node: Some(node) }
            }
            Question::EdgeCount => Self { topic: Topic::Edges, node: None },
            Question::ComponentCount | Question::BridgeCount => Self { topic: Topic::Parts, node: None },
            _ => Self { topic: Topic::Nodes, node: None },
        }
    }

    /// A degree may be told as a number of edges, of neighbours or of nodes.
    pub fn accepts(self, topic: Topic) -> bool {
        topic == self.topic || self.topic == Topic::Degree && topic != Topic::Other
    }
}

/// Whose value a clause gives.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Subject {
    #[default]
    Unnamed,
    Graph,
    /// "Each edge" or "the new node".
    Part,
    /// "Every other node" or "its neighbour".
    Another,
    /// A node that is only named before the value.
    Near(NodeNumber),
    /// "Node 3 has …", or "the degree of node 3".
    Node(NodeNumber),
}

impl Subject {
    pub fn node(self) -> Option<NodeNumber> {
        match self {
            Self::Near(node) | Self::Node(node) => Some(node),
            Self::Unnamed | Self::Graph | Self::Part | Self::Another => None,
        }
    }
}

/// What the words so far say that a value would be about.
#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub topic: Option<Topic>,
    pub subject: Subject,
}

impl Context {
    /// Takes in the token at the position.
    pub fn note(&mut self, sentence: &Sentence, position: usize) {
        let before = position.wrapping_sub(1);
        if starts_clause(sentence, position) {
            // "The degree of node 3, after the edits, is 4" keeps its subject, as does "so its degree is 4".
            let goes_on = self.topic.is_some() || sentence.has_word(position..position + 3, "now it its his her");
            if !goes_on || self.subject.node().is_none() {
                self.subject = Subject::Unnamed;
            }
            self.topic = self.topic.filter(|&topic| topic != Topic::Other);
        }
        if let Some(topic) = topic_named_at(sentence, position) {
            self.topic = Some(topic);
            // "The degree of node 3" goes on to name its own subject, and "a degree of 3" does not.
            if sentence.word_is(position + 1, "of") && !sentence.is_number(position + 2) {
                self.subject = Subject::Unnamed;
            }
        }
        let ends_part = sentence.word_is(position, "there gives get") || sentence.mark_is(position, ":=");
        let is_impersonal = sentence.word_is(position, "there") && matches!(self.subject, Subject::Near(_));
        if sentence.word_is(position, "graph") && sentence.word_is(position + 1, "has contains now still") {
            self.subject = Subject::Graph;
        } else if names_other_nodes(sentence, position) {
            self.subject = Subject::Another;
        } else if ends_part && self.subject == Subject::Part || is_impersonal {
            self.subject = Subject::Unnamed;
        } else if self.subject == Subject::Unnamed && names_a_part(sentence, position) {
            self.subject = Subject::Part;
        } else if let Some(node) = subject_at(sentence, position) {
            let follows_degree_of =
                sentence.has_word(position.saturating_sub(3)..position, "degree") && !sentence.word_is(before, "to");
            let has_value = sentence.word_is(position + 1, "has had s")
                || sentence.mark_is(position + 1, ":=")
                || is_key(sentence, position);
            if has_value || follows_degree_of && self.subject.node().is_none() {
                self.subject = Subject::Node(node);
            } else if self.subject.node().is_none() {
                self.subject = Subject::Near(node);
            }
        }
    }
}

fn names_other_nodes(sentence: &Sentence, position: usize) -> bool {
    let is_other = sentence.word_is(position, NEIGHBOURS)
        || sentence.word_is(position, NODES) && sentence.word_is(position.wrapping_sub(1), "other");
    is_other && sentence.word_is(position + 1, "has have")
}

fn names_a_part(sentence: &Sentence, position: usize) -> bool {
    sentence.word_is(position, "each every")
        || sentence.word_is(position, "a new added isolated this that")
            && sentence.word_is(position + 1, "node vertex edge triangle cycle component")
            && !sentence.has_word(position.saturating_sub(2)..position, BY_HOW_MUCH)
}

/// "Degree", or the noun of "number of edges", "total edges", "edge count" or "edges:".
fn topic_named_at(sentence: &Sentence, position: usize) -> Option<Topic> {
    let before = position.wrapping_sub(1);
    if sentence.word_is(position, DEGREE) {
        let is_summed = sentence.has_word(position.saturating_sub(4)..position, "sum average maximum minimum")
            || sentence.word_is(position + 1, "sum add");
        return Some(if is_summed || has_other_direction(sentence, position) { Topic::Other } else { Topic::Degree });
    }
    let follows_number_of =
        sentence.word_is(before, "of") && sentence.word_is(position.wrapping_sub(2), "number count total");
    let follows_number_of_adjective = sentence.word_is(before, "connected incoming outgoing")
        && sentence.word_is(position.wrapping_sub(2), "of")
        && sentence.word_is(position.wrapping_sub(3), "number")
        && !sentence.word_is(position, NODES);
    let is_counted = follows_number_of
        || follows_number_of_adjective
        || sentence.word_is(before, "total")
        || sentence.word_is(position + 1, "count")
        || sentence.mark_is(position + 1, ":=");
    let noun = topic_of_noun(sentence, position).filter(|_| is_counted)?;
    // "New edges: 1"
    Some(if sentence.word_is(before, "added removed") { Topic::Other } else { noun })
}

/// The node at the position, unless it is only named as part of an edit.
fn subject_at(sentence: &Sentence, position: usize) -> Option<NodeNumber> {
    let before = position.wrapping_sub(1);
    let node = match sentence.kind(position)? {
        Kind::Name(number) => number,
        Kind::Number(number) if sentence.word_is(before, "node vertex row") || is_key(sentence, position) => number,
        _ => return None,
    };
    let is_object = sentence.word_is(before, BY_HOW_MUCH)
        || sentence.word_is(before, "node") && sentence.word_is(position.wrapping_sub(2), BY_HOW_MUCH);
    let is_end_of_edge = sentence.has_word(position.saturating_sub(5)..position, "between");
    (!is_object && !is_end_of_edge).then_some(node)
}

/// Whether it is the 0 or the 1 of "0: 3, 1: 2".
pub(super) fn is_key(sentence: &Sentence, position: usize) -> bool {
    let opens_entry = position == 0 || sentence.mark_is(position - 1, "{,;:");
    let has_bare_value = sentence.is_number(position + 2) && !sentence.is_word(position + 3);
    let is_listed = sentence.mark_is(position + 3, ",;") || sentence.mark_is(position.wrapping_sub(1), ",;");
    opens_entry
        && has_bare_value
        && (sentence.mark_is(position + 1, ":") || sentence.is_arrow(position + 1) && is_listed)
}

/// Whether the noun is about incoming or outgoing edges, and those are not what was asked for.
pub(super) fn has_other_direction(sentence: &Sentence, noun: usize) -> bool {
    let before = noun.wrapping_sub(if sentence.mark_is(noun.wrapping_sub(1), "-") { 2 } else { 1 });
    let says = |alone, prefixes| sentence.word_is(noun, alone) || sentence.word_is(before, prefixes);
    let direction = if says("indegree", "in incoming") {
        QuestionKind::InDegree
    } else if says("outdegree", "out outgoing") {
        QuestionKind::OutDegree
    } else {
        return false;
    };
    sentence.task.graph.directed && direction != sentence.task.question
}

pub(super) fn topic_of_noun(sentence: &Sentence, position: usize) -> Option<Topic> {
    let parts = match sentence.task.question {
        QuestionKind::ComponentCount => "components component",
        QuestionKind::BridgeCount => "bridges bridge",
        _ => "",
    };
    if sentence.word_is(position, parts) {
        return Some(Topic::Parts);
    }
    if sentence.is_word(position) && has_other_direction(sentence, position) {
        return Some(Topic::Other);
    }
    [(NODES, Topic::Nodes), (EDGES, Topic::Edges), (NEIGHBOURS, Topic::Degree), (OTHER_THINGS, Topic::Other)]
        .into_iter()
        .find_map(|(nouns, topic)| sentence.word_is(position, nouns).then_some(topic))
}

/// What the number that ends at `last` counts, as in "3 other nodes", and the position of that noun.
pub(super) fn noun_after(sentence: &Sentence, last: usize) -> Option<(Topic, usize)> {
    let noun = (last + 1..last + 5).find(|&at| !sentence.word_is(at, ADJECTIVES) && !sentence.mark_is(at, "-"))?;
    let labels_the_next = sentence.word_is(noun, "node") && sentence.is_number(noun + 1);
    if labels_the_next || !sentence.is_word(noun) {
        return None;
    }
    let text = sentence.tokens[noun].text;
    let is_plural = text.len() > 4 && text.ends_with('s') && !sentence.word_is(noun, "remains across unless means");
    let topic = topic_of_noun(sentence, noun).or(is_plural.then_some(Topic::Other))?;
    Some((topic, noun))
}
