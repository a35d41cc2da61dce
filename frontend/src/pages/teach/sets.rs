//! Opens an exercise set from its link.

use graphmoot_core::learn::ExerciseSet;
use graphmoot_core::learn::code::{CodeError, Coded};
use leptos::prelude::*;

use crate::components::error_message;

const FOR_STUDENTS: &str =
    "This is a students' link. It opens the exercises, but not the answer key or the teacher's page.";

/// The error is a sentence that says why the link's code is no set.
pub fn read_students_code(code: &str) -> Result<ExerciseSet, String> {
    ExerciseSet::from_student_code(code).map_err(|cause| format!("This link {cause}"))
}

pub fn read_teachers_code(code: &str) -> Result<ExerciseSet, String> {
    match ExerciseSet::from_code(code) {
        Ok(set) => Ok(set),
        Err(CodeError::OtherPage) if read_students_code(code).is_ok() => Err(FOR_STUDENTS.to_owned()),
        Err(cause) => Err(format!("This link {cause}")),
    }
}

pub fn broken_link(heading: &'static str, message: String) -> AnyView {
    view! {
        <h1>{heading}</h1>
        {error_message(message)}
        <p>
            "Ask for the link again. Meanwhile, the " <a href="#/lessons">"lessons"</a> " and the "
            <a href="#/playground">"playground"</a> " are open."
        </p>
    }
    .into_any()
}

/// The set's page, or why the link's code is no set.
pub fn with_set(code: &str, page: impl FnOnce(ExerciseSet) -> AnyView) -> AnyView {
    match read_students_code(code) {
        Ok(set) => page(set),
        Err(message) => broken_link("These exercises cannot be opened", message),
    }
}
