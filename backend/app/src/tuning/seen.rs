//! The labels and the links that a corpus gives away, in a form that finds them again after the graph has changed.
//!
//! A node is known by its id, unless both its text and its label differ: unrelated graphs often share the ids 0, 1, 2.
//! It is also known by a text that no other node has, since ids that are row numbers change when a row is added.

use std::collections::{BTreeSet, HashMap, HashSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use graphmoot_core::dataset::{CaseId, Dataset, Question, Supervision};
use graphmoot_core::graph::{NodeId, ordered};
use graphmoot_core::tuning::TrainingCase;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Only hashes are kept, so that an adapter's folder does not list the data. They are stored end to end, in Base64.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(super) struct SeenAnswers(BTreeSet<Key>);

type Key = [u8; 8];

impl SeenAnswers {
    pub fn in_corpus(dataset: &Dataset, supervision: &Supervision, cases: &[TrainingCase]) -> Self {
        let keys = Keys::of(dataset);
        let mut seen = BTreeSet::new();
        // Any training label may be shown beside a neighbour, so all count. A corpus for links has none.
        for (case, _) in &supervision.train {
            seen.extend(keys.of_label(NodeId(case.0)));
        }
        let edges: HashSet<[NodeId; 2]> = supervision.edges.iter().copied().map(ordered).collect();
        for case in cases {
            let shown_links = case.pairs_shown_together().filter(|ends| edges.contains(ends));
            for ends in shown_links.chain(case.pair()) {
                seen.extend(keys.of_pair(ends));
            }
        }
        Self(seen)
    }

    pub fn has_a_label_of(&self, dataset: &Dataset) -> bool {
        let keys = Keys::of(dataset);
        (0..dataset.nodes.len() as u32).any(|node| self.has_any(&keys.of_label(NodeId(node))))
    }

    /// Those of the cases whose answers were seen.
    pub fn among(&self, cases: &[CaseId], dataset: &Dataset, question: &Question) -> Vec<CaseId> {
        let keys = Keys::of(dataset);
        let keys_of = |case: CaseId| match question.pairs.get(case.index()) {
            Some(&ends) => keys.of_pair(ends),
            None => keys.of_label(NodeId(case.0)),
        };
        cases.iter().copied().filter(|&case| self.has_any(&keys_of(case))).collect()
    }

    fn has_any(&self, keys: &[Key]) -> bool {
        keys.iter().any(|key| self.0.contains(key))
    }
}

impl From<SeenAnswers> for String {
    fn from(SeenAnswers(keys): SeenAnswers) -> Self {
        BASE64_STANDARD.encode(Vec::from_iter(keys).as_flattened())
    }
}

impl TryFrom<String> for SeenAnswers {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        const DAMAGED: &str = "its list of seen answers is damaged";
        let bytes = BASE64_STANDARD.decode(text).map_err(|_| DAMAGED)?;
        let (keys, []) = bytes.as_chunks() else { return Err(DAMAGED) };
        Ok(Self(keys.iter().copied().collect()))
    }
}

/// Makes the hashes by which a graph's answers are known. One that matches is enough.
struct Keys<'a> {
    dataset: &'a Dataset,
    text_counts: HashMap<&'a str, usize>,
}

impl<'a> Keys<'a> {
    fn of(dataset: &'a Dataset) -> Self {
        let mut text_counts = HashMap::new();
        for node in &dataset.nodes {
            *text_counts.entry(node.text.as_str()).or_default() += 1;
        }
        Self { dataset, text_counts }
    }

    fn unique_text(&self, node: NodeId) -> Option<&str> {
        let text = self.dataset.nodes[node.index()].text.as_str();
        (!text.is_empty() && self.text_counts[text] == 1).then_some(text)
    }

    fn of_label(&self, id: NodeId) -> Vec<Key> {
        let node = &self.dataset.nodes[id.index()];
        let mut keys = vec![hash(&["id and text", &node.id, &node.text])];
        keys.extend(node.labels.iter().map(|label| hash(&["id and label", &node.id, label])));
        keys.extend(self.unique_text(id).map(|text| hash(&["text", text])));
        keys
    }

    fn of_pair(&self, [a, b]: [NodeId; 2]) -> Vec<Key> {
        let unordered = |kind: &str, (a, b): (&str, &str)| hash(&[kind, a.min(b), a.max(b)]);
        let id = |node: NodeId| self.dataset.nodes[node.index()].id.as_str();
        let mut keys = vec![unordered("ids", (id(a), id(b)))];
        keys.extend(self.unique_text(a).zip(self.unique_text(b)).map(|texts| unordered("texts", texts)));
        keys
    }
}

/// Adapters store these, so it must never change.
fn hash(parts: &[&str]) -> Key {
    let mut hasher = Sha256::new();
    for part in parts {
        hasher.update((part.len() as u64).to_le_bytes());
        hasher.update(part);
    }
    let digest = hasher.finalize();
    std::array::from_fn(|index| digest[index])
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The bytes come from Python's hashlib.
    #[test]
    fn the_stored_form_does_not_change_and_a_damaged_one_is_an_error() {
        let seen = SeenAnswers(BTreeSet::from([hash(&["ids", "a", "b"])]));
        assert_eq!(String::from(seen.clone()), "aqoeQNRg07M=");
        assert_eq!(SeenAnswers::try_from("aqoeQNRg07M=".to_owned()), Ok(seen));
        for damaged in ["AAAA", "not Base64"] {
            assert!(SeenAnswers::try_from(damaged.to_owned()).is_err(), "{damaged}");
        }
    }
}
