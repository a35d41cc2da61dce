//! The items that a slice stands for, whether generated or the user's own, each with the prompt that is sent.

use std::io::Write;
use std::ops::ControlFlow;

use graphmoot_core::modqa::generate::{Examples, Item, ItemCounts, Slice};

use super::template::Template;
use super::template_gaps::Gaps;
use crate::store::Store;

pub struct ItemSource {
    slice: Slice,
    /// The slice's own items, one on each line. Empty if it has none.
    own_lines: String,
    template: Option<Template>,
}

impl ItemSource {
    pub fn new(mut slice: Slice, own_lines: String) -> anyhow::Result<Self> {
        let template = slice.template.as_ref().map(Template::compile).transpose()?;
        if let Some(template) = &template {
            template.narrow(&mut slice)?;
        }
        Ok(Self { slice, own_lines, template })
    }

    /// With any own items from the store.
    pub(super) async fn load(store: &Store, slice: &Slice) -> anyhow::Result<Self> {
        let own_lines = match &slice.own_items {
            Some(file) => store.own_items(file).await?,
            None => String::new(),
        };
        Self::new(slice.clone(), own_lines)
    }

    /// Stores any own items, so that a run no longer needs their file. Store the run first: a deletion frees the items
    /// that no run refers to.
    pub async fn save(&self, store: &Store) -> anyhow::Result<()> {
        match &self.slice.own_items {
            Some(file) => store.add_own_items(file, &self.own_lines).await,
            None => Ok(()),
        }
    }

    pub fn slice(&self) -> &Slice {
        &self.slice
    }

    /// Passes each item to `visit`, one at a time, until the first error.
    pub fn try_for_each(&self, mut visit: impl FnMut(Item) -> anyhow::Result<()>) -> anyhow::Result<ItemCounts> {
        let mut examples = Examples::new(self.slice.seed);
        let mut gaps = self.template.as_ref().map(Gaps::of);
        let mut visit_with_prompt = |mut item: Item| {
            if let Some(template) = &self.template {
                item.prompt = template.render(&item, &mut examples)?;
            }
            if let Some(gaps) = &mut gaps {
                gaps.check(&item)?;
            }
            visit(item)
        };
        if self.slice.own_items.is_none() {
            let step = |item| visit_with_prompt(item).map_or_else(ControlFlow::Break, ControlFlow::Continue);
            return self.slice.for_each_item(step).continue_ok();
        }
        let mut counts = ItemCounts::default();
        for line in self.own_lines.lines() {
            visit_with_prompt(serde_json::from_str(line)?)?;
            counts.items += 1;
        }
        Ok(counts)
    }

    pub fn write_lines(&self, out: &mut impl Write) -> anyhow::Result<ItemCounts> {
        if self.slice.own_items.is_none() && self.template.is_none() {
            return Ok(self.slice.write_lines(out)?);
        }
        self.try_for_each(|item| Ok(writeln!(out, "{}", serde_json::to_string(&item)?)?))
    }

    /// Tries any template on every item, so that one which fails on a later item leaves no output.
    pub fn check_template(&self) -> anyhow::Result<()> {
        if self.template.is_some() {
            self.count()?;
        }
        Ok(())
    }

    /// It writes every prompt, and so fails if the template fails on any item.
    pub fn count(&self) -> anyhow::Result<ItemCounts> {
        self.write_lines(&mut std::io::sink())
    }
}
