//! A local language model that serves many requests at once.

mod adapter;
mod attention;
mod cache;
mod config;
mod inspection;
mod int8_cache;
mod llama;
mod projection;
mod reply;
#[cfg(test)]
mod tests;
mod tuner;
#[cfg(test)]
mod tuning_tests;
mod vocabulary;

use std::collections::VecDeque;

use graphmoot_core::chat::ChatRequest;
use tch::Device;
use tokio::sync::mpsc::UnboundedSender;

use crate::{Generation, Manner, ModelError, ModelFiles, Priority};
use cache::{Slot, TokenCache};
pub use inspection::{logits_after, perplexity, prompt_tokens};
use llama::Llama;
use projection::Precision;
use reply::Draft;
pub use tuner::{TuningJob, tune};
use vocabulary::Vocabulary;

/// Prompts are read this many tokens at a time, so that other work gets its turn between.
const CHUNK_TOKENS: usize = 256;
/// A request with no more than this to read joins the batch of those that are writing.
const BATCHED_TOKENS: usize = 24;
const MAX_BATCH: usize = 16;
/// Finished requests stay in the cache, for later prompts that start the same way, up to this many requests and tokens.
const REMEMBERED_REQUESTS: usize = 6;
const REMEMBERED_TOKENS: usize = 4096;

struct Request {
    draft: Draft,
    tip: Option<Slot>,
    priority: Priority,
    updates: UnboundedSender<Generation>,
    sent_bytes: usize,
}

pub(crate) struct Decoder {
    model: Llama,
    vocabulary: Vocabulary,
    cache: TokenCache,
    requests: Vec<Request>,
    remembered: VecDeque<Slot>,
}

pub(crate) fn check_config(folder: &std::path::Path) -> Result<(), ModelError> {
    config::Config::read(folder).map(drop)
}

impl Decoder {
    pub fn load(files: &ModelFiles, device: Device) -> Result<Self, ModelError> {
        let model = Llama::load(files, device, Precision::for_answering(device))?;
        let vocabulary = Vocabulary::load(&files.folder, &model.config)?;
        Ok(Self { cache: model.empty_cache(), model, vocabulary, requests: Vec::new(), remembered: VecDeque::new() })
    }

    /// That of its most urgent request, or `None` if it is idle.
    pub fn priority(&self) -> Option<Priority> {
        self.requests.first().map(|request| request.priority)
    }

    pub fn admit(
        &mut self,
        request: &ChatRequest,
        Manner { priority, thinks }: Manner,
        updates: UnboundedSender<Generation>,
    ) -> Result<(), ModelError> {
        let draft = Draft::new(request, thinks, &self.vocabulary, self.model.config.max_position_embeddings)?;
        self.requests.push(Request { draft, tip: None, priority, updates, sent_bytes: 0 });
        self.requests.sort_by_key(|request| request.priority);
        self.forget_the_oldest();
        Ok(())
    }

    pub fn fail_all(&mut self, error: &ModelError) {
        for request in self.requests.drain(..) {
            let _ = request.updates.send(Generation::Done(Err(error.clone())));
        }
        (self.cache, self.remembered) = (self.model.empty_cache(), VecDeque::new());
    }

    /// One forward pass: a chunk of one prompt, or the next token of every reply.
    pub fn step(&mut self) -> Result<(), ModelError> {
        self.requests.retain(|request| !request.updates.is_closed());
        let urgent = self.requests.iter().take_while(|request| Some(request.priority) == self.priority());
        let batch_size = urgent.count().min(MAX_BATCH);
        let batch = &mut self.requests[..batch_size];
        batch.iter_mut().for_each(|request| request.skip_cached(&self.cache));
        if let Some(reading) = batch.iter_mut().find(|request| request.draft.unread.len() > BATCHED_TOKENS) {
            reading.read(CHUNK_TOKENS.min(reading.draft.unread.len() - 1), &mut self.cache);
            let _ = self.model.forward(&mut self.cache, &[]);
        } else if batch_size > 0 {
            let wanted: Vec<Vec<Slot>> =
                batch.iter_mut().map(|request| request.read_to_next_decision(&mut self.cache)).collect();
            let logits = self.model.forward(&mut self.cache, &wanted.concat()).to(Device::Cpu);
            let row_counts: Vec<i64> = wanted.iter().map(|slots| slots.len() as i64).collect();
            for (request, logits) in batch.iter_mut().zip(logits.split_with_sizes(row_counts, 0)) {
                request.draft.advance(&logits, &self.vocabulary)?;
                request.send_new_text(&self.vocabulary);
            }
        }
        self.requests.retain(|request| {
            let Some(reply) = request.draft.finished(&self.vocabulary) else { return true };
            self.remembered.extend(request.tip);
            let _ = request.updates.send(Generation::Done(Ok(reply)));
            false
        });
        Ok(())
    }

    fn forget_the_oldest(&mut self) {
        while self.remembered.len() > REMEMBERED_REQUESTS
            || self.cache.lineage_size(self.remembered.iter().copied()) > REMEMBERED_TOKENS
        {
            self.remembered.pop_front();
        }
        let active = self.requests.iter_mut().filter_map(|request| request.tip.as_mut());
        let mut tips: Vec<&mut Slot> = active.chain(&mut self.remembered).collect();
        // Freeing slots copies all the others, so it waits until enough are unused.
        let needed = self.cache.lineage_size(tips.iter().map(|tip| **tip));
        if self.cache.len() > needed + CHUNK_TOKENS.max(needed / 3) {
            self.cache.keep_only(&mut tips);
        }
    }
}

impl Request {
    /// The last token is always read anew, since the cache holds no logits.
    fn skip_cached(&mut self, cache: &TokenCache) {
        while self.draft.unread.len() > 1
            && let Some(slot) = cache.find(self.tip, self.draft.unread[0])
        {
            self.tip = Some(slot);
            self.draft.skip_cached_token();
        }
    }

    fn read(&mut self, count: usize, cache: &mut TokenCache) {
        for token in self.draft.unread.drain(..count) {
            self.tip = Some(cache.add(self.tip, token));
        }
    }

    /// Returns the slots after which the draft needs logits.
    fn read_to_next_decision(&mut self, cache: &mut TokenCache) -> Vec<Slot> {
        self.read(self.draft.unread.len(), cache);
        let mut wanted = Vec::from_iter(self.tip);
        let first_branch = cache.len();
        for option in self.draft.options() {
            let mut parent = self.tip;
            for &token in &option[..option.len().saturating_sub(1)] {
                let shared = cache.find(parent, token).filter(|&slot| slot >= first_branch);
                parent = Some(shared.unwrap_or_else(|| cache.add(parent, token)));
                wanted.extend(parent);
            }
        }
        wanted
    }

    fn send_new_text(&mut self, vocabulary: &Vocabulary) {
        let text = self.draft.text(vocabulary);
        if let Some(new) = text.get(self.sent_bytes..).filter(|new| !new.is_empty()) {
            let _ = self.updates.send(Generation::Text(new.to_owned()));
            self.sent_bytes = text.len();
        }
    }
}
