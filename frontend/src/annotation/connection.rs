//! A worker's link to the server, and what their browser stores: their secret, and labels that are not yet delivered.

use std::pin::pin;
use std::time::Duration;

use futures::future::{Either, select};
use gloo_net::http::Request;
use graphmoot_core::api::ErrorBody;
use graphmoot_core::study::{Prolific, Screen, Step, Submission};

use crate::browser::{random_id, sleep, store, stored};
use crate::io::as_sentence;

const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(Debug, thiserror::Error)]
pub enum SendError {
    /// Sending the step again would not help.
    #[error("{}", as_sentence(.0))]
    Refused(String),
    /// The server may have come back with the wrong database, so a label stays in the outbox.
    #[error("{}", as_sentence(.0))]
    UnknownStudy(String),
    #[error("{}", as_sentence(.0))]
    ServerFailed(String),
    #[error("There is no connection.")]
    NoConnection,
}

impl SendError {
    pub fn is_temporary(&self) -> bool {
        matches!(self, Self::ServerFailed(_) | Self::NoConnection)
    }
}

#[derive(Clone)]
pub struct Connection {
    invitation: String,
    secret: String,
    /// What this worker's keys in the browser's storage start with.
    storage_key: String,
}

impl Connection {
    pub fn open(invitation: &str, prolific: Option<&Prolific>) -> Self {
        let participant = prolific.map_or("", |prolific| &prolific.pid);
        let storage_key = format!("work.{invitation}.{participant}");
        let secret = stored(&storage_key).unwrap_or_else(random_id);
        store(&storage_key, &secret);
        Self { invitation: invitation.to_owned(), secret, storage_key }
    }

    fn outbox_key(&self) -> String {
        format!("{}.outbox", self.storage_key)
    }

    pub fn outbox(&self) -> Vec<Submission> {
        stored(&self.outbox_key()).and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    fn store_outbox(&self, labels: &[Submission]) -> bool {
        serde_json::to_string(labels).is_ok_and(|text| store(&self.outbox_key(), &text))
    }

    /// Returns whether the browser stored it.
    pub fn add_to_outbox(&self, label: &Submission) -> bool {
        let mut labels = self.outbox();
        labels.push(label.clone());
        self.store_outbox(&labels)
    }

    pub fn remove_from_outbox(&self, label: &Submission) {
        let mut labels = self.outbox();
        labels.retain(|other| other.key != label.key);
        self.store_outbox(&labels);
    }

    /// Records that this version of the guidelines is shown, and returns the version that was shown before.
    pub fn record_guidelines(&self, version: usize) -> Option<usize> {
        let key = format!("{}.guidelines", self.storage_key);
        let before = stored(&key).and_then(|text| text.parse().ok());
        store(&key, &version.to_string());
        before
    }

    pub async fn post(&self, step: &Step) -> Result<Screen, SendError> {
        match select(pin!(self.post_without_timeout(step)), pin!(sleep(TIMEOUT))).await {
            Either::Left((reply, _)) => reply,
            Either::Right(_) => Err(SendError::NoConnection),
        }
    }

    async fn post_without_timeout(&self, step: &Step) -> Result<Screen, SendError> {
        let no_connection = |_| SendError::NoConnection;
        let request = Request::post(&format!("api/work/{}", self.invitation))
            .header("authorization", &format!("Bearer {}", self.secret))
            .json(step)
            .map_err(no_connection)?;
        let response = request.send().await.map_err(no_connection)?;
        if response.ok() {
            return response.json().await.map_err(no_connection);
        }
        // Only our own server can refuse a step, and not a proxy's error page.
        let body: ErrorBody = response.json().await.map_err(no_connection)?;
        Err(match response.status() {
            400 | 409 | 413 | 422 => SendError::Refused(body.error),
            403 => SendError::UnknownStudy(body.error),
            _ => SendError::ServerFailed(body.error),
        })
    }
}
