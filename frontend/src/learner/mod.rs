//! What the playground, the lessons and the exercises all put before a learner.

mod answer;
mod answer_form;
mod answer_matrix;
mod goal_form;
mod matrix_draft;
mod replies;
mod statement;

pub use answer_form::AnswerForm;
pub use goal_form::goal_form;
pub use replies::{Origin, prompting_title, recordings, reply_card, reply_frame};
pub use statement::{exercise_task, statement, task};
