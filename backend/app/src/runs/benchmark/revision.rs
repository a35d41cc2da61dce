//! Keeps a resumed benchmark run on the revision of its model that it began with.

use graphmoot_core::modqa::run::Event;

use crate::models::{LocalSpec, at_revision, revision_in};
use crate::store::Store;

const EVENTS_A_QUERY: u32 = 100;

/// The spec of the model, pinned to the revision that gave the run's answers so far.
pub(super) async fn pinned_model(store: &Store, run: &str, model: &str) -> anyhow::Result<String> {
    if LocalSpec::of(model).is_none() {
        return Ok(model.to_owned());
    }
    let mut last_sequence = 0;
    loop {
        let events = store.events(run, last_sequence, EVENTS_A_QUERY).await?;
        if events.is_empty() {
            return Ok(model.to_owned());
        }
        for (sequence, Event::Answered(answered)) in events {
            if let Some(revision) = revision_in(&answered.settings) {
                return Ok(at_revision(model, Some(revision)));
            }
            last_sequence = sequence;
        }
    }
}
