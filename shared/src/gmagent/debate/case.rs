//! The subject of one debate.

use super::prompts::answer_words;
use crate::chat::{ChatRequest, FormLine};
use crate::dataset::{Answer, CaseId, Question};
use crate::gmagent::gnn::GnnOutputs;
use crate::gmagent::settings::Settings;

/// One node or pair, with everything that its debate depends on.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub id: CaseId,
    pub question: &'a Question,
    pub gnns: &'a GnnOutputs,
    /// Whether the GNNs cast ballots beside the experts.
    pub gnns_vote: bool,
    /// Each expert's weight in the checked vote, once the panel has passed its check.
    pub trust: Option<&'a [f64]>,
    pub settings: &'a Settings,
}

impl Case<'_> {
    pub(super) fn words(&self, answer: &Answer) -> String {
        answer_words(self.question, answer)
    }

    pub(super) fn request(&self, prompt: String, form: Vec<FormLine>) -> ChatRequest {
        ChatRequest {
            form,
            sampling: self.settings.sampling,
            ..ChatRequest::free_text(prompt, self.settings.max_tokens)
        }
    }
}
