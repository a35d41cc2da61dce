//! Has a second model, the extractor, restate the responses that the grader cannot read.

use graphmoot_core::chat::{FinishReason, Limits, Reply, UsageTotal, split_reasoning};
use graphmoot_core::modqa::run::Answered;
use graphmoot_core::modqa::{Outcome, Restatement, restating_request};

use crate::asking::{Asking, Spending, try_each};
use crate::context::App;
use crate::progress::OnProgress;
use crate::store::Grade;

/// So many responses are in memory at once.
const RESPONSES_AT_ONCE: usize = 500;
/// So many failures in a row mean that the service is down, and not that the responses are at fault.
const MAX_FAILURES_IN_A_ROW: usize = 25;

pub struct Extractor {
    pub model: String,
    pub max_tokens: u32,
    pub limits: Limits,
}

/// What came of the unreadable responses.
#[derive(Default)]
pub struct Tally {
    pub unreadable: usize,
    pub correct: usize,
    pub wrong: usize,
    /// The extractor found no answer either.
    pub unclear: usize,
    pub usage: UsageTotal,
    /// Why the first response that got no whole reply did not.
    pub first_failure: Option<String>,
}

impl Tally {
    /// How many responses got no whole reply, or were not asked about.
    pub fn left(&self) -> usize {
        self.unreadable - self.correct - self.wrong - self.unclear
    }
}

/// Each restatement replaces any earlier one. After an error, those that had come are stored and in the tally.
pub async fn restate_unreadable(
    app: &App,
    run: &str,
    extractor: &Extractor,
    on_progress: &OnProgress,
    tally: &mut Tally,
) -> anyhow::Result<()> {
    let mut rows = app.store.rows(run).await?;
    rows.retain(|row| row.outcome == Outcome::Unreadable || row.is_restated);
    tally.unreadable = rows.len();
    let mut spending = Spending::unstored(&app.store, &extractor.limits).with_room_to_think(true);
    for chunk in rows.chunks(RESPONSES_AT_ONCE) {
        let mut answers = Vec::new();
        let mut requests = Vec::new();
        for row in chunk {
            let (_, graded) = app.store.graded_item(run, &row.item).await?;
            let answered = graded.answered;
            requests.push(restating_request(&answered.item.problem, &answered.response, extractor.max_tokens));
            answers.push(answered);
        }
        let asking =
            Asking { model: &extractor.model, activity: "Restating", max_failures_in_a_row: MAX_FAILURES_IN_A_ROW };
        let tried = try_each(app, asking, &requests, &mut spending, on_progress).await?;
        tally.usage += tried.usage;
        tally.first_failure = tally.first_failure.take().or(tried.first_failure);
        let mut changed = Vec::new();
        for (answered, reply) in answers.into_iter().zip(tried.replies) {
            let Some(reply) = reply else { continue };
            changed.extend(restated(answered, &reply, extractor, tally)?);
        }
        app.store.add_answers(run, changed, None).await?;
        tried.ending?;
    }
    Ok(())
}

/// The answer with its restatement and its new grade. `None` if there is nothing new to store.
fn restated(
    mut answered: Answered,
    reply: &Reply,
    extractor: &Extractor,
    tally: &mut Tally,
) -> anyhow::Result<Option<(Answered, Grade)>> {
    if reply.finish_reason != FinishReason::Stop {
        let cause = match reply.finish_reason {
            FinishReason::Length => "the extractor's reply reached its token limit",
            _ => "the extractor refused to reply",
        };
        tally.first_failure.get_or_insert_with(|| cause.to_owned());
        return Ok(None);
    }
    let restatement = Some(Restatement { model: extractor.model.clone(), text: split_reasoning(&reply.text).answer });
    let is_new = answered.restated != restatement;
    answered.restated = restatement;
    let grade = Grade::of(&answered)?;
    match grade.row.outcome {
        Outcome::Correct => tally.correct += 1,
        Outcome::Wrong => tally.wrong += 1,
        _ => tally.unclear += 1,
    }
    Ok(is_new.then_some((answered, grade)))
}
