//! The fields of a generated exercise.

use graphmoot_core::learn::{NodeNames, Operations, Recipe};
use graphmoot_core::modqa::{Encoding, QuestionKind};
use leptos::prelude::*;
use strum::VariantArray;

use crate::components::{Binding, Choice, Number, Select, bind_field};

const GRAPH_KINDS: [([bool; 2], &str); 4] = [
    ([false, false], "undirected"),
    ([true, false], "directed"),
    ([false, true], "weighted"),
    ([true, true], "directed, weighted"),
];

/// A goal needs only a graph, and no weights.
pub fn recipe_fields(recipe: Binding<Recipe>, has_goal: bool) -> AnyView {
    let set_kind = move |[directed, weighted]: [bool; 2]| recipe.set(Recipe { directed, weighted, ..recipe.get() });
    let kind = Binding::new(move || [recipe.get().directed, recipe.get().weighted && !has_goal], set_kind);
    let kinds: Vec<_> = GRAPH_KINDS
        .iter()
        .filter(|([_, weighted], _)| !(has_goal && *weighted))
        .map(|&(kind, title)| (kind, title.to_owned()))
        .collect();
    view! {
        <Select label="Graph" value=kind options=kinds />
        <Number label="Nodes" value=bind_field!(recipe.nodes) min=2 max=Recipe::MAX_NODES />
        <Choice label="Node names" value=bind_field!(recipe.names) all=NodeNames::VARIANTS />
        {(!has_goal).then(|| question_fields(recipe))}
    }
    .into_any()
}

fn question_fields(recipe: Binding<Recipe>) -> AnyView {
    let encodings: Vec<_> =
        Encoding::VARIANTS.iter().map(|&encoding| (encoding, encoding.title().to_owned())).collect();
    let questions = Memo::new(move |_| {
        let kind = recipe.get().kind();
        QuestionKind::VARIANTS.iter().map(|&question| (question, question.title(kind).to_owned())).collect::<Vec<_>>()
    });
    view! {
        <Number label="Operations" value=bind_field!(recipe.k) min=0 max=Recipe::MAX_K />
        <Choice label="Kind" value=bind_field!(recipe.modification) all=Operations::VARIANTS />
        <Select label="Encoding" value=bind_field!(recipe.encoding) options=encodings />
        <Select label="Question" value=bind_field!(recipe.question) options=questions />
    }
    .into_any()
}
