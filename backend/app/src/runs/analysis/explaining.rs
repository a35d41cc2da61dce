//! Asks a model for TAPE's prediction and explanation of every node.

use std::time::Instant;

use anyhow::Context;
use graphmoot_core::api::AnalysisSpec;
use graphmoot_core::dataset::{Dataset, Target};
use graphmoot_core::gmagent::{Event, Explaining, Explanation};

use super::Log;
use crate::runs::asking::{Replies, ask_all};

pub(super) async fn explain(
    log: &mut Log<'_>,
    dataset: &Dataset,
    spec: &AnalysisSpec,
) -> anyhow::Result<Vec<Explanation>> {
    let work = log.work;
    let question = log.state.question.clone();
    let started = Instant::now();
    let model = spec.tape_model.as_deref().context("TAPE needs a model")?;
    let texts = || dataset.nodes.iter().map(|node| node.text.as_str());
    let request = |text| Explanation::request(&question, text, spec.settings.max_tokens);
    let requests: Vec<_> = texts().filter(|text| !text.is_empty()).map(request).collect();
    let asking = ask_all(work.app, model, &requests, &mut log.spending, ("Explaining nodes for TAPE", &work.report));
    let Replies { replies, asked, cached, usage } = asking.await.context("TAPE cannot go on")?;
    let mut replies = replies.iter().map(|reply| reply.text.as_str());
    let read =
        |text: &str| Explanation::read(&question, if text.is_empty() { "" } else { replies.next().unwrap_or("") });
    let explanations: Vec<Explanation> = texts().map(read).collect();
    if log.state.explaining.is_none() {
        let lacks_class =
            |explanation: &&Explanation| question.target != Target::Link && explanation.ranking.is_empty();
        let without_prediction = explanations.iter().filter(lacks_class).count();
        let seconds = started.elapsed().as_secs_f64();
        let explaining = Explaining { llm_calls: asked, cached, without_prediction, usage, seconds };
        log.record(vec![Event::Explained { explaining }]).await?;
    }
    Ok(explanations)
}
