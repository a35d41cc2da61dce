//! What every handler shares.

use std::sync::Arc;

use tokio::sync::Mutex;
use tokio_util::sync::CancellationToken;

use super::run_files::RunFiles;
use super::turns::Turns;
use crate::context::App;
use crate::runs::analysis::revising::Reviser;
use crate::worker::Queue;

#[derive(Clone)]
pub struct Server {
    pub(super) app: Arc<App>,
    pub(super) queue: Queue,
    /// How many runs this process works on at once. With 0, its own memory limits no run.
    pub(super) runs_at_once: u16,
    /// Ends the streams, which would otherwise keep the server from stopping.
    pub(super) shutdown: CancellationToken,
    /// Of the run whose graph was changed last.
    pub(super) reviser: Arc<Mutex<Option<Arc<Reviser>>>>,
    /// For visitors who read published runs.
    pub(super) reader_turns: Arc<Turns>,
    pub(super) sign_in_turns: Arc<Turns>,
    pub(super) run_files: Arc<RunFiles>,
}

impl Server {
    pub fn new(app: Arc<App>, queue: Queue, runs_at_once: u16, shutdown: CancellationToken) -> Self {
        Self {
            app,
            queue,
            runs_at_once,
            shutdown,
            reviser: Arc::default(),
            // A lecture hall may share one address, and open a run at the same moment.
            reader_turns: Arc::new(Turns::new(2, 1000)),
            sign_in_turns: Arc::new(Turns::new(1, 8)),
            run_files: Arc::default(),
        }
    }
}
