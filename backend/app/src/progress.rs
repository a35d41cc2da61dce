//! How long work tells its caller how far it has come.

use std::sync::Arc;

use graphmoot_core::api::Progress;

pub type OnProgress = Arc<dyn Fn(Progress) + Send + Sync>;

pub fn ignore_progress() -> OnProgress {
    Arc::new(|_| ())
}
