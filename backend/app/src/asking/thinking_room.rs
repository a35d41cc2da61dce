//! Raises the limit on a reply's tokens for a model that uses them up on thinking.

use std::collections::HashMap;

use graphmoot_core::chat::{ChatRequest, Reply, split_reasoning};
use graphmoot_core::wording::thousands;

use crate::models::ConnectedModel;

const GROWTH: u32 = 4;
const MAX_TOKENS: u32 = 16_384;
const MAX_UNANSWERED_IN_A_ROW: u32 = 3;

#[derive(Debug, thiserror::Error)]
#[error(
    "the model thought for {} tokens without answering, {MAX_UNANSWERED_IN_A_ROW} times in a row. Lower its reasoning \
     effort (--reasoning-effort), set a higher limit (--max-tokens), or choose another model",
    thousands(MAX_TOKENS.into())
)]
pub(super) struct NeverAnswers;

#[derive(Default)]
pub(super) struct ThinkingRoom {
    /// Otherwise every request keeps its own limit.
    pub is_given: bool,
    /// By the model's identity.
    raised_limits: HashMap<String, u32>,
    /// The replies in a row that used up the highest limit with no answer, by the model's identity.
    unanswered: HashMap<String, u32>,
}

impl ThinkingRoom {
    /// The limit to ask again with, if this reply needed more room and may have it.
    pub fn higher_limit(&self, request: &ChatRequest, reply: &Reply) -> Option<u32> {
        let may_grow = self.is_given && request.max_tokens < MAX_TOKENS;
        (may_grow && reply.was_cut_by_thinking()).then(|| MAX_TOKENS.min(GROWTH * request.max_tokens))
    }

    /// Notes a reply. Fails if the model keeps using up the highest limit with no answer.
    pub fn check_for_answers(
        &mut self,
        model: &ConnectedModel,
        request: &ChatRequest,
        reply: &Reply,
    ) -> Result<(), NeverAnswers> {
        if !self.is_given || self.higher_limit(request, reply).is_some() {
            return Ok(());
        }
        let is_unanswered = reply.was_cut_by_thinking() && split_reasoning(&reply.text).answer.is_empty();
        let count = self.unanswered.entry(model.profile.identity.clone()).or_default();
        *count = if is_unanswered { *count + 1 } else { 0 };
        if *count < MAX_UNANSWERED_IN_A_ROW { Ok(()) } else { Err(NeverAnswers) }
    }

    /// The model has needed this limit, and its service has taken it.
    pub fn remember(&mut self, model: &ConnectedModel, max_tokens: u32) {
        let limit = self.raised_limits.entry(model.profile.identity.clone()).or_default();
        *limit = max_tokens.max(*limit);
    }

    /// Gives a new request the room that earlier ones needed, so that it is not paid for twice.
    pub fn apply(&self, model: &ConnectedModel, request: &mut ChatRequest) {
        if let Some(&limit) = self.raised_limits.get(&model.profile.identity) {
            request.max_tokens = request.max_tokens.max(limit);
        }
    }
}
