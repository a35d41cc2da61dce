//! The fields of one exercise in the builder.

use graphmoot_core::learn::{Exercise, ExerciseSet, Goal, Recipe, Scene, Source};
use graphmoot_core::modqa::Problem;
use graphmoot_core::wording::counted;
use leptos::prelude::*;
use strum::VariantArray;

use super::recipe_fields::recipe_fields;
use crate::browser::Route;
use crate::components::{Binding, Select, bind_field, button_if, embed_button, text_area, text_line};

pub fn exercise_fields(set: RwSignal<ExerciseSet>, index: usize, remove: Callback<usize>) -> Option<AnyView> {
    let exercise = exercise_binding(set, index)?;
    let goal = Memo::new(move |_| exercise.get().goal);
    // `None` for a generated exercise, whose fields then stay in place while its recipe changes.
    let fixed_summary = Memo::new(move |_| match exercise.get().source {
        Source::Fixed(problem) => Some(summary(&problem, goal.get())),
        Source::Drawn(_) => None,
    });
    let has_goal = Memo::new(move |_| goal.get().is_some());
    let source_fields = move || match fixed_summary.get() {
        Some(summary) => Some(view! { <p>{summary}</p> }.into_any()),
        None => {
            let has_goal = has_goal.get();
            untrack(|| recipe_binding(exercise)).map(|recipe| recipe_fields(recipe, has_goal))
        }
    };
    let embedded = move || Route::Exercises(set.read().for_embedding(index).unwrap_or_default().to_student_code());
    let move_up = move || set.write().exercises.swap(index - 1, index);
    let fields = view! {
        <fieldset class="agent exercise-fields">
            <legend>{format!("Exercise {}", index + 1)}</legend>
            <div class="row exercise-words">
                {text_line("Its title (optional)", bind_field!(exercise.title))}
                {text_area(
                    "Your question text, which stands above the graph (optional)",
                    1,
                    bind_field!(exercise.text),
                )}
            </div>
            <div class="row fields tight">
                <Select label="Task" value=bind_field!(exercise.goal) options=task_options() />
                {source_fields}
                <div class="row tight exercise-buttons">
                    {embed_button("An exercise in Graphmoot", embedded)}
                    {button_if("Move up", move || index > 0, move_up)}
                    {button_if("Remove", move || set.read().exercises.len() > 1, move || remove.run(index))}
                </div>
            </div>
        </fieldset>
    };
    Some(fields.into_any())
}

fn task_options() -> Vec<(Option<Goal>, String)> {
    let mut options = vec![(None, "Answer a question".to_owned())];
    options.extend(Goal::VARIANTS.iter().map(|&goal| (Some(goal), goal.title().to_owned())));
    options
}

fn summary(problem: &Problem, goal: Option<Goal>) -> String {
    let size = counted(problem.graph.nodes as usize, "node");
    let mut titles = Scene::of(problem).map(|scene| scene.titles()).unwrap_or_default();
    if titles.is_empty() {
        titles.push("no operations".to_owned());
    }
    let task = match goal {
        Some(goal) => goal.pose(problem).map_or_else(|error| error.to_string(), |posed| goal.text(&posed)),
        None => problem.question_text(),
    };
    format!("The same in every variant, on {size}: {}. {task}", titles.join(", "))
}

fn exercise_binding(set: RwSignal<ExerciseSet>, index: usize) -> Option<Binding<Exercise>> {
    let exercise = move || set.read().exercises.get(index).cloned();
    let set_exercise = move |changed| {
        if let Some(exercise) = set.write().exercises.get_mut(index) {
            *exercise = changed;
        }
    };
    // The fields outlive a removed or moved exercise by a moment, and must still have something to show.
    let fallback = untrack(exercise)?;
    Some(Binding::new(move || exercise().unwrap_or_else(|| fallback.clone()), set_exercise))
}

fn recipe_binding(exercise: Binding<Exercise>) -> Option<Binding<Recipe>> {
    let recipe = move || match exercise.get().source {
        Source::Drawn(recipe) => Some(recipe),
        Source::Fixed(_) => None,
    };
    let set_recipe = move |recipe| exercise.update(|exercise| exercise.source = Source::Drawn(recipe));
    let fallback = recipe()?;
    Some(Binding::new(move || recipe().unwrap_or(fallback), set_recipe))
}
