//! Reads an item that the user wants asked: one that was generated, exported or written by hand.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::examples::Examples;
use super::field_types::{WrongType, check_types};
use super::items::Item;
use super::modification::Modification;
use super::stale_prompt::stale_part;
use super::stated_answer::is_true_answer;
use crate::modqa::encoding::Encoding;
use crate::modqa::graph_spec::GraphSpec;
use crate::modqa::line::{LineError, parse_line};
use crate::modqa::problem::{Problem, Trace};
use crate::modqa::prompt::Prompting;
use crate::modqa::question::QuestionKind;
use crate::names::Named;
use crate::wording::clipped;

const MAX_ID_CHARS: usize = 500;
#[rustfmt::skip]
const ITEM_FIELDS: &[&str] = &[
    "id", "graph_id", "modification", "graph", "encoding", "operations", "question", "names", "answer", "prompting",
    "prompt",
];
/// What an export adds to an item. They tell of an earlier response, and so have no part in asking it again.
#[rustfmt::skip]
const RESPONSE_FIELDS: &[&str] = &[
    "format", "model", "date", "response", "reasoning", "finish_reason", "error", "usage", "cached", "settings",
    "restated", "verdict",
];
const GRAPH_FIELDS: &[&str] = &["nodes", "edges", "directed", "weights"];

#[derive(Debug, thiserror::Error)]
pub enum OwnItemError {
    #[error(transparent)]
    Line(#[from] LineError),
    #[error(transparent)]
    WrongType(#[from] WrongType),
    #[error("`{given}` is {value}, but there is no such field; call it `{known}`, or give `{known}` too")]
    MisnamedField { given: String, value: String, known: &'static str },
    #[error("the edge {0:?} is listed twice; list it once, since a graph has no parallel edges")]
    RepeatedEdge([u32; 2]),
    #[error("the edges {0:?} and {1:?} are the same in an undirected graph; list one, or add `\"directed\": true`")]
    OppositeEdges([u32; 2], [u32; 2]),
    #[error("`prompt` is the one that Graphmoot writes for {0}; delete `prompt`, and it is written anew")]
    StalePrompt(&'static str),
    #[error("there is no field `{given}`; did you mean `{known}`?")]
    MisspeltField { given: String, known: &'static str },
    #[error("`{0}` belongs inside `graph`")]
    MisplacedField(String),
    #[error("{place} has no field `{field}`")]
    UnknownField { place: String, field: String },
    #[error("`{0}` must be a number, or one line of at most {MAX_ID_CHARS} characters")]
    BadId(&'static str),
    #[error("`answer` is {stated}, but the graph, the operations and the question give {truth}")]
    WrongAnswer { stated: String, truth: String },
    #[error("`modification` is `{0}`, which does not fit the operations")]
    WrongModification(Modification),
    #[error(
        "the answer depends on whether the prompt renumbers the nodes after a removal, so give an `encoding`: \
         `adjacency_matrix` renumbers them, and the others do not"
    )]
    UnknownNumbering,
    #[error(
        "{0}. Without an `encoding` the graph is a matrix, whose later nodes move up after a removal; to keep their \
         numbers, give one such as `incident`"
    )]
    Renumbered(Box<Self>),
}

pub struct OwnItem {
    /// Its `id` and its `graph_id` are empty where the line has none.
    pub item: Item,
    /// The line's fields that are neither an item's nor an export's, such as the user's own notes.
    pub other_fields: Vec<String>,
}

#[derive(Deserialize)]
struct OptionalFields {
    modification: Option<Modification>,
    prompting: Option<Prompting>,
    prompt: Option<String>,
}

impl OwnItem {
    /// An item without a `prompt` gets the standard one, with any worked examples from `examples`.
    pub fn read(text: &str, examples: &mut Examples) -> Result<Self, OwnItemError> {
        let mut line = parse_line(text)?;
        let other_fields = other_fields(&line)?;
        check_types(&line)?;
        let has_encoding = !line["encoding"].is_null();
        if !has_encoding {
            line["encoding"] = Encoding::AdjacencyMatrix.name().into();
        }
        let problem = Problem::from_line(&line)?;
        check_inner_fields(&line, &problem)?;
        // A run that was imported may have such edges, and its export must be read as it was graded.
        if !is_export(&line) {
            check_edges_differ(&problem.graph)?;
        }
        let optional: OptionalFields = serde_path_to_error::deserialize(&line).map_err(LineError::from)?;
        let with_stable_numbers =
            || solve_as_stated(&line, &Problem { encoding: Encoding::Incident, ..problem.clone() });
        let trace = match solve_as_stated(&line, &problem) {
            Err(cause) if !has_encoding && with_stable_numbers().is_ok() => {
                return Err(OwnItemError::Renumbered(Box::new(cause)));
            }
            solved => solved?,
        };
        let own_prompt = optional.prompt.filter(|prompt| !prompt.trim().is_empty());
        let has_other_answer = || with_stable_numbers().is_ok_and(|other| other.answer != trace.answer);
        let has_prompt = own_prompt.is_some();
        if has_prompt && !has_encoding && has_other_answer() {
            return Err(OwnItemError::UnknownNumbering);
        }
        let prompting = optional.prompting.unwrap_or(Prompting::ZeroShot);
        let item = Item {
            id: id_in(&line, "id")?,
            graph_id: id_in(&line, "graph_id")?,
            modification: modification_of(&problem, optional.modification)?,
            prompt: own_prompt.unwrap_or_else(|| examples.prompt(&problem, &trace, prompting)),
            prompting,
            answer: trace.answer.clone(),
            problem,
        };
        if has_prompt && let Some(part) = stale_part(&item, &trace, examples) {
            return Err(OwnItemError::StalePrompt(part));
        }
        Ok(Self { item, other_fields })
    }
}

fn fields_of(value: &Value) -> impl Iterator<Item = &str> {
    value.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()).map(|(name, _)| name.as_str())
}

/// An export's `format` is the number of its version.
fn is_export(line: &Value) -> bool {
    line["format"].is_u64()
}

/// Refuses any that was surely meant for the item, since ignoring it would change what is asked.
fn other_fields(line: &Value) -> Result<Vec<String>, OwnItemError> {
    let mut others = Vec::new();
    let is_known = |name: &str| ITEM_FIELDS.contains(&name) || is_export(line) && RESPONSE_FIELDS.contains(&name);
    for given in fields_of(line).filter(|name| !is_known(name)) {
        if GRAPH_FIELDS.contains(&given) {
            return Err(OwnItemError::MisplacedField(given.to_owned()));
        }
        let lower_case = given.trim().to_lowercase();
        // `idx` and `name` are one letter away from `id` and `names`, and are fields of their own.
        let is_alike = |known: &str| strsim::osa_distance(&lower_case, known) <= usize::from(known.len() > 5);
        if let Some(&known) = ITEM_FIELDS.iter().find(|known| line[**known].is_null() && is_alike(known)) {
            return Err(OwnItemError::MisspeltField { given: given.to_owned(), known });
        }
        if let Some(known) = field_that_takes(&line[given]).filter(|&known| line[known].is_null()) {
            return Err(OwnItemError::MisnamedField { given: given.to_owned(), value: line[given].to_string(), known });
        }
        others.push(given.to_owned());
    }
    Ok(others)
}

fn field_that_takes(value: &Value) -> Option<&'static str> {
    if Encoding::deserialize(value).is_ok() {
        return Some("encoding");
    }
    Prompting::deserialize(value).is_ok().then_some("prompting")
}

fn check_edges_differ(graph: &GraphSpec) -> Result<(), OwnItemError> {
    let mut listed = BTreeMap::new();
    for &edge in &graph.edges {
        match listed.insert(graph.kind().edge(edge), edge) {
            Some(earlier) if earlier == edge => return Err(OwnItemError::RepeatedEdge(edge)),
            Some(earlier) => return Err(OwnItemError::OppositeEdges(earlier, edge)),
            None => {}
        }
    }
    Ok(())
}

fn check_inner_fields(line: &Value, problem: &Problem) -> Result<(), OwnItemError> {
    let refuse = |place: String, field: &str| Err(OwnItemError::UnknownField { place, field: field.to_owned() });
    if let Some(field) = fields_of(&line["graph"]).find(|field| !GRAPH_FIELDS.contains(field)) {
        return refuse("`graph`".to_owned(), field);
    }
    for (index, operation) in problem.operations.iter().enumerate() {
        if let Some(field) = unread_field(&line["operations"][index], operation) {
            return refuse(format!("operation {}, `{}`,", index + 1, operation.kind()), field);
        }
    }
    match unread_field(&line["question"], &problem.question) {
        Some(field) => refuse(format!("the question `{}`", problem.question.kind()), field),
        None => Ok(()),
    }
}

/// A field of `given` that is not in the value which was read from it.
fn unread_field<'a>(given: &'a Value, read: &impl Serialize) -> Option<&'a str> {
    let read = serde_json::to_value(read).unwrap_or_default();
    fields_of(given).find(|&field| read.get(field).is_none())
}

/// Fails if the line states another answer. Only of a shortest path is null an answer.
fn solve_as_stated(line: &Value, problem: &Problem) -> Result<Trace, OwnItemError> {
    let trace = problem.solve().map_err(LineError::from)?;
    let may_be_null = problem.question.kind() == QuestionKind::ShortestPath;
    let stated = line.get("answer").filter(|stated| may_be_null || !stated.is_null());
    let Some(stated) = stated.filter(|stated| !is_true_answer(stated, &trace)) else { return Ok(trace) };
    let truth = serde_json::to_string(&trace.answer).unwrap_or_default();
    Err(OwnItemError::WrongAnswer { stated: clipped(&stated.to_string(), 120), truth: clipped(&truth, 120) })
}

fn id_in(line: &Value, field: &'static str) -> Result<String, OwnItemError> {
    match &line[field] {
        Value::Null => Ok(String::new()),
        Value::Number(number) => Ok(number.to_string()),
        Value::String(id) if id.chars().count() <= MAX_ID_CHARS && !id.contains(char::is_control) => Ok(id.clone()),
        _ => Err(OwnItemError::BadId(field)),
    }
}

fn modification_of(problem: &Problem, stated: Option<Modification>) -> Result<Option<Modification>, OwnItemError> {
    match stated {
        Some(stated) if !problem.operations.is_empty() && stated.covers(&problem.operations) => Ok(Some(stated)),
        // Earlier releases exported every operation that the paper lacks as a `mix`.
        None | Some(Modification::Mix) => Ok(Modification::of(&problem.operations)),
        Some(stated) => Err(OwnItemError::WrongModification(stated)),
    }
}
