//! A teacher's sets and hand-ins as one text file. It has a code on each line, so damage to one loses no other.

use super::exercise_set::{ExerciseError, ExerciseSet};
use super::mail::{CLOSING, find_codes};
use crate::learn::code::{CodeError, Coded};

const FIRST_LINE: &str = "Exercise sets and hand-ins. Open this file on Graphmoot's Teach page. Keep it from students.";
const SET_OPENING: &str = "graphmoot-set:";

/// `set_codes` are the teacher's codes, and `hand_ins` are texts from [`super::HandIn::to_text`].
pub fn class_file(set_codes: &[String], hand_ins: &[String]) -> String {
    let mut lines = vec![FIRST_LINE.to_owned()];
    lines.extend(set_codes.iter().map(|code| format!("{SET_OPENING}{code}{CLOSING}")));
    lines.extend_from_slice(hand_ins);
    lines.join("\n") + "\n"
}

pub fn is_class_file(text: &str) -> bool {
    text.starts_with(FIRST_LINE)
}

/// The file's sets. [`super::HandIn::find_all`] finds its hand-ins.
pub fn find_sets(text: &str) -> Vec<Result<ExerciseSet, CodeError<ExerciseError>>> {
    find_codes(text, SET_OPENING).iter().map(|code| ExerciseSet::from_code(code)).collect()
}
