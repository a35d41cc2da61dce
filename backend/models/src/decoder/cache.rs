//! The keys and values of a tree of tokens, in which each token attends to its ancestors.
//!
//! The tree lets prompts share their common start, several replies be written in one pass, and all the options of a
//! choice be scored in one pass.

use std::collections::HashMap;

use tch::{Device, Kind, Tensor};

use super::attention::Attention;
use super::config::Config;

/// The fewest spare slots that a layer gains when it grows.
const MIN_SPARE_SLOTS: i64 = 256;

/// A token's place in the cache. A slot comes after its parent's.
pub(super) type Slot = usize;

#[derive(Clone, Copy)]
struct Entry {
    token: u32,
    parent: Option<Slot>,
    position: usize,
}

pub(super) struct TokenCache {
    entries: Vec<Entry>,
    /// Slots by their parent and token.
    children: HashMap<(Option<Slot>, u32), Slot>,
    /// Slots from here on await the next pass.
    computed: usize,
    /// For each layer, keys and values stacked: `[2, heads, capacity, head size]`.
    layers: Vec<Tensor>,
    device: Device,
}

/// The tokens that one forward pass computes.
pub(super) struct NewTokens {
    pub tokens: Tensor,
    pub positions: Tensor,
    first_slot: Slot,
    attention: Attention,
}

impl NewTokens {
    pub fn rows_of(&self, slots: &[Slot]) -> Tensor {
        index_tensor(slots.iter().map(|slot| slot - self.first_slot), self.tokens.device())
    }
}

fn index_tensor(indices: impl IntoIterator<Item = usize>, device: Device) -> Tensor {
    let indices: Vec<i64> = indices.into_iter().map(|index| index as i64).collect();
    Tensor::from_slice(&indices).to(device)
}

impl TokenCache {
    pub fn new(config: &Config, kind: Kind, device: Device) -> Self {
        let shape = [2, config.kv_heads(), 0, config.head_size()];
        let layers = (0..config.num_hidden_layers).map(|_| Tensor::zeros(shape, (kind, device))).collect();
        Self { entries: Vec::new(), children: HashMap::new(), computed: 0, layers, device }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn find(&self, parent: Option<Slot>, token: u32) -> Option<Slot> {
        self.children.get(&(parent, token)).copied()
    }

    pub fn add(&mut self, parent: Option<Slot>, token: u32) -> Slot {
        let slot = self.entries.len();
        let position = parent.map_or(0, |parent| self.entries[parent].position + 1);
        self.entries.push(Entry { token, parent, position });
        self.children.entry((parent, token)).or_insert(slot);
        slot
    }

    /// `leaves` and their ancestors, in rising order.
    fn with_ancestors(&self, leaves: impl IntoIterator<Item = Slot>) -> Vec<Slot> {
        let mut is_included = vec![false; self.entries.len()];
        for leaf in leaves {
            is_included[leaf] = true;
        }
        for (slot, entry) in self.entries.iter().enumerate().rev() {
            if is_included[slot]
                && let Some(parent) = entry.parent
            {
                is_included[parent] = true;
            }
        }
        (0..self.entries.len()).filter(|&slot| is_included[slot]).collect()
    }

    pub fn count_with_ancestors(&self, leaves: impl IntoIterator<Item = Slot>) -> usize {
        self.with_ancestors(leaves).len()
    }

    /// Keeps only `leaves` and their ancestors, and moves each of `leaves` to its new slot.
    pub fn keep_only(&mut self, leaves: &mut [&mut Slot]) {
        let kept = self.with_ancestors(leaves.iter().map(|leaf| **leaf));
        let new_slot = |slot: Slot| kept.partition_point(|&other| other < slot);
        for leaf in leaves {
            **leaf = new_slot(**leaf);
        }
        let old_entries = std::mem::take(&mut self.entries);
        self.children.clear();
        for &slot in &kept {
            let entry = old_entries[slot];
            self.add(entry.parent.map(new_slot), entry.token);
        }
        self.computed = kept.len();
        let kept = index_tensor(kept, self.device);
        for layer in &mut self.layers {
            *layer = layer.index_select(2, &kept);
        }
    }

    /// The slot's ancestors from the root on, and then the slot itself.
    fn path_to(&self, slot: Slot) -> Vec<Slot> {
        let mut path: Vec<Slot> = std::iter::successors(Some(slot), |&slot| self.entries[slot].parent).collect();
        path.reverse();
        path
    }

    /// The tokens that were added since the last pass. The caller must then call [`Self::attend`] for every layer.
    pub fn begin_pass(&mut self) -> NewTokens {
        let first_slot = self.computed;
        self.computed = self.entries.len();
        let new = &self.entries[first_slot..];
        let paths = (first_slot..self.len()).map(|slot| self.path_to(slot)).collect();
        NewTokens {
            tokens: index_tensor(new.iter().map(|entry| entry.token as usize), self.device),
            positions: index_tensor(new.iter().map(|entry| entry.position), self.device).to_kind(Kind::Float),
            first_slot,
            attention: Attention::new(paths, self.len(), &self.layers[0]),
        }
    }

    /// Stores one layer's new keys and values, and returns what the queries attend to.
    pub fn attend(&mut self, layer: usize, new: &NewTokens, [queries, keys, values]: [Tensor; 3]) -> Tensor {
        let needed = self.entries.len() as i64;
        let stored = &mut self.layers[layer];
        let capacity = stored.size()[2];
        if capacity < needed {
            let spare = (needed / 4).max(MIN_SPARE_SLOTS);
            *stored = stored.constant_pad_nd([0, 0, 0, needed + spare - capacity]);
        }
        let first_slot = new.first_slot as i64;
        let new_slots = stored.narrow(2, first_slot, needed - first_slot);
        new_slots.get(0).copy_(&keys);
        new_slots.get(1).copy_(&values);
        new.attention.apply(&queries, stored)
    }
}
