//! Asks a model one item.

use std::sync::Arc;

use axum::Json;
use axum::extract::State;
use axum::response::sse::{Event, KeepAlive};
use axum::response::{IntoResponse, Sse};
use futures::StreamExt;
use graphmoot_core::api::{AskItem, DEFAULT_MAX_TOKENS, ReplyUpdate};
use graphmoot_core::chat::{ChatRequest, Delta, Reply};
use graphmoot_core::modqa::Problem;
use graphmoot_core::modqa::generate::Examples;
use tokio::sync::mpsc::{UnboundedSender, unbounded_channel};

use super::caller::Caller;
use super::error::ApiResult;
use super::server::Server;
use crate::access::allowance::{self, Reservation};
use crate::asking::{Spending, ask_one, expected_reasoning};
use crate::blocking::blocking;
use crate::config::Visitors;
use crate::context::App;
use crate::models::{ChatOptions, LocalSpec};
use crate::refusal::Refusal;

/// A small model that has fallen into a loop would keep its asker waiting for minutes.
const LOCAL_MAX_TOKENS: u32 = 1024;
const MAX_VISITORS_NODES: u32 = 100;

/// Asks a model one item, and streams its reply.
///
/// Closing the connection cancels the request.
#[utoipa::path(
    post, path = "/api/playground/replies", tag = "benchmarks", request_body = AskItem,
    responses((
        status = OK, description = "Server-sent events. The schema is that of each event's `data`.",
        body = ReplyUpdate, content_type = "text/event-stream",
    )),
)]
pub async fn ask_item(
    State(server): State<Server>,
    caller: Caller,
    Json(AskItem { model, problem, prompting }): Json<AskItem>,
) -> ApiResult<impl IntoResponse> {
    let app = server.app;
    let is_owner = caller.is_owner;
    let visitors = app.models.visitors();
    if is_owner {
        app.models.check_offered(&model)?;
    } else {
        check_visitors_item(visitors, &model, &problem)?;
    }
    let write_prompt = move || problem.solve().map(|trace| Examples::new(0).prompt(&problem, &trace, prompting));
    let prompt = blocking(write_prompt).await?.map_err(Refusal::invalid)?;
    let mut reservation = None;
    let mut max_tokens = DEFAULT_MAX_TOKENS;
    if !is_owner {
        let extra_tokens = expected_reasoning(&app, &model, None).await?.extra_tokens;
        reservation = Some(Reservation::make(&app.store, visitors, caller.network, &prompt, extra_tokens).await?);
        max_tokens = allowance::REPLY_TOKENS;
    }
    if LocalSpec::of(&model).is_some() {
        max_tokens = LOCAL_MAX_TOKENS;
    }
    let request = ChatRequest::free_text(prompt, max_tokens);
    let (sender, mut updates) = unbounded_channel();
    tokio::spawn(async move {
        tokio::select! {
            result = stream_reply(&app, &model, request, reservation, &sender) => {
                let _ = sender.send(last_update(result, is_owner));
            }
            () = sender.closed() => {}
        }
    });
    let updates = futures::stream::poll_fn(move |context| updates.poll_recv(context));
    let events = updates.map(|update| Event::default().json_data(update));
    Ok(Sse::new(events.take_until(server.shutdown.cancelled_owned())).keep_alive(KeepAlive::default()))
}

/// A visitor's request has a `reservation`. It waits behind the owner's, and is told nothing of downloads.
async fn stream_reply(
    app: &App,
    model: &str,
    request: ChatRequest,
    reservation: Option<Reservation>,
    updates: &UnboundedSender<ReplyUpdate>,
) -> anyhow::Result<Reply> {
    let is_owner = reservation.is_none();
    let progress_updates = updates.clone();
    let on_progress = Arc::new(move |progress| {
        if is_owner {
            let _ = progress_updates.send(ReplyUpdate::Progress(progress));
        }
    });
    let on_delta = |delta| {
        let _ = updates.send(match delta {
            Delta::Text(text) => ReplyUpdate::Text(text),
            Delta::Reasoning(text) => ReplyUpdate::Reasoning(text),
            Delta::Restart => ReplyUpdate::Restart,
        });
    };
    let options = ChatOptions { is_interactive: is_owner, ..ChatOptions::default() };
    let limits = reservation.as_ref().map(Reservation::limits).unwrap_or_default();
    let mut spending = Spending::unstored(&app.store, &limits).with_room_to_think(is_owner);
    let result = match app.models.connect(model, options, on_progress).await {
        Ok(model) => ask_one(model, request, &mut spending, &on_delta).await,
        Err(error) => Err(error),
    };
    match (reservation, &result) {
        (Some(reservation), Ok(_)) => reservation.settle(&app.store, spending.committed()).await?,
        (Some(reservation), Err(_)) => reservation.refund(&app.store, spending.is_likely_billed()).await?,
        (None, _) => {}
    }
    result
}

fn last_update(result: anyhow::Result<Reply>, is_owner: bool) -> ReplyUpdate {
    match result {
        Ok(reply) => ReplyUpdate::Done(reply),
        Err(error) if is_owner => ReplyUpdate::Failed(format!("{error:#}")),
        // The cause may name the endpoint or the owner's account.
        Err(error) => {
            tracing::warn!("a visitor's request failed: {error:#}");
            ReplyUpdate::Failed("the model cannot be asked just now".to_owned())
        }
    }
}

fn check_visitors_item(visitors: &Visitors, model: &str, problem: &Problem) -> Result<(), Refusal> {
    let allowed_model = visitors.model.as_deref().unwrap_or_default();
    if model != allowed_model {
        return Err(Refusal::Forbidden(format!("visitors may ask only {allowed_model}")));
    }
    // Names are the one place where a visitor's own words could reach the model.
    if problem.names.is_some() {
        return Err(Refusal::forbidden("a visitor's item cannot have custom node names"));
    }
    if problem.graph.nodes > MAX_VISITORS_NODES || problem.operations.len() > MAX_VISITORS_NODES as usize {
        let cause = format!("a visitor's item may have {MAX_VISITORS_NODES} nodes, and as many operations");
        return Err(Refusal::Forbidden(cause));
    }
    Ok(())
}
