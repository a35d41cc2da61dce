//! Turns tch's panics into errors.

use std::panic::{AssertUnwindSafe, catch_unwind};

use crate::error::ModelError;

/// tch's operators panic where libtorch fails, as when memory runs out. That should fail one job, and not the thread.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, ModelError>) -> Result<T, ModelError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map_or("no message", String::as_str);
        Err(ModelError::Libtorch { message: libtorch_message(text).to_owned() })
    })
}

/// tch panics with the `Debug` form of its error: `… Torch("message\nC++ stack")`.
fn libtorch_message(panic_text: &str) -> &str {
    let quoted = panic_text.split_once("Torch(\"").map_or(panic_text, |(_, quoted)| quoted);
    quoted.split_once("\\n").map_or(quoted, |(first_line, _)| first_line)
}
