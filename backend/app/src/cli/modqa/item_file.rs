//! Reads the file of `--items`.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use anyhow::{bail, ensure};
use graphmoot_core::modqa::Problem;
use graphmoot_core::modqa::generate::{Examples, Item, ItemFile, OwnItem};
use graphmoot_core::wording::{clipped, counted, listed};

use super::own_files::file_name;
use crate::cli::terminal::note;
use crate::files::{MAX_FILE_BYTES, TooLarge};
use crate::ids::{digest, fingerprint};
use crate::json_lines::{self, Line};

const MAX_LISTED_FIELDS: usize = 12;

/// Also returns the items, complete and one on each line. It names every bad line, and then fails.
pub fn read_items(path: &Path) -> anyhow::Result<(ItemFile, String)> {
    let shown = path.display();
    ensure!(path.metadata().map_or(0, |file| file.len()) <= MAX_FILE_BYTES, "{shown}: {TooLarge}");
    let mut reader = ItemReader::new();
    let mut bad_count = 0;
    for line in json_lines::read(path)? {
        let Line { number, text } = line?;
        let is_spread = text.as_ref().is_ok_and(|text| text == "{" || text.starts_with('['));
        let is_first = reader.count() + bad_count == 0;
        ensure!(
            !(is_first && is_spread),
            "{shown}, line {number}: put each item on one line, with no list around them"
        );
        if let Err(cause) = text.map_err(anyhow::Error::from).and_then(|text| reader.add(&text, number)) {
            bad_count += 1;
            note(&format!("{shown}, line {number}: {cause}"));
        }
        ensure!(reader.lines.len() as u64 <= MAX_FILE_BYTES, "{shown}: with the items' prompts, {TooLarge}");
    }
    if bad_count > 0 {
        bail!("{shown}: {bad_count} of {} cannot be used", counted(reader.count() + bad_count, "line"));
    }
    ensure!(reader.count() > 0, "{shown} has no items");
    if !reader.other_fields.is_empty() {
        let fields = reader.other_fields.iter().take(MAX_LISTED_FIELDS);
        let fields: Vec<String> = fields.map(|field| format!("`{}`", clipped(field, 40))).collect();
        note(&format!("Left out {} of {shown}, which an item does not have.", listed(&fields)));
    }
    let items_id = digest(reader.lines.as_bytes())[..24].to_owned();
    Ok((ItemFile { file_name: file_name(path), items_id, count: reader.count() as u64 }, reader.lines))
}

struct ItemReader {
    examples: Examples,
    lines: String,
    line_numbers: HashMap<String, usize>,
    /// How often each id has been made.
    made_ids: HashMap<String, usize>,
    other_fields: BTreeSet<String>,
}

impl ItemReader {
    fn new() -> Self {
        Self {
            examples: Examples::new(0),
            lines: String::new(),
            line_numbers: HashMap::new(),
            made_ids: HashMap::new(),
            other_fields: BTreeSet::new(),
        }
    }

    fn count(&self) -> usize {
        self.line_numbers.len()
    }

    fn add(&mut self, text: &str, line_number: usize) -> anyhow::Result<()> {
        let OwnItem { mut item, other_fields } = OwnItem::read(text, &mut self.examples)?;
        if item.graph_id.is_empty() {
            item.graph_id = fingerprint(&item.problem.graph)?[..12].to_owned();
        }
        if item.id.is_empty() {
            item.id = self.make_id(&item)?;
        }
        if let Some(earlier) = self.line_numbers.get(&item.id) {
            bail!("line {earlier} has the id {:?} too", item.id);
        }
        self.lines += &serde_json::to_string(&item)?;
        self.lines.push('\n');
        self.line_numbers.insert(item.id, line_number);
        self.other_fields.extend(other_fields);
        Ok(())
    }

    /// It follows from the problem and not from its place in the file, so that reports pair it across files.
    fn make_id(&mut self, item: &Item) -> anyhow::Result<String> {
        let Problem { graph, encoding, operations, question, names } = &item.problem;
        let hash = fingerprint(&(graph, operations, question, names))?;
        let id = format!("item-{}/{encoding}/{}", &hash[..10], item.prompting);
        let count = self.made_ids.entry(id.clone()).or_default();
        *count += 1;
        Ok(if *count == 1 { id } else { format!("{id}/{count}") })
    }
}
