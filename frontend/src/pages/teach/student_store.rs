//! What a student's browser keeps of a set: who is working on it, and each one's answers.
//!
//! The keys leave out the teacher's words, so a link with a corrected title still finds the answers.

use graphmoot_core::learn::code::Coded;
use graphmoot_core::learn::{ExerciseSet, HandIn, Student};

use crate::browser::{store, stored};

fn student_key(set: &ExerciseSet) -> String {
    format!("student.{}", set.without_words().to_code())
}

fn work_key(set: &ExerciseSet, student: &Student) -> String {
    format!("work.{}.{}", set.without_words().to_code(), student.key())
}

/// The name is empty if nobody is working on the set.
pub fn stored_student(set: &ExerciseSet) -> Student {
    let first_release_key = format!("student.{}", set.to_code());
    let text = stored(&student_key(set)).or_else(|| stored(&first_release_key)).unwrap_or_default();
    let (name, id) = text.split_once('\n').unwrap_or((&text, ""));
    Student { name: name.to_owned(), id: id.to_owned() }
}

pub fn store_student(set: &ExerciseSet, student: &Student) {
    store(&student_key(set), &format!("{}\n{}", student.name, student.id));
}

pub fn stored_work(set: &ExerciseSet, student: &Student) -> Option<HandIn> {
    let first_release_key = format!("work.{}.{}", set.to_code(), student.name.to_lowercase());
    let code = stored(&work_key(set, student)).or_else(|| stored(&first_release_key))?;
    let begun = HandIn::from_code(&code).ok()?;
    let is_this_set = begun.set.without_words() == set.without_words();
    is_this_set.then(|| HandIn { set: set.clone(), student: student.clone(), ..begun })
}

/// Returns whether the browser took it.
pub fn store_work(hand_in: &HandIn) -> bool {
    store(&work_key(&hand_in.set, &hand_in.student), &hand_in.to_code())
}
