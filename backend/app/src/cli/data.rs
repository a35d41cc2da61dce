//! `graphmoot data inspect`, and the flags that say how to read DATA.

use std::path::PathBuf;

use graphmoot_core::dataset::Dataset;
use graphmoot_core::import::{Columns, Summary};

use super::exit::ExitStatus;
use super::terminal::{say, say_lines, say_table, show_progress};
use crate::datasets;

pub const DATA_HELP: &str = "A data set's name (debian, cora, arxiv, arxiv_2023, imdb, pubmed, dblp), a graph file, a \
    workbook, a zip, or a folder with nodes.csv and edges.csv";

#[derive(clap::Subcommand)]
pub enum Command {
    /// Count a graph's nodes, edges and labels, and report anything that the import left out
    Inspect {
        #[arg(help = DATA_HELP)]
        data: String,
        /// Print the summary as JSON
        #[arg(long)]
        json: bool,
        #[command(flatten)]
        columns: ColumnFlags,
    },
}

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Columns or node attributes (detected by name if not given; pass \"\" for none)")]
pub struct ColumnFlags {
    /// The column of the nodes table that holds each node's id
    #[arg(long, value_name = "NAME")]
    id_column: Option<String>,
    /// A column that holds each node's text. Repeatable [default: all columns that have no other use and do not give the label away]
    #[arg(long, value_name = "NAME")]
    text_column: Vec<String>,
    /// The column that holds each node's label. Separate several labels in a cell with |
    #[arg(long, value_name = "NAME")]
    label_column: Option<String>,
    /// The column that holds each node's split: train, val or test
    #[arg(long, value_name = "NAME")]
    split_column: Option<String>,
    /// The column that holds each node's type
    #[arg(long, value_name = "NAME")]
    node_type_column: Option<String>,
    /// The column that holds each node's features, as a list of numbers
    #[arg(long, value_name = "NAME")]
    features_column: Option<String>,
    /// The column of the edges table that holds the source node's id
    #[arg(long, value_name = "NAME")]
    source_column: Option<String>,
    /// The column of the edges table that holds the target node's id
    #[arg(long, value_name = "NAME")]
    target_column: Option<String>,
    /// The column that holds each edge's type
    #[arg(long, value_name = "NAME")]
    edge_type_column: Option<String>,
}

impl ColumnFlags {
    pub fn files_read(&self, data: &str) -> Vec<PathBuf> {
        datasets::files_read(data, &self.clone().into())
    }
}

impl From<ColumnFlags> for Columns {
    fn from(flags: ColumnFlags) -> Self {
        let text = Some(flags.text_column).filter(|names| !names.is_empty());
        Self {
            id: flags.id_column,
            text: text.map(|names| names.into_iter().filter(|name| !name.is_empty()).collect()),
            label: flags.label_column,
            split: flags.split_column,
            node_type: flags.node_type_column,
            features: flags.features_column,
            source: flags.source_column,
            target: flags.target_column,
            edge_type: flags.edge_type_column,
        }
    }
}

/// With what was understood and left out, to be shown before any work.
pub async fn load(data: &str, columns: ColumnFlags) -> anyhow::Result<(Dataset, Vec<String>)> {
    let (dataset, summary) = load_with_summary(data, columns).await?;
    Ok((dataset, remarks_on(&summary)))
}

pub async fn load_with_summary(data: &str, columns: ColumnFlags) -> anyhow::Result<(Dataset, Summary)> {
    datasets::load(data, &columns.into(), &show_progress()).await
}

pub fn remarks_on(summary: &Summary) -> Vec<String> {
    [vec![summary.headline()], summary.remarks()].concat()
}

pub async fn run(Command::Inspect { data, json, columns }: Command) -> anyhow::Result<ExitStatus> {
    datasets::fetch(&data, &show_progress()).await?;
    let columns = Columns::from(columns);
    let summary: Summary = match datasets::interpret(&data, datasets::import(&data, &columns)?, &columns) {
        Ok((_, summary)) => summary,
        Err(error) if columns != Columns::default() => return Err(error),
        // A graph that cannot be analysed can still be counted.
        Err(error) => {
            let none = || Some(String::new());
            let bare = Columns { label: none(), split: none(), node_type: none(), features: none(), ..columns };
            let mut summary = datasets::interpret(&data, datasets::import(&data, &bare)?, &bare)?.1;
            summary.report.notes.push(format!("Its labels and features cannot be used: {error}."));
            summary
        }
    };
    if json {
        say(&serde_json::to_string(&summary)?)?;
    } else {
        say_table(&summary.table())?;
        say_lines(summary.remarks())?;
    }
    Ok(ExitStatus::Success)
}
