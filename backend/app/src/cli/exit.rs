//! How the process ends.

use std::fmt::Display;
use std::io::Write;

#[derive(Clone, Copy)]
pub enum ExitStatus {
    Success = 0,
    Failure = 1,
    /// By a cap.
    Paused = 3,
    Interrupted = 130,
}

/// For an error after long work: the cause, and then how to get that work back.
pub fn with_recovery(cause: impl Display, recovery: &str) -> anyhow::Error {
    let cause = format!("{cause:#}");
    anyhow::anyhow!("{}. {recovery}", cause.trim_end().trim_end_matches('.'))
}

/// Runs no exit handlers: they would dismantle libtorch while the model thread is still in the middle of a step.
pub fn exit(status: ExitStatus) -> ! {
    let _ = std::io::stdout().flush();
    signal_hook::low_level::exit(status as i32)
}
