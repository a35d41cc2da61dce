//! The entry for what a student works through: the lessons and a teacher's exercises.

use graphmoot_frontend::browser::{Route, is_embedded};
use graphmoot_frontend::components::shell;
use graphmoot_frontend::pages::{embed, lessons, teach};

fn main() {
    shell::mount("course", |route| {
        let page = match route {
            Route::Lessons => lessons::list(),
            Route::Lesson { id, step } => lessons::lesson(id, step),
            Route::Exercises(code) => teach::exercises(&code),
            _ => shell::no_such_page(),
        };
        if is_embedded() { embed::with_link_to_site(page) } else { page }
    });
}
