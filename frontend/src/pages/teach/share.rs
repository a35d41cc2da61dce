//! The ways to give a set to students, and what the teacher keeps.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{ExerciseSet, moodle_xml};
use leptos::prelude::*;

use crate::browser::Route;
use crate::components::{ErrorSlot, button, copy_button, embed_button, hint, link_button, local_address_warning};
use crate::io::save;

const KEY_HINT: &str = "The students' link does not open the key or this page. That is not exam security: their link \
    holds all that is needed to work out the answers.";
const MOODLE_HINT: &str = "Import the file into your course's question bank as “Moodle XML”. Each exercise becomes a \
    category, so add a random question from each to a quiz. Moodle marks the answers, and students never hold the key.";

pub fn share_fields(set: ExerciseSet) -> AnyView {
    let exercises = Route::Exercises(set.to_student_code());
    let embedded = exercises.clone();
    let for_students = [
        copy_button("Copy the link", exercises.url().into()),
        embed_button("Exercises in Graphmoot", move || embedded.clone()),
        link_button("Try it as a student", exercises.href()),
        link_button("Sheets to print", Route::Sheets(set.to_student_code()).href()),
    ];
    let for_teacher = [
        link_button("Answer key", Route::Key(set.to_code()).href()),
        copy_button("Copy the teacher's link", Route::Teach(Some(set.to_code())).url().into()),
    ];
    view! {
        <label class="field">
            <span>"The students' link"</span>
            <input class="full" readonly prop:value=exercises.url() />
        </label>
        <div class="row tight">{for_students}</div>
        {local_address_warning("put the static site on any web server, or serve with --host")}
        <h3>"In Moodle"</h3>
        {moodle_export(set)}
        <h3>"For you and other teachers"</h3>
        <div class="row tight">{for_teacher}</div>
        {hint(KEY_HINT)}
    }
    .into_any()
}

fn moodle_export(set: ExerciseSet) -> AnyView {
    let error = ErrorSlot::default();
    let save_xml = move || {
        if let Some(xml) = error.report(moodle_xml(&set)) {
            error.report(save("moodle-questions.xml", "application/xml", &xml));
        }
    };
    view! {
        <div class="row">{button("Save as Moodle XML", save_xml)} <div class="grows">{hint(MOODLE_HINT)}</div></div>
        {error.view()}
    }
    .into_any()
}
