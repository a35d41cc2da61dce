//! The entry for a study's workers, who may be on a phone and need nothing else.

use graphmoot_frontend::annotation;
use graphmoot_frontend::browser::Route;
use graphmoot_frontend::components::shell;

fn main() {
    shell::mount("annotator", |route| match route {
        Route::Work(invitation) if !invitation.is_empty() => annotation::work(&invitation),
        _ => shell::no_such_page(),
    });
}
