//! Asks a service which models it has. That costs nothing.

use std::time::Duration;

use graphmoot_core::api::ServiceModel;
use graphmoot_core::wording::clipped;

use super::endpoint::Endpoint;
use super::failure::Failure;
use super::response::{read_whole, status_failure, unless_silent};
use crate::chat_model::{ChatError, ChatErrorKind};
use crate::protocols::read_model_list;

const TIME_LIMIT: Duration = Duration::from_secs(30);

/// Sorted by id, and with their prices where the service gives those.
pub async fn list_models(endpoint: &Endpoint) -> Result<Vec<ServiceModel>, ChatError> {
    let client = endpoint.client()?;
    let listed = unless_silent(TIME_LIMIT, fetch_list(&client, endpoint)).await.and_then(|listed| listed);
    listed.map_err(|failure| {
        let message = endpoint.redact(&format!("{}: {failure}", endpoint.base_address()));
        ChatError::unbilled(ChatErrorKind::Unusable, message)
    })
}

async fn fetch_list(client: &reqwest::Client, endpoint: &Endpoint) -> Result<Vec<ServiceModel>, Failure> {
    let response = client.get(endpoint.models_url()).send().await.map_err(|error| Failure::from_transport(&error))?;
    if !response.status().is_success() {
        return Err(status_failure(endpoint, response, TIME_LIMIT).await);
    }
    let body = read_whole(response, TIME_LIMIT).await?;
    let text = endpoint.redact(&String::from_utf8_lossy(&body));
    let json = serde_json::from_str(&text).unwrap_or_default();
    read_model_list(&json).ok_or_else(|| Failure::NotAModelList { excerpt: clipped(&text, 80) })
}
