//! Asks a model one item.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use futures::StreamExt;
use graphmoot_core::api::{AskItem, DEFAULT_MAX_TOKENS, ReplyUpdate};
use graphmoot_core::chat::{ChatRequest, Delta};
use graphmoot_core::modqa::generate::Examples;

use super::Server;
use super::error::ApiResult;
use crate::app::{Refusal, blocking};
use crate::models::Asking;

/// A small model that has fallen into a loop would keep its asker waiting for minutes.
const LOCAL_MAX_TOKENS: u32 = 1024;

/// Streams a model's reply to one item. Closing the connection cancels the request.
#[utoipa::path(post, path = "/api/playground/replies", responses((status = OK, body = ReplyUpdate, content_type = "text/event-stream")))]
pub async fn ask_item(
    State(server): State<Server>,
    Json(AskItem { model, problem, prompting }): Json<AskItem>,
) -> ApiResult<impl IntoResponse> {
    server.app.models.check_offered(&model)?;
    let prompt =
        blocking(move || problem.solve().map(|trace| Examples::new(0).prompt(&problem, &trace, prompting))).await?;
    let prompt = prompt.map_err(|error| Refusal::Invalid(error.to_string()))?;
    let request =
        ChatRequest::free_text(prompt, if model.starts_with("local/") { LOCAL_MAX_TOKENS } else { DEFAULT_MAX_TOKENS });
    let (sender, mut updates) = tokio::sync::mpsc::unbounded_channel();
    let shutdown = server.shutdown.clone();
    tokio::spawn(async move {
        let progress = sender.clone();
        let on_progress = Arc::new(move |update| drop(progress.send(ReplyUpdate::Progress(update))));
        let on_delta = |delta| {
            let _ = sender.send(match delta {
                Delta::Text(text) => ReplyUpdate::Text(text),
                Delta::Restart => ReplyUpdate::Restart,
            });
        };
        let asking = async {
            let model = server
                .app
                .models
                .connect(&model, Asking { is_interactive: true, ..Asking::default() }, on_progress)
                .await?;
            anyhow::Ok(model.chat(&request, &on_delta).await?)
        };
        tokio::select! {
            reply = asking => drop(sender.send(reply.map_or_else(|error| ReplyUpdate::Failed(format!("{error:#}")), ReplyUpdate::Done))),
            () = sender.closed() => {}
        }
    });
    let events = futures::stream::poll_fn(move |context| updates.poll_recv(context))
        .map(|update| Event::default().json_data(update));
    Ok(Sse::new(events.take_until(shutdown.cancelled_owned())).keep_alive(KeepAlive::default()))
}
