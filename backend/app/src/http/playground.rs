//! Asks a model one item.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use futures::StreamExt;
use futures::future::OptionFuture;
use graphmoot_core::api::{AskItem, DEFAULT_MAX_TOKENS, ReplyUpdate};
use graphmoot_core::chat::{ChatRequest, Delta};
use graphmoot_core::modqa::Problem;
use graphmoot_core::modqa::generate::Examples;

use super::Server;
use super::access::Caller;
use super::error::ApiResult;
use crate::allowance::{self, Visitors};
use crate::app::{Refusal, blocking};
use crate::models::Asking;

/// A small model that has fallen into a loop would keep its asker waiting for minutes.
const LOCAL_MAX_TOKENS: u32 = 1024;
const MAX_VISITORS_NODES: u32 = 100;

/// Streams a model's reply to one item. Closing the connection cancels the request.
#[utoipa::path(post, path = "/api/playground/replies", responses((status = OK, body = ReplyUpdate, content_type = "text/event-stream")))]
pub async fn ask_item(
    State(server): State<Server>,
    caller: Caller,
    Json(AskItem { model, problem, prompting }): Json<AskItem>,
) -> ApiResult<impl IntoResponse> {
    let allowance = Some(server.app.models.visitors()).filter(|_| !caller.access.is_owner);
    match allowance {
        Some(allowance) => check_visitors_item(allowance, &model, &problem)?,
        None => server.app.models.check_offered(&model)?,
    }
    let prompt =
        blocking(move || problem.solve().map(|trace| Examples::new(0).prompt(&problem, &trace, prompting))).await?;
    let prompt = prompt.map_err(|error| Refusal::Invalid(error.to_string()))?;
    let reservation = OptionFuture::from(allowance.map(|it| it.reserve(&server.app.store, caller.network, &prompt)))
        .await
        .transpose()?;
    let max_tokens = match reservation {
        _ if model.starts_with("local/") => LOCAL_MAX_TOKENS,
        Some(_) => allowance::REPLY_TOKENS,
        None => DEFAULT_MAX_TOKENS,
    };
    let request = ChatRequest::free_text(prompt, max_tokens);
    let is_owner = caller.access.is_owner;
    let (sender, mut updates) = tokio::sync::mpsc::unbounded_channel();
    let shutdown = server.shutdown.clone();
    tokio::spawn(async move {
        let progress = sender.clone();
        let on_progress = Arc::new(move |update| drop(is_owner.then(|| progress.send(ReplyUpdate::Progress(update)))));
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
                .connect(&model, Asking { is_interactive: is_owner, ..Asking::default() }, on_progress)
                .await?;
            let reply = model.chat(&request, &on_delta).await?;
            if let Some((reservation, usage)) = reservation.zip(reply.usage) {
                reservation.settle(&server.app.store, usage).await?;
            }
            anyhow::Ok(reply)
        };
        // The cause may name the endpoint or the owner's account.
        let failure = |error: anyhow::Error| {
            if is_owner {
                ReplyUpdate::Failed(format!("{error:#}"))
            } else {
                tracing::warn!("a visitor's request failed: {error:#}");
                ReplyUpdate::Failed("the model cannot be asked just now".to_owned())
            }
        };
        tokio::select! {
            reply = asking => drop(sender.send(reply.map_or_else(failure, ReplyUpdate::Done))),
            () = sender.closed() => {}
        }
    });
    let events = futures::stream::poll_fn(move |context| updates.poll_recv(context))
        .map(|update| Event::default().json_data(update));
    Ok(Sse::new(events.take_until(shutdown.cancelled_owned())).keep_alive(KeepAlive::default()))
}

/// Names are the one place where a visitor's own words could reach the model.
fn check_visitors_item(visitors: &Visitors, model: &str, problem: &Problem) -> Result<(), Refusal> {
    let lent = visitors.model.as_deref().unwrap_or_default();
    let refusal = match problem {
        _ if model != lent => format!("visitors may ask only {lent}"),
        Problem { names: Some(_), .. } => "a visitor's item cannot have names of its own".to_owned(),
        _ if problem.graph.nodes > MAX_VISITORS_NODES || problem.operations.len() > MAX_VISITORS_NODES as usize => {
            format!("a visitor's item may have {MAX_VISITORS_NODES} nodes, and as many operations")
        }
        _ => return Ok(()),
    };
    Err(Refusal::Forbidden(refusal))
}
