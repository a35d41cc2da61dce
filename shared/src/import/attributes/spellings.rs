//! Merges the labels that are one class in several spellings.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use crate::dataset::count_names;
use crate::import::cells::is_digits;
use crate::import::notes::quoted_list;
use crate::wording::clipped;

/// In shorter labels the case often matters: `CO` is not `Co`.
const MIN_LETTERS: usize = 3;
const MAX_LISTED_CLASSES: usize = 6;

/// Gives one spelling to labels such as `Tree`, `TREE` and `ｔｒｅｅ`, or `1` and `1.0`, unless several are `described`.
pub fn merge_spellings(labels: &mut [Vec<String>], described: &BTreeMap<String, String>, notes: &mut Vec<String>) {
    let counts = count_names(labels.iter().flatten().map(String::as_str));
    let mut groups: BTreeMap<String, Vec<&String>> = BTreeMap::new();
    for label in counts.keys() {
        groups.entry(common_form(label)).or_default().push(label);
    }
    let mut renamed: BTreeMap<&String, &String> = BTreeMap::new();
    let mut merges = Vec::new();
    for spellings in groups.values().filter(|spellings| spellings.len() > 1) {
        let are_apart = spellings.iter().filter(|&&label| described.contains_key(label)).count() > 1;
        let rank = |label: &&String| (described.contains_key(*label), is_integer(label), counts[*label]);
        let Some(kept) = spellings.iter().copied().max_by_key(rank).filter(|_| !are_apart) else { continue };
        let others = spellings.iter().copied().filter(|&label| label != kept);
        merges.push(format!("{} as {:?}", quoted_list(others.clone()), clipped(kept, 40)));
        renamed.extend(others.map(|label| (label, kept)));
    }
    if renamed.is_empty() {
        return;
    }
    for own in labels {
        let mut seen = BTreeSet::new();
        let merged = own.iter().map(|label| renamed.get(label).copied().unwrap_or(label));
        *own = merged.filter(|&label| seen.insert(label)).cloned().collect();
    }
    if merges.len() > MAX_LISTED_CLASSES {
        merges.truncate(MAX_LISTED_CLASSES);
        merges.push("and so on".to_owned());
    }
    notes.push(format!("Read {}. If they are different classes, describe each in labels.csv.", merges.join("; ")));
}

/// What all spellings of the label have in common.
fn common_form(label: &str) -> String {
    match label.split_once(['.', ',']) {
        Some((whole, "0" | "00")) if is_integer(whole) => whole.to_owned(),
        _ if label.chars().count() < MIN_LETTERS => label.to_owned(),
        _ => label.nfkc().flat_map(char::to_lowercase).collect(),
    }
}

fn is_integer(label: &str) -> bool {
    is_digits(label.strip_prefix('-').unwrap_or(label))
}
