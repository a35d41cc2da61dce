//! Raises the limit on a reply's tokens for a model that uses them up on thinking.

use std::collections::HashMap;

use graphmoot_core::chat::{ChatRequest, Reply};

use crate::models::ConnectedModel;

const GROWTH: u32 = 4;
const MAX_TOKENS: u32 = 16_384;

#[derive(Default)]
pub(super) struct ThinkingRoom {
    /// Otherwise every request keeps its own limit.
    pub is_given: bool,
    /// By the model's identity.
    raised_limits: HashMap<String, u32>,
}

impl ThinkingRoom {
    /// The limit to ask again with, if this reply needed more room and may have it.
    pub fn higher_limit(&self, request: &ChatRequest, reply: &Reply) -> Option<u32> {
        let may_grow = self.is_given && request.max_tokens < MAX_TOKENS;
        (may_grow && reply.was_cut_by_thinking()).then(|| MAX_TOKENS.min(GROWTH * request.max_tokens))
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
