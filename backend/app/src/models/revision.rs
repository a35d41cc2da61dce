//! The revision of a local model, as each of its replies records it.

use graphmoot_core::chat::Reply;
use serde_json::Value;

pub(super) const REVISION_SETTING: &str = "model_revision";

/// `None` for the settings of a service's reply, and of a reply from release 0.1.0.
pub fn revision_in(settings: &Value) -> Option<&str> {
    settings[REVISION_SETTING].as_str()
}

/// Whether a cached reply may stand in for the model, which is now at `revision`.
pub fn is_of_revision(reply: &Reply, revision: Option<&str>) -> bool {
    revision_in(&reply.settings).is_none_or(|own| Some(own) == revision)
}
