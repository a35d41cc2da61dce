//! The fields of one exercise in the builder.

use graphmoot_core::learn::{Exercise, ExerciseSet, Recipe, Scene};
use graphmoot_core::modqa::generate::Modification;
use graphmoot_core::modqa::{Encoding, Problem, QuestionKind};
use graphmoot_core::wording::counted;
use leptos::prelude::*;
use strum::VariantArray;

use crate::components::{Binding, Choice, Number, bind_field, button_if};

pub fn exercise_fields(set: RwSignal<ExerciseSet>, index: usize) -> AnyView {
    // `None` for a generated exercise, whose fields then stay in place while its recipe changes.
    let fixed_summary = Memo::new(move |_| match set.read().exercises.get(index)? {
        Exercise::Fixed(problem) => Some(summary(problem)),
        Exercise::Drawn(_) => None,
    });
    let fields = move || match fixed_summary.get() {
        Some(summary) => Some(view! { <p>{summary}</p> }.into_any()),
        None => untrack(|| recipe_binding(set, index)).map(recipe_fields),
    };
    let move_up = move || set.write().exercises.swap(index - 1, index);
    let remove = move || {
        set.write().exercises.remove(index);
    };
    view! {
        <fieldset class="agent">
            <legend>{format!("Exercise {}", index + 1)}</legend>
            <div class="row fields tight">
                {fields} {button_if("Move up", move || index > 0, move_up)}
                {button_if("Remove", move || set.read().exercises.len() > 1, remove)}
            </div>
        </fieldset>
    }
    .into_any()
}

fn summary(problem: &Problem) -> String {
    let size = counted(problem.graph.nodes as usize, "node");
    let operations = Scene::of(problem).map(|scene| scene.titles().join(", ")).unwrap_or_default();
    format!("The same in every variant, on {size}: {operations}. {}", problem.question_text())
}

fn recipe_binding(set: RwSignal<ExerciseSet>, index: usize) -> Option<Binding<Recipe>> {
    let recipe = move || match set.read().exercises.get(index) {
        Some(&Exercise::Drawn(recipe)) => Some(recipe),
        _ => None,
    };
    let set_recipe = move |changed| {
        if let Some(Exercise::Drawn(recipe)) = set.write().exercises.get_mut(index) {
            *recipe = changed;
        }
    };
    // The fields outlive a removed or moved exercise by a moment, and must still have something to show.
    let fallback = recipe()?;
    Some(Binding::new(move || recipe().unwrap_or(fallback), set_recipe))
}

fn recipe_fields(recipe: Binding<Recipe>) -> AnyView {
    view! {
        <Number label="Nodes" value=bind_field!(recipe.nodes) min=2 max=Recipe::MAX_NODES />
        <Number label="Operations" value=bind_field!(recipe.k) min=0 max=Recipe::MAX_K />
        <Choice label="Kind" value=bind_field!(recipe.modification) all=Modification::VARIANTS />
        <Choice label="Encoding" value=bind_field!(recipe.encoding) all=Encoding::VARIANTS />
        <Choice label="Question" value=bind_field!(recipe.question) all=QuestionKind::VARIANTS />
    }
    .into_any()
}
