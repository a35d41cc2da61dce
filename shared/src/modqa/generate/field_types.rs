//! Checks the types of an item's fields before serde does, whose errors name Rust's types.

use std::fmt::Display;

use serde_json::Value;
use strum::VariantArray;

use super::modification::Modification;
use crate::graph::EditKind;
use crate::modqa::encoding::Encoding;
use crate::modqa::prompt::Prompting;
use crate::modqa::question::QuestionKind;
use crate::wording::clipped;

const NODE: &str = "a node's number, counted from 0 (names go in `names`)";

#[derive(Debug, thiserror::Error)]
#[error("`{path}` must be {expected}, but is {found}")]
pub struct WrongType {
    path: String,
    expected: String,
    found: String,
}

struct Field<'a> {
    path: String,
    value: &'a Value,
}

impl<'a> Field<'a> {
    fn get(&self, name: &str) -> Self {
        let path = if self.path.is_empty() { name.to_owned() } else { format!("{}.{name}", self.path) };
        Self { path, value: &self.value[name] }
    }

    fn optional(&self, name: &str) -> Option<Self> {
        Some(self.get(name)).filter(|field| !field.value.is_null())
    }

    fn require(&self, passes: impl Fn(&Value) -> bool, expected: &str) -> Result<(), WrongType> {
        if passes(self.value) {
            return Ok(());
        }
        let found = if self.value.is_null() { "missing".to_owned() } else { clipped(&self.value.to_string(), 60) };
        Err(WrongType { path: self.path.clone(), expected: expected.to_owned(), found })
    }

    fn require_one_of<T: VariantArray + Display>(&self) -> Result<(), WrongType> {
        let names: Vec<String> = T::VARIANTS.iter().map(T::to_string).collect();
        self.require(|value| names.iter().any(|name| value == name), &format!("one of {}", names.join(", ")))
    }

    fn entries(&self, expected: &str) -> Result<Vec<Field<'a>>, WrongType> {
        self.require(Value::is_array, expected)?;
        let entries = self.value.as_array().into_iter().flatten().enumerate();
        Ok(entries.map(|(index, value)| Field { path: format!("{}[{index}]", self.path), value }).collect())
    }
}

pub(super) fn check_types(line: &Value) -> Result<(), WrongType> {
    let item = Field { path: String::new(), value: line };
    check_graph(&item.get("graph"))?;
    for operation in item.get("operations").entries("a list, which may be empty")? {
        operation.require(Value::is_object, r#"an object such as {"op": "add_edge", "u": 0, "v": 1}"#)?;
        operation.get("op").require_one_of::<EditKind>()?;
        check_arguments(&operation)?;
    }
    let question = item.get("question");
    question.require(Value::is_object, r#"an object such as {"kind": "edge_count"}"#)?;
    question.get("kind").require_one_of::<QuestionKind>()?;
    check_arguments(&question)?;
    if let Some(names) = item.optional("names") {
        for name in names.entries("a list with a name for each node")? {
            name.require(Value::is_string, "text in quotation marks")?;
        }
    }
    item.optional("encoding").map_or(Ok(()), |field| field.require_one_of::<Encoding>())?;
    item.optional("prompting").map_or(Ok(()), |field| field.require_one_of::<Prompting>())?;
    item.optional("modification").map_or(Ok(()), |field| field.require_one_of::<Modification>())?;
    item.optional("prompt").map_or(Ok(()), |field| field.require(Value::is_string, "text in quotation marks"))
}

fn check_graph(graph: &Field) -> Result<(), WrongType> {
    graph.require(Value::is_object, r#"an object such as {"nodes": 3, "edges": [[0, 1]]}"#)?;
    graph.get("nodes").require(is_whole, "the number of nodes, such as 3 (names go in `names`)")?;
    for edge in graph.get("edges").entries("a list such as [[0, 1], [1, 2]]")? {
        let is_pair = |edge: &Value| edge.as_array().is_some_and(|ends| ends.len() == 2);
        edge.require(is_pair, "two nodes, such as [0, 1] (weights go in `graph.weights`, one for each edge)")?;
        for end in edge.entries("two nodes")? {
            end.require(is_whole, NODE)?;
        }
    }
    if graph.value.get("directed").is_some() {
        graph.get("directed").require(Value::is_boolean, "true or false")?;
    }
    if let Some(weights) = graph.optional("weights") {
        for weight in weights.entries("a list with a number for each edge")? {
            weight.require(Value::is_number, "a number")?;
        }
    }
    Ok(())
}

/// Of an operation or a question.
fn check_arguments(owner: &Field) -> Result<(), WrongType> {
    for name in ["u", "v", "node"].into_iter().filter(|name| owner.value.get(name).is_some()) {
        owner.get(name).require(is_whole, NODE)?;
    }
    owner.optional("weight").map_or(Ok(()), |weight| weight.require(Value::is_number, "a number"))
}

fn is_whole(value: &Value) -> bool {
    value.as_u64().is_some_and(|number| u32::try_from(number).is_ok())
}
