//! The revisions of the local models that an analysis has asked.

use std::collections::BTreeMap;

use graphmoot_core::gmagent::{AnalysisSpec, AnalysisState, Turn};

use crate::models::revision_in;

/// By the models' specs. A service has no entry, and nor has a model that has not replied yet.
pub(super) fn model_revisions(state: &AnalysisState, spec: &AnalysisSpec) -> BTreeMap<String, String> {
    let rounds = || state.debates.values().flat_map(|debate| &debate.rounds);
    let revisions = [
        (&spec.tape_model, state.explaining.as_ref().and_then(|explaining| explaining.model_revision.as_deref())),
        (&spec.summary_model, rounds().map(|round| &round.summary).find_map(revision_of)),
        (&spec.model, rounds().flat_map(|round| &round.experts).find_map(revision_of)),
    ];
    revisions.into_iter().filter_map(|(model, revision)| Some((model.clone()?, revision?.to_owned()))).collect()
}

fn revision_of(turn: &Turn) -> Option<&str> {
    turn.attempts.iter().find_map(|attempt| revision_in(&attempt.reply.as_ref()?.settings))
}
