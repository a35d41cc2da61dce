//! Finds the item that a response answers, where its line has only an id.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{Context, anyhow};
use graphmoot_core::import::EdgeLog;
use graphmoot_core::modqa::GraphSpec;
use graphmoot_core::modqa::generate::{Examples, Family, Item, Slice};
use graphmoot_core::names::Named;

use super::{item_file, own_files};
use crate::ids::fingerprint;
use crate::runs::benchmark::Template;

#[derive(clap::Args)]
#[command(next_help_heading = "The files that were given to `batch` or `generate`")]
pub struct LookupFlags {
    /// Your own graph or timestamped edges, if the items were made from them
    #[arg(long, value_name = "DATA", conflicts_with = "items")]
    graph: Option<String>,
    /// Your own items, if the responses answer those
    #[arg(long, value_name = "FILE")]
    items: Option<PathBuf>,
    /// Your own template, if it wrote the prompts
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
}

/// What follows each id in a Batch file whose prompts do not follow from the ids alone. Its results then cannot be
/// imported with other prompts than were sent.
pub fn id_suffix(slice: &Slice) -> anyhow::Result<String> {
    let Slice { own_items, template, .. } = slice.without_file_names();
    if own_items.is_none() && template.is_none() {
        return Ok(String::new());
    }
    Ok(format!("@{}", &fingerprint(&(own_items, template))?[..8]))
}

pub struct ItemLookup {
    graph_path: Option<String>,
    /// The file is read when an id says whether it is a graph or a log. An error is kept for the later lines.
    graph: Option<Result<GraphSpec, String>>,
    logs: HashMap<Family, Result<EdgeLog, String>>,
    own_items: Option<HashMap<String, Item>>,
    template: Option<Template>,
    id_suffix: String,
}

impl ItemLookup {
    pub fn new(flags: LookupFlags) -> anyhow::Result<Self> {
        let (file, lines) = flags.items.as_deref().map(item_file::read_items).transpose()?.unzip();
        let template = flags.template.as_deref().map(own_files::template).transpose()?;
        let slice = Slice { own_items: file, template, ..Slice::default() };
        Ok(Self {
            graph_path: flags.graph,
            graph: None,
            logs: HashMap::new(),
            own_items: lines.as_deref().map(items_by_id).transpose()?,
            template: slice.template.as_ref().map(Template::compile).transpose()?,
            id_suffix: id_suffix(&slice)?,
        })
    }

    pub fn find(&mut self, id: &str) -> anyhow::Result<Item> {
        let id = id.strip_suffix(&self.id_suffix).unwrap_or(id);
        let (item, seed) = match &self.own_items {
            Some(items) => (items.get(id).cloned(), 0),
            None => (self.generate(id)?, Item::seed_in(id).unwrap_or(0)),
        };
        let mut item = item.with_context(|| self.not_found(id))?;
        if let Some(template) = &self.template {
            item.prompt = template.render(&item, &mut Examples::new(seed))?;
        }
        Ok(item)
    }

    fn generate(&mut self, id: &str) -> anyhow::Result<Option<Item>> {
        match (family_in(id), &self.graph_path) {
            (Some(Family::Own), Some(path)) => {
                let graph = self.graph.get_or_insert_with(|| in_words(own_files::own_graph(path)));
                Ok(Item::with_id(id, Some(graph.as_ref().map_err(|cause| anyhow!("{cause}"))?)))
            }
            (Some(family), Some(path)) if family.is_temporal() => {
                let log = self.logs.entry(family).or_insert_with(|| in_words(own_files::edge_log(path, family)));
                Ok(Item::with_id_in_log(id, log.as_ref().map_err(|cause| anyhow!("{cause}"))?))
            }
            _ => Ok(Item::with_id(id, None)),
        }
    }

    fn not_found(&self, id: &str) -> String {
        let needs_graph = family_in(id).is_some_and(|family| family == Family::Own || family.is_temporal());
        let cause = if id.contains('@') {
            "was written with --items or --template: give the same files"
        } else if self.own_items.is_some() {
            "is not the id of one of your items"
        } else if needs_graph {
            "is not the id of a generated item: give its graph with --graph"
        } else {
            "is not the id of a generated item"
        };
        format!("the line has no `graph`, and {id:?} {cause}")
    }
}

fn family_in(id: &str) -> Option<Family> {
    Family::from_name(id.split('-').next()?).ok()
}

fn in_words<T>(result: anyhow::Result<T>) -> Result<T, String> {
    result.map_err(|error| format!("{error:#}"))
}

fn items_by_id(lines: &str) -> serde_json::Result<HashMap<String, Item>> {
    lines.lines().map(|line| serde_json::from_str(line).map(|item: Item| (item.id.clone(), item))).collect()
}
