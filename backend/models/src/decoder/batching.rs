//! Answers a model's requests in batches, one forward pass at a time.

use std::collections::VecDeque;

use graphmoot_core::chat::ChatRequest;
use tch::Device;
use tokio::sync::mpsc::UnboundedSender;

use super::cache::{Slot, TokenCache};
use super::llama::Llama;
use super::projection::Precision;
use super::reply::ReplyWriter;
use super::vocabulary::Vocabulary;
use crate::error::ModelError;
use crate::files::ModelFiles;
use crate::generation::{Generation, GenerationOptions, Priority};

/// Prompts are read this many tokens at a time, so that other work gets its turn between.
const CHUNK_TOKENS: usize = 256;
/// A request with no more than this to read joins the batch of those that are writing.
const BATCHED_TOKENS: usize = 24;
const MAX_BATCH: usize = 16;
/// Finished requests stay in the cache, for later prompts that start the same way, up to this many requests and tokens.
const REMEMBERED_REQUESTS: usize = 6;
const REMEMBERED_TOKENS: usize = 4096;

pub(crate) struct Decoder {
    pub(super) model: Llama,
    pub(super) vocabulary: Vocabulary,
    pub(super) cache: TokenCache,
    /// The most urgent first.
    requests: Vec<Request>,
    /// The last slots of finished requests, the oldest first.
    remembered: VecDeque<Slot>,
}

impl Decoder {
    pub fn load(files: &ModelFiles, device: Device) -> Result<Self, ModelError> {
        let model = Llama::load(files, device, Precision::for_answering(device))?;
        let vocabulary = Vocabulary::load(&files.folder, &model.config)?;
        Ok(Self { cache: model.empty_cache(), model, vocabulary, requests: Vec::new(), remembered: VecDeque::new() })
    }

    /// The priority of its most urgent request, or `None` if it is idle.
    pub fn priority(&self) -> Option<Priority> {
        self.requests.first().map(|request| request.priority)
    }

    pub fn add_request(
        &mut self,
        request: &ChatRequest,
        options: GenerationOptions,
        updates: UnboundedSender<Generation>,
    ) -> Result<(), ModelError> {
        let window = self.model.config.max_position_embeddings;
        let writer = ReplyWriter::new(request, options.thinks, &self.vocabulary, window)?;
        self.requests.push(Request { writer, last_slot: None, priority: options.priority, updates, sent_bytes: 0 });
        self.requests.sort_by_key(|request| request.priority);
        self.trim_cache();
        Ok(())
    }

    /// After a failed pass the cache may be half written, so it is emptied too.
    pub fn fail_all(&mut self, error: &ModelError) {
        for request in self.requests.drain(..) {
            request.send(Generation::Done(Err(error.clone())));
        }
        self.cache = self.model.empty_cache();
        self.remembered.clear();
    }

    /// One forward pass: a chunk of one prompt, or the next token of every reply.
    pub fn step(&mut self) -> Result<(), ModelError> {
        self.requests.retain(|request| !request.updates.is_closed());
        let most_urgent = self.requests.iter().take_while(|request| Some(request.priority) == self.priority());
        let batch_size = most_urgent.count().min(MAX_BATCH);
        let batch = &mut self.requests[..batch_size];
        for request in batch.iter_mut() {
            request.skip_cached(&self.cache);
        }
        if let Some(reading) = batch.iter_mut().find(|request| request.writer.unread.len() > BATCHED_TOKENS) {
            // The last token is left for the pass that needs its logits.
            let count = CHUNK_TOKENS.min(reading.writer.unread.len() - 1);
            reading.read(count, &mut self.cache);
            let _no_logits = self.model.forward(&mut self.cache, &[]);
        } else if batch_size > 0 {
            self.advance_replies(batch_size)?;
        }
        self.send_finished_replies();
        Ok(())
    }

    fn advance_replies(&mut self, batch_size: usize) -> Result<(), ModelError> {
        let batch = &mut self.requests[..batch_size];
        let wanted: Vec<Vec<Slot>> =
            batch.iter_mut().map(|request| request.read_to_next_decision(&mut self.cache)).collect();
        let logits = self.model.forward(&mut self.cache, &wanted.concat()).to(Device::Cpu);
        let row_counts: Vec<i64> = wanted.iter().map(|slots| slots.len() as i64).collect();
        for (request, logits) in batch.iter_mut().zip(logits.split_with_sizes(row_counts, 0)) {
            request.writer.advance(&logits, &self.vocabulary)?;
            request.send_new_text(&self.vocabulary);
        }
        Ok(())
    }

    fn send_finished_replies(&mut self) {
        for request in std::mem::take(&mut self.requests) {
            match request.writer.finished(&self.vocabulary) {
                Some(reply) => {
                    self.remembered.extend(request.last_slot);
                    request.send(Generation::Done(Ok(reply)));
                }
                None => self.requests.push(request),
            }
        }
    }

    /// Forgets the oldest finished requests, and frees the slots that nothing needs.
    fn trim_cache(&mut self) {
        while self.remembered.len() > REMEMBERED_REQUESTS
            || self.cache.count_with_ancestors(self.remembered.iter().copied()) > REMEMBERED_TOKENS
        {
            self.remembered.pop_front();
        }
        let active = self.requests.iter_mut().filter_map(|request| request.last_slot.as_mut());
        let mut leaves: Vec<&mut Slot> = active.chain(&mut self.remembered).collect();
        // Freeing slots copies all the others, so it waits until enough are unused.
        let needed = self.cache.count_with_ancestors(leaves.iter().map(|leaf| **leaf));
        if self.cache.len() > needed + CHUNK_TOKENS.max(needed / 3) {
            self.cache.keep_only(&mut leaves);
        }
    }
}

struct Request {
    writer: ReplyWriter,
    /// The slot of the last token that has been read.
    last_slot: Option<Slot>,
    priority: Priority,
    updates: UnboundedSender<Generation>,
    sent_bytes: usize,
}

impl Request {
    /// If the caller has gone, the next step drops the request.
    fn send(&self, update: Generation) {
        let _ = self.updates.send(update);
    }

    /// The last token is always read anew, since the cache holds no logits.
    fn skip_cached(&mut self, cache: &TokenCache) {
        while self.writer.unread.len() > 1
            && let Some(slot) = cache.find(self.last_slot, self.writer.unread[0])
        {
            self.last_slot = Some(slot);
            self.writer.skip_cached_token();
        }
    }

    fn read(&mut self, count: usize, cache: &mut TokenCache) {
        for token in self.writer.unread.drain(..count) {
            self.last_slot = Some(cache.add(self.last_slot, token));
        }
    }

    /// Reads all unread tokens, and a branch for each option of a choice. Returns the slots whose logits are needed.
    fn read_to_next_decision(&mut self, cache: &mut TokenCache) -> Vec<Slot> {
        self.read(self.writer.unread.len(), cache);
        let mut wanted = Vec::from_iter(self.last_slot);
        let first_branch = cache.len();
        for option in self.writer.options() {
            let Some((_last, leading)) = option.tokens.split_last() else { continue };
            let mut parent = self.last_slot;
            for &token in leading {
                // Options share their common start. An older slot would not do, as only new ones get logits.
                let shared = cache.find(parent, token).filter(|&slot| slot >= first_branch);
                let slot = shared.unwrap_or_else(|| cache.add(parent, token));
                wanted.push(slot);
                parent = Some(slot);
            }
        }
        wanted
    }

    fn send_new_text(&mut self, vocabulary: &Vocabulary) {
        let text = self.writer.text(vocabulary);
        if let Some(new) = text.get(self.sent_bytes..).filter(|new| !new.is_empty()) {
            self.send(Generation::Text(new.to_owned()));
            self.sent_bytes = text.len();
        }
    }
}
