//! Asks a model for TAPE's prediction and explanation of every node.

use std::time::Instant;

use anyhow::Context;
use graphmoot_core::chat::{ChatRequest, FinishReason};
use graphmoot_core::dataset::{Dataset, Target};
use graphmoot_core::gmagent::{AnalysisSpec, Event, Explanation, ExplanationCost};

use super::log::Log;
use crate::asking::{Replies, Spending, ask_each};
use crate::models::revision_in;
use crate::runs::service_addresses::check_as_recorded;

/// One explanation for each node. That of a node without text is empty.
pub(super) async fn explain(
    log: &mut Log<'_>,
    spending: &mut Spending<'_>,
    dataset: &Dataset,
    spec: &AnalysisSpec,
) -> anyhow::Result<Vec<Explanation>> {
    let context = log.context;
    let question = log.state.question.clone();
    let started = Instant::now();
    let model = spec.tape_model.as_deref().context("TAPE needs a model")?;
    let nodes_with_text = dataset.nodes.iter().filter(|node| !node.text.is_empty());
    let request_about = |text: &str| ChatRequest {
        sampling: spec.settings.sampling,
        ..Explanation::request(&question, text, spec.settings.max_tokens)
    };
    let requests: Vec<_> = nodes_with_text.map(|node| request_about(&node.text)).collect();
    check_as_recorded(context, model).await?;
    let asking = ask_each(context.app, model, &requests, spending, "Explaining nodes for TAPE", &context.on_progress);
    let Replies { replies, asked, cached, usage } = asking.await.context("TAPE cannot go on")?;

    let model_revision = replies.iter().find_map(|reply| revision_in(&reply.settings)).map(str::to_owned);
    let cut_replies = replies.iter().filter(|reply| reply.finish_reason == FinishReason::Length).count();
    let mut replies = replies.iter();
    let mut explanations = Vec::new();
    for node in &dataset.nodes {
        let reply = if node.text.is_empty() { None } else { replies.next() };
        explanations.push(Explanation::read(&question, reply.map_or("", |reply| &reply.text)));
    }
    if log.state.explaining.is_none() {
        let without_prediction = match question.target {
            Target::Link => 0,
            _ => explanations.iter().filter(|explanation| explanation.ranking.is_empty()).count(),
        };
        let seconds = started.elapsed().as_secs_f64();
        let explaining = ExplanationCost {
            llm_calls: asked,
            cached,
            without_prediction,
            cut_replies,
            usage: usage.reported,
            unreported: usage.unreported,
            seconds,
            model_revision,
        };
        log.record(Event::Explained { explaining }).await?;
    }
    Ok(explanations)
}
