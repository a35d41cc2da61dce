//! The keys and values of a tree of tokens, in which each token attends to its ancestors.
//!
//! One mechanism thus serves three ends: prompts share their common start, several replies are written in one pass,
//! and all the options of a choice are scored in one pass.

use std::collections::HashMap;

use tch::{Kind, Tensor};

use super::attention::Attention;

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
    children: HashMap<(Option<Slot>, u32), Slot>,
    /// Slots from here on await the next pass.
    computed: usize,
    /// For each layer, keys and values stacked: `[2, heads, capacity, head size]`.
    layers: Vec<Tensor>,
}

/// The new tokens of one forward pass.
pub(super) struct Pass {
    pub tokens: Tensor,
    pub positions: Tensor,
    first_new: Slot,
    attention: Attention,
}

impl Pass {
    pub fn rows_of(&self, slots: &[Slot]) -> Tensor {
        let rows: Vec<i64> = slots.iter().map(|slot| (slot - self.first_new) as i64).collect();
        Tensor::from_slice(&rows).to(self.tokens.device())
    }
}

impl TokenCache {
    pub fn new(layer_count: usize, heads: i64, head_size: i64, like: &Tensor) -> Self {
        let layers = (0..layer_count).map(|_| Tensor::zeros([2, heads, 0, head_size], (like.kind(), like.device())));
        Self { entries: Vec::new(), children: HashMap::new(), computed: 0, layers: layers.collect() }
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn find(&self, parent: Option<Slot>, token: u32) -> Option<Slot> {
        self.children.get(&(parent, token)).copied()
    }

    pub fn add(&mut self, parent: Option<Slot>, token: u32) -> Slot {
        let position = parent.map_or(0, |parent| self.entries[parent].position + 1);
        self.entries.push(Entry { token, parent, position });
        self.children.entry((parent, token)).or_insert(self.entries.len() - 1);
        self.entries.len() - 1
    }

    /// Which slots are among `tips` or their ancestors.
    fn lineage(&self, tips: impl IntoIterator<Item = Slot>) -> Vec<bool> {
        let mut is_kept = vec![false; self.entries.len()];
        tips.into_iter().for_each(|tip| is_kept[tip] = true);
        for slot in (0..self.entries.len()).rev() {
            if let Some(parent) = self.entries[slot].parent.filter(|_| is_kept[slot]) {
                is_kept[parent] = true;
            }
        }
        is_kept
    }

    pub fn lineage_size(&self, tips: impl IntoIterator<Item = Slot>) -> usize {
        self.lineage(tips).into_iter().filter(|&is_kept| is_kept).count()
    }

    /// Keeps only `tips` and their ancestors, and moves each of `tips` to its new slot.
    pub fn keep_only(&mut self, tips: &mut [&mut Slot]) {
        let is_kept = self.lineage(tips.iter().map(|tip| **tip));
        let kept: Vec<Slot> = (0..self.entries.len()).filter(|&slot| is_kept[slot]).collect();
        let moved = |slot: Slot| kept.partition_point(|&other| other < slot);
        tips.iter_mut().for_each(|tip| **tip = moved(**tip));
        let old_entries = std::mem::take(&mut self.entries);
        self.children.clear();
        for entry in kept.iter().map(|&slot| old_entries[slot]) {
            self.add(entry.parent.map(moved), entry.token);
        }
        self.computed = kept.len();
        let kept = self.indices(&kept);
        self.layers.iter_mut().for_each(|layer| *layer = layer.index_select(2, &kept));
    }

    fn indices(&self, slots: &[Slot]) -> Tensor {
        let device = self.layers.first().map_or(tch::Device::Cpu, Tensor::device);
        Tensor::from_slice(&slots.iter().map(|&slot| slot as i64).collect::<Vec<_>>()).to(device)
    }

    /// The slot's ancestors from the root on, and then the slot itself.
    fn path_to(&self, slot: Slot) -> Vec<Slot> {
        let mut path: Vec<Slot> = std::iter::successors(Some(slot), |&slot| self.entries[slot].parent).collect();
        path.reverse();
        path
    }

    pub fn begin_pass(&mut self) -> Pass {
        let new = self.computed..self.entries.len();
        self.computed = new.end;
        let entries = &self.entries[new.clone()];
        let tokens: Vec<usize> = entries.iter().map(|entry| entry.token as usize).collect();
        let positions: Vec<usize> = entries.iter().map(|entry| entry.position).collect();
        let paths = new.clone().map(|slot| self.path_to(slot)).collect();
        Pass {
            tokens: self.indices(&tokens),
            positions: self.indices(&positions).to_kind(Kind::Float),
            first_new: new.start,
            attention: Attention::new(paths, new.end, &self.layers[0]),
        }
    }

    /// Stores one layer's new keys and values, and returns what the queries attend to.
    pub fn attend(&mut self, layer: usize, pass: &Pass, [queries, keys, values]: [Tensor; 3]) -> Tensor {
        let needed = self.entries.len() as i64;
        let stored = &mut self.layers[layer];
        let capacity = stored.size()[2];
        if capacity < needed {
            *stored = stored.constant_pad_nd([0, 0, 0, needed - capacity + (needed / 4).max(256)]);
        }
        let new = stored.narrow(2, pass.first_new as i64, needed - pass.first_new as i64);
        new.get(0).copy_(&keys);
        new.get(1).copy_(&values);
        pass.attention.apply(&queries, stored)
    }
}
