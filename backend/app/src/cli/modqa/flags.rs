//! The flags that several `modqa` commands share.

use graphmoot_core::modqa::generate::{Family, Modification, Slice};
use graphmoot_core::modqa::report::Filter;
use graphmoot_core::modqa::{Encoding, ErrorClass, GraphSpec, Outcome, Prompting, QuestionKind};

use crate::cli::names::one_of;
use crate::cli::terminal::note;

#[derive(clap::Args)]
#[command(next_help_heading = "Which items (repeat a filter, or use commas, for several values)")]
pub struct SliceFlags {
    /// How many graphs to generate in each family [default: 250; 100 for each cell of the grid; 500 in the static
    /// family]
    #[arg(long, value_name = "N")]
    graphs: Option<u32>,
    /// Skip graphs with more nodes than this. The smallest have 7, or 5 in the static family
    #[arg(long, value_name = "N")]
    max_nodes: Option<u32>,
    /// The random seed for generating the items
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// The graph families to use. The other filters default to the paper's experiment on each family [default: random]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Family>())]
    family: Vec<Family>,
    /// Use your own graph, from a file or a folder. --graphs is then the number of edit sequences [default: 1]
    #[arg(long, value_name = "DATA")]
    graph: Option<String>,
    /// The kinds of edit to apply to the graph [default: all]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Modification>())]
    modification: Vec<Modification>,
    /// How many operations an item applies to its graph [default: 1 to 5]
    #[arg(long, value_delimiter = ',')]
    k: Vec<usize>,
    /// The questions to ask about the graph [default: the first five possible values]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<QuestionKind>())]
    question: Vec<QuestionKind>,
    /// The ways to write the graph as text [default: the first three possible values]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Encoding>())]
    encoding: Vec<Encoding>,
    /// The prompting methods: zero-shot, chain of thought with 1 to 3 examples, or modify-and-print
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Prompting>())]
    prompting: Vec<Prompting>,
}

impl SliceFlags {
    pub fn into_slice(self) -> anyhow::Result<Slice> {
        let slice = Slice {
            seed: self.seed,
            families: self.family,
            graphs: self.graphs,
            max_nodes: self.max_nodes,
            graph: self.graph.as_deref().map(own_graph).transpose()?,
            modifications: self.modification,
            ks: self.k,
            questions: self.question,
            encodings: self.encoding,
            promptings: self.prompting,
        };
        slice.check()?;
        Ok(slice)
    }
}

pub fn own_graph(data: &str) -> anyhow::Result<GraphSpec> {
    let imported = crate::datasets::import(data, &Default::default())?;
    let graph = GraphSpec::of(&imported.graph());
    graph.build().map_err(|error| anyhow::anyhow!("{data}: {error}"))?;
    for remark in imported.report.remarks() {
        note(&remark);
    }
    Ok(graph)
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
