//! Keeps a resumed benchmark run on the revision of its model that it began with.

use futures::TryStreamExt;
use graphmoot_core::modqa::run::Event;

use crate::models::{LocalSpec, at_revision, revision_in};
use crate::store::Store;

/// The spec of the model, pinned to the revision that gave the run's answers so far.
pub(super) async fn pinned_model(store: &Store, run: &str, model: &str) -> anyhow::Result<String> {
    if LocalSpec::of(model).is_none() {
        return Ok(model.to_owned());
    }
    let mut events = store.benchmark_events(run);
    while let Some(Event::Answered(answered)) = events.try_next().await? {
        if let Some(revision) = revision_in(&answered.settings) {
            return Ok(at_revision(model, Some(revision)));
        }
    }
    Ok(model.to_owned())
}
