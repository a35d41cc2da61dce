//! The flags that several `modqa` commands share.

use std::path::{Path, PathBuf};

use anyhow::bail;
use graphmoot_core::modqa::generate::{Family, Modification, Slice};
use graphmoot_core::modqa::report::Filter;
use graphmoot_core::modqa::{Encoding, ErrorClass, Outcome, Prompting, QuestionKind};

use super::item_file::read_items;
use super::own_files;
use crate::cli::names::one_of;
use crate::runs::benchmark::ItemSource;

/// The flags that choose among generated items.
const FILTERS: [&str; 10] =
    ["graphs", "max_nodes", "seed", "family", "graph", "modification", "k", "question", "encoding", "prompting"];

#[derive(clap::Args)]
#[command(next_help_heading = "Which items (repeat a filter, or use commas, for several values)")]
pub struct SliceFlags {
    /// How many graphs to generate in each family [default: 250; 100 for each cell of the grid; 500 in the static
    /// family]
    #[arg(long, value_name = "N")]
    graphs: Option<u32>,
    /// Skip graphs with more nodes than this. The smallest have 7, or 5 in the static family. In a temporal family,
    /// the most nodes of a window [default there: 20]
    #[arg(long, value_name = "N")]
    max_nodes: Option<u32>,
    /// The random seed for generating the items
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The graph families to use. The other filters default to the paper's experiment on each family [default: random]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Family>())]
    family: Vec<Family>,
    /// Use your own graph, from a file or a folder. --graphs is then the number of edit sequences [default: 1].
    /// With --family temporal, a file of timestamped edges, from which real edit sequences are taken
    #[arg(long, value_name = "DATA")]
    graph: Option<String>,
    /// The kinds of edit to apply to the graph [default: the paper's five; all that suit a directed or weighted family]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Modification>())]
    modification: Vec<Modification>,
    /// How many operations an item applies to its graph [default: 1 to 5]
    #[arg(long, value_delimiter = ',')]
    k: Vec<usize>,
    /// The questions to ask about the graph [default: the first five possible values, and those on any directions
    /// and weights]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<QuestionKind>())]
    question: Vec<QuestionKind>,
    /// The ways to write the graph as text [default: the first three possible values]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Encoding>())]
    encoding: Vec<Encoding>,
    /// The prompting methods: zero-shot, chain of thought with 1 to 3 examples, or modify-and-print
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Prompting>())]
    prompting: Vec<Prompting>,
    /// Use your own items, one on each line, in place of generated ones. - is standard input. No filter goes with it
    #[arg(long, value_name = "FILE", conflicts_with_all = FILTERS)]
    items: Option<PathBuf>,
    /// Write each prompt with this minijinja template. Its variables are prompt, examples, graph, bare_graph,
    /// operations, question, instruction, encoding, prompting and data
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,
}

impl SliceFlags {
    /// Reads the files that the flags name.
    pub fn into_items(self) -> anyhow::Result<ItemSource> {
        let template = self.template.as_deref().map(own_files::template).transpose()?;
        let (own_items, own_lines) = self.items.as_deref().map(read_items).transpose()?.unzip();
        let slice = Slice { own_items, template, ..self.into_slice()? };
        ItemSource::new(slice, own_lines.unwrap_or_default())
    }

    /// Without the files of `--items` and `--template`.
    fn into_slice(self) -> anyhow::Result<Slice> {
        let mut slice = Slice {
            seed: self.seed,
            families: self.family,
            graphs: self.graphs,
            max_nodes: self.max_nodes,
            modifications: self.modification,
            ks: self.k,
            questions: self.question,
            encodings: self.encoding,
            promptings: self.prompting,
            ..Slice::default()
        };
        match (slice.temporal_family(), self.graph) {
            (Some(family), Some(path)) => {
                slice.check_log_filters()?;
                let log = own_files::edge_log(&path, family)?;
                return Ok(slice.with_log(&own_files::file_name(Path::new(&path)), &log)?);
            }
            (Some(family), None) => {
                bail!("the family `{family}` needs timestamped edges: give their file with --graph")
            }
            (None, Some(_)) if !slice.families.is_empty() && !slice.families.contains(&Family::Own) => bail!(
                "the family `{}` generates its own graphs, so it cannot go with --graph. Leave out --family to ask \
                 about your graph without its directions and weights, or write it in a file for --items to keep them. \
                 For timestamped edges, use --family temporal or temporal_directed",
                slice.families[0]
            ),
            (None, Some(data)) => slice.graph = Some(own_files::own_graph(&data)?),
            (None, None) => {}
        }
        slice.check()?;
        Ok(slice)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Which items to include")]
pub struct FilterFlags {
    /// Include only items from this graph family
    #[arg(long, value_parser = one_of::<Family>())]
    family: Option<Family>,
    /// Include only items with this kind of edit
    #[arg(long, value_parser = one_of::<Modification>())]
    modification: Option<Modification>,
    /// Include only items with this many operations
    #[arg(long)]
    k: Option<usize>,
    /// Include only items that ask this question
    #[arg(long, value_parser = one_of::<QuestionKind>())]
    question: Option<QuestionKind>,
    /// Include only items in this encoding
    #[arg(long, value_parser = one_of::<Encoding>())]
    encoding: Option<Encoding>,
    /// Include only items with this prompting method
    #[arg(long, value_parser = one_of::<Prompting>())]
    prompting: Option<Prompting>,
    /// Include only items whose response had this outcome
    #[arg(long, value_parser = one_of::<Outcome>())]
    outcome: Option<Outcome>,
    /// Include only items whose response is a wrong matrix of this error class
    #[arg(long, value_parser = one_of::<ErrorClass>())]
    error_class: Option<ErrorClass>,
}

impl From<FilterFlags> for Filter {
    fn from(
        FilterFlags { family, modification, k, question, encoding, prompting, outcome, error_class }: FilterFlags,
    ) -> Self {
        Self { family, modification, k, question, encoding, prompting, outcome, error_class, ..Self::default() }
    }
}
