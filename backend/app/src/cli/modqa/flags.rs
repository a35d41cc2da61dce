//! The flags that several `modqa` commands share.

use graphmoot_core::modqa::generate::{Family, Modification, Slice};
use graphmoot_core::modqa::report::Filter;
use graphmoot_core::modqa::{Encoding, ErrorClass, GraphSpec, Outcome, Prompting, QuestionKind};

use crate::cli::names::one_of;
use crate::cli::terminal::note;

#[derive(clap::Args)]
#[command(next_help_heading = "Which items (repeat a filter, or use commas, for several values)")]
pub struct SliceFlags {
    /// Graphs of each family [default: 250; 100 for each cell of the grid; 500 static]
    #[arg(long, value_name = "N")]
    graphs: Option<u32>,
    /// Pass over graphs with more nodes than this. The smallest have 7, or 5 in the static family
    #[arg(long, value_name = "N")]
    max_nodes: Option<u32>,
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Each family defaults to the paper's experiment on it [default: random]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Family>())]
    family: Vec<Family>,
    /// Your own graph, as a file or a folder; --graphs is then the number of edit sequences [default: 1]
    #[arg(long, value_name = "DATA")]
    graph: Option<String>,
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Modification>())]
    modification: Vec<Modification>,
    /// The number of operations [default: 1 to 5]
    #[arg(long, value_delimiter = ',')]
    k: Vec<usize>,
    /// [default: the first five]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<QuestionKind>())]
    question: Vec<QuestionKind>,
    /// [default: the first three]
    #[arg(long, value_delimiter = ',', value_parser = one_of::<Encoding>())]
    encoding: Vec<Encoding>,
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
#[command(next_help_heading = "Only the items with")]
pub struct FilterFlags {
    #[arg(long, value_parser = one_of::<Family>())]
    family: Option<Family>,
    #[arg(long, value_parser = one_of::<Modification>())]
    modification: Option<Modification>,
    #[arg(long)]
    k: Option<usize>,
    #[arg(long, value_parser = one_of::<QuestionKind>())]
    question: Option<QuestionKind>,
    #[arg(long, value_parser = one_of::<Encoding>())]
    encoding: Option<Encoding>,
    #[arg(long, value_parser = one_of::<Prompting>())]
    prompting: Option<Prompting>,
    #[arg(long, value_parser = one_of::<Outcome>())]
    outcome: Option<Outcome>,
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
