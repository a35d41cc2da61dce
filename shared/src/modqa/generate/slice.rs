//! Which items to make.

use serde::{Deserialize, Serialize};

use super::defaults::Defaults;
use super::family::{Family, LARGEST_GRAPH};
use super::modification::Modification;
use super::own_files::{ItemFile, TemplateFile};
use super::window::{LogWindows, Window};
use crate::modqa::encoding::Encoding;
use crate::modqa::graph_spec::GraphSpec;
use crate::modqa::prompt::Prompting;
use crate::modqa::question::QuestionKind;

/// A part of the benchmark. What is left empty takes its value from the paper's experiment on the first family.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct Slice {
    pub seed: u64,
    pub families: Vec<Family>,
    /// Graphs of each family, or of each cell of the grid; with the user's own graph, sequences of edits on it.
    pub graphs: Option<u32>,
    /// Larger graphs are passed over, and do not count towards `graphs`. A window of a log has at most this many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_nodes: Option<u32>,
    /// The user's own graph.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub graph: Option<GraphSpec>,
    pub modifications: Vec<Modification>,
    pub ks: Vec<usize>,
    pub questions: Vec<QuestionKind>,
    pub encodings: Vec<Encoding>,
    pub promptings: Vec<Prompting>,
    /// The graphs and the edits of a temporal family.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub log: Option<LogWindows>,
    /// They take the place of generated items. The server stores them, so a slice does not make them itself.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub own_items: Option<ItemFile>,
    /// The server writes each prompt anew with it. The items that a slice makes have the standard prompts.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub template: Option<TemplateFile>,
}

impl Slice {
    /// The most nodes that a generated graph has.
    pub const LARGEST_GRAPH: u32 = LARGEST_GRAPH;

    /// The same slice with every default filled in, and each list in the benchmark's order without repeats.
    pub fn resolved(&self) -> Self {
        if self.own_items.is_some() {
            return self.clone();
        }
        let default_family = if self.graph.is_some() { Family::Own } else { Family::Random };
        let families = chosen(&self.families, &[default_family]);
        let defaults = Defaults::of(families[0]);
        Self {
            families,
            graphs: self.graphs.or(Some(defaults.graphs)),
            max_nodes: self.max_nodes.or(defaults.max_nodes),
            modifications: chosen(&self.modifications, &defaults.modifications),
            ks: chosen(&self.ks, defaults.ks),
            questions: chosen(&self.questions, &defaults.questions),
            encodings: chosen(&self.encodings, defaults.encodings),
            promptings: chosen(&self.promptings, defaults.promptings),
            ..self.clone()
        }
    }

    /// How many items there are if none has to be skipped.
    pub fn most_items(&self) -> u64 {
        if let Some(file) = &self.own_items {
            return file.count;
        }
        let slice = self.resolved();
        let cells: u64 = slice.families.iter().map(|&family| u64::from(family.cell_count(slice.max_nodes))).sum();
        let per_question: usize =
            slice.sequences().iter().flat_map(|(_, ks)| ks).map(|&k| slice.promptings_for(k).len()).sum();
        let per_graph = (per_question * slice.questions.len() * slice.encodings.len()) as u64;
        let available = slice.log.as_ref().map_or(u64::MAX, |log| log.windows.len() as u64);
        per_graph.saturating_mul(cells * u64::from(slice.graphs.unwrap_or(0)).min(available))
    }

    /// The user's files that it was made from, such as "template terse.j2".
    pub fn files_in_words(&self) -> Vec<String> {
        let log = self.log.as_ref().map(|log| format!("log {}", log.file_name));
        let items = self.own_items.as_ref().map(|file| format!("items {}", file.file_name));
        let template = self.template.as_ref().map(|file| format!("template {}", file.file_name));
        [log, items, template].into_iter().flatten().collect()
    }

    /// What decides its items: a file under another name gives the same ones.
    pub fn without_file_names(&self) -> Self {
        Self {
            log: self.log.clone().map(|log| LogWindows { file_name: String::new(), ..log }),
            own_items: self.own_items.clone().map(|file| ItemFile { file_name: String::new(), ..file }),
            template: self.template.clone().map(|file| TemplateFile { file_name: String::new(), ..file }),
            ..self.clone()
        }
    }

    pub(super) fn windows(&self) -> &[Window] {
        self.log.as_ref().map_or(&[], |log| &log.windows)
    }

    /// Each sequence of edits with the lengths wanted of it. A length of 0 belongs to no modification.
    pub(super) fn sequences(&self) -> Vec<(Option<Modification>, Vec<usize>)> {
        let mut sequences = Vec::new();
        if self.ks.contains(&0) {
            sequences.push((None, vec![0]));
        }
        let lengths: Vec<usize> = self.ks.iter().copied().filter(|&k| k > 0).collect();
        if !lengths.is_empty() {
            sequences.extend(self.modifications.iter().map(|&modification| (Some(modification), lengths.clone())));
        }
        sequences
    }

    /// Modify-and-print means nothing where there are no operations.
    pub(super) fn promptings_for(&self, k: usize) -> Vec<Prompting> {
        self.promptings.iter().copied().filter(|&prompting| k > 0 || prompting != Prompting::Map).collect()
    }
}

fn chosen<T: Copy + Ord>(given: &[T], default: &[T]) -> Vec<T> {
    let mut values = if given.is_empty() { default } else { given }.to_vec();
    values.sort_unstable();
    values.dedup();
    values
}
