//! Writes each item's prompt with the user's minijinja template.

use graphmoot_core::graph::{Edit, Matrix, Weight};
use graphmoot_core::modqa::generate::{Examples, Item, PromptParts, Slice, TemplateFile};
use graphmoot_core::modqa::{Encoding, Prompting, Question};
use graphmoot_core::wording::{clipped, listed};
use minijinja::value::Serde;
use minijinja::{AutoEscape, Environment, ErrorKind, UndefinedBehavior};
use serde::Serialize;

use super::template_usage::Usage;
use crate::refusal::Refusal;

pub const MAX_TEMPLATE_BYTES: usize = 256_000;
/// For one prompt. A unit pays for one instruction, or for 64 bytes of text.
const FUEL: u64 = 2_000_000;
const NAME: &str = "template";
#[rustfmt::skip]
const VARIABLES: &[&str] = &[
    "prompt", "examples", "graph", "bare_graph", "operations", "question", "instruction", "encoding", "prompting", "data",
];

/// The answer is not among them.
#[derive(Serialize)]
struct Variables<'a> {
    prompt: &'a str,
    #[serde(flatten)]
    parts: PromptParts,
    encoding: Encoding,
    prompting: Prompting,
    data: Data<'a>,
}

#[derive(Serialize)]
struct Data<'a> {
    nodes: u32,
    edges: &'a [[u32; 2]],
    directed: bool,
    weights: Option<&'a [Weight]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    matrix: Option<Matrix>,
    labels: Vec<String>,
    operations: &'a [Edit],
    question: Question,
}

pub struct Template {
    file: TemplateFile,
    /// It has no loader, so the template cannot read a file.
    environment: Environment<'static>,
    usage: Usage,
}

impl Template {
    pub fn compile(file: &TemplateFile) -> Result<Self, Refusal> {
        let refuse = |cause: &str| Refusal::Invalid(format!("{}: {cause}", file.file_name));
        if file.source.len() > MAX_TEMPLATE_BYTES {
            return Err(refuse(&format!("it is over {} KB, which is the limit", MAX_TEMPLATE_BYTES / 1000)));
        }
        let mut environment = Environment::new();
        environment.set_undefined_behavior(UndefinedBehavior::Strict);
        environment.set_auto_escape_callback(|_| AutoEscape::None);
        environment.set_fuel(Some(FUEL));
        // Without it, an error does not say which expression failed.
        environment.set_debug(true);
        let invalid = |error| Refusal::Invalid(in_words(file, &error));
        environment.add_template_owned(NAME, file.source.clone()).map_err(invalid)?;
        Ok(Self { file: file.clone(), environment, usage: Usage::of(&file.source) })
    }

    /// Leaves out the default promptings and encodings that the template would make all alike.
    pub fn narrow(&self, slice: &mut Slice) -> Result<(), Refusal> {
        if slice.own_items.is_some() {
            return Ok(());
        }
        if slice.promptings.is_empty() {
            slice.promptings = slice.resolved().promptings;
            slice.promptings.retain(|&prompting| self.check_shows(prompting).is_ok());
        }
        let variables = ["prompt", "graph", "bare_graph", "encoding"];
        if self.usage.has_any(&variables) {
            return Ok(());
        }
        if slice.encodings.is_empty() {
            slice.encodings.push(Encoding::AdjacencyMatrix);
        }
        if slice.resolved().encodings.len() > 1 {
            return Err(self.would_ignore("the choice among encodings", &variables));
        }
        Ok(())
    }

    pub fn render(&self, item: &Item, examples: &mut Examples) -> anyhow::Result<String> {
        let Item { id, problem, prompting, .. } = item;
        let trace = problem.solve()?;
        let data = Data {
            nodes: problem.graph.nodes,
            edges: &problem.graph.edges,
            directed: problem.graph.directed,
            weights: problem.graph.weights.as_deref(),
            // It grows with the square of the nodes.
            matrix: self.usage.has_any(&["data.matrix"]).then(|| trace.start.matrix()),
            labels: (0..problem.nodes_ever()).map(|number| problem.label(number)).collect(),
            operations: &problem.operations,
            question: problem.question,
        };
        let parts = examples.parts(problem, &trace, item.modification, *prompting);
        let variables =
            Variables { prompt: &item.prompt, parts, encoding: problem.encoding, prompting: *prompting, data };
        let rendered = self.environment.get_template(NAME).and_then(|template| template.render(Serde(&variables)));
        let refuse = |cause: String| Refusal::Invalid(format!("{cause} (for the item {id})"));
        let prompt = rendered.map_err(|error| refuse(in_words(&self.file, &error)))?;
        if prompt.trim().is_empty() {
            return Err(refuse(format!("{}: the prompt is empty", self.file.file_name)).into());
        }
        // These come last, since a misspelt variable is better named with its line.
        if !self.usage.has_any(VARIABLES) {
            return Err(self.would_ignore("the item", &["prompt", "graph", "question", "data"]).into());
        }
        self.check_shows(*prompting).map_err(|refusal| refuse(refusal.to_string()))?;
        Ok(prompt)
    }

    /// A report would otherwise credit a prompting that the model never saw.
    fn check_shows(&self, prompting: Prompting) -> Result<(), Refusal> {
        let variables = match prompting {
            Prompting::ZeroShot => return Ok(()),
            Prompting::Map => ["prompt", "instruction", "prompting"],
            Prompting::Cot1 | Prompting::Cot2 | Prompting::Cot3 => ["prompt", "examples", "prompting"],
        };
        if self.usage.has_any(&variables) {
            return Ok(());
        }
        Err(self.would_ignore(&format!("the prompting `{prompting}`"), &variables))
    }

    pub(super) fn usage(&self) -> &Usage {
        &self.usage
    }

    pub(super) fn would_ignore(&self, what: &str, variables: &[&str]) -> Refusal {
        let file = &self.file.file_name;
        Refusal::Invalid(format!("{file} would ignore {what}, since it uses none of {}", in_backticks(variables)))
    }
}

fn in_backticks(names: &[&str]) -> String {
    listed(&names.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>())
}

fn in_words(file: &TemplateFile, error: &minijinja::Error) -> String {
    let line = error.line().map(|line| format!(", line {line}")).unwrap_or_default();
    let expression = error.range().and_then(|range| file.source.get(range)).unwrap_or_default();
    let cause = match (error.kind(), error.detail()) {
        (ErrorKind::UndefinedError, _) => {
            format!("undefined value in `{}`; the variables are {}", clipped(expression, 60), in_backticks(VARIABLES))
        }
        (ErrorKind::OutOfFuel, _) => "the template takes too many steps, or writes too much".to_owned(),
        (ErrorKind::TemplateNotFound, _) => "a template cannot read other files".to_owned(),
        (kind, Some(detail)) => format!("{kind}: {detail}"),
        (kind, None) => kind.to_string(),
    };
    format!("{}{line}: {cause}", file.file_name)
}
