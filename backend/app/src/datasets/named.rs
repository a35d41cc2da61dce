//! The data sets that have names, and where each is found: the mirror, Graphmoot's home, or its own on the web.

use std::path::{Path, PathBuf};

use anyhow::anyhow;
use graphmoot_core::dataset::{Dataset, plain_label};
use graphmoot_core::import::{File, Report, read_class_descriptions};
use graphmoot_core::wording::counted;

use super::download::{download_all, file_name};
use super::folder::Files;
use crate::progress::OnProgress;

const ARXIV_SUBSET: &str = "ogbn_arxiv_subset";

enum Origin {
    BuiltIn,
    Downloads(&'static [&'static str]),
    /// What to fetch by hand, and from where.
    Manual(&'static str),
}

pub(super) struct NamedDataset {
    pub name: &'static str,
    /// Beside one of its own name.
    mirror_folders: &'static [&'static str],
    origin: Origin,
    /// A table that describes its labels, for data that comes without one.
    class_descriptions: &'static str,
    pub as_in_the_paper: fn(Dataset, &mut Report) -> Dataset,
}

const fn named(name: &'static str, mirror_folders: &'static [&'static str], origin: Origin) -> NamedDataset {
    NamedDataset { name, mirror_folders, origin, class_descriptions: "", as_in_the_paper: |dataset, _| dataset }
}

const ARXIV_CLASSES: &str = include_str!("../../../../static/data/classes/arxiv.csv");
const CORA_CLASSES: &str = include_str!("../../../../static/data/classes/cora.csv");
const IMDB_CLASSES: &str = include_str!("../../../../static/data/classes/imdb.csv");
const DEBIAN_FILES: [(&str, &[u8]); 3] = [
    ("nodes.csv", include_bytes!("../../../../static/data/debian/nodes.csv")),
    ("edges.csv", include_bytes!("../../../../static/data/debian/edges.csv")),
    ("labels.csv", include_bytes!("../../../../static/data/debian/labels.csv")),
];

pub(super) static ALL: [NamedDataset; 7] = [
    named("debian", &[], Origin::BuiltIn),
    named(
        "cora",
        &[],
        Origin::Downloads(&[
            "https://raw.githubusercontent.com/agiresearch/PromptGFM/HEAD/dataset/cora/node_info.csv",
            "https://raw.githubusercontent.com/agiresearch/PromptGFM/HEAD/dataset/cora/data.csv",
            "https://raw.githubusercontent.com/agiresearch/PromptGFM/HEAD/dataset/cora/graph.csv",
            "https://raw.githubusercontent.com/tkipf/pygcn/HEAD/data/cora/cora.content",
        ]),
    )
    .described_by(CORA_CLASSES),
    named(
        "arxiv",
        &["ogbn_arxiv", ARXIV_SUBSET],
        Origin::Downloads(&[
            "https://snap.stanford.edu/ogb/data/nodeproppred/arxiv.zip",
            "https://snap.stanford.edu/ogb/data/misc/ogbn_arxiv/titleabs.tsv.gz",
        ]),
    )
    .described_by(ARXIV_CLASSES),
    named(
        "arxiv_2023",
        &[],
        Origin::Manual("the folders raw and split of dataset/arxiv_2023 from github.com/TRAIS-Lab/LLM-Structured-Data"),
    )
    .described_by(ARXIV_CLASSES),
    named(
        "imdb",
        &["imdb_hgb"],
        Origin::Manual("IMDB.zip by the link for node classification at github.com/THUDM/HGB"),
    )
    .described_by(IMDB_CLASSES),
    named(
        "pubmed",
        &["pubmed_hne"],
        Origin::Manual("PubMed's .dat and .dat.test files by the link at github.com/yangji9181/HNE"),
    ),
    NamedDataset {
        as_in_the_paper: dblp_without_terms,
        ..named(
            "dblp",
            &["dblp_hgb"],
            Origin::Manual("DBLP.zip by the link for node classification at github.com/THUDM/HGB"),
        )
    },
];

fn dblp_without_terms(dataset: Dataset, report: &mut Report) -> Dataset {
    let mut dataset = dataset.without_node_type("term");
    let nodes = report.nodes - dataset.nodes.len();
    let edges = report.edges - dataset.edges.len();
    report.notes.push(format!(
        "Left out {} and their {}, as the paper does.",
        counted(nodes, "term"),
        counted(edges, "edge")
    ));
    report.nodes = dataset.nodes.len();
    report.edges = dataset.edges.len();
    let links = &mut dataset.links;
    links.is_the_usual_task = true;
    links.validation_percent = 10;
    links.test_percent = 10;
    dataset
}

impl NamedDataset {
    const fn described_by(self, class_descriptions: &'static str) -> Self {
        Self { class_descriptions, ..self }
    }

    /// Gives the labels Graphmoot's descriptions, unless the data has its own.
    pub fn describe_classes(&self, dataset: &mut Dataset) -> anyhow::Result<()> {
        if !dataset.class_descriptions.is_empty() {
            return Ok(());
        }
        let table = File { name: self.name, bytes: self.class_descriptions.as_bytes() };
        let known = read_class_descriptions(table, &mut Vec::new())?.unwrap_or_default();
        // OGB writes the class cs.AI as "arxiv cs ai".
        let plain = |label: &str| plain_label(label.trim_start_matches("arxiv "));
        let described = |label: &String| {
            let (_, description) = known.iter().find(|(own, _)| plain(own) == plain(label))?;
            Some((label.clone(), description.clone()))
        };
        dataset.class_descriptions = dataset.labels().into_iter().filter_map(described).collect();
        Ok(())
    }

    fn own_folder(&self) -> anyhow::Result<PathBuf> {
        Ok(crate::files::home()?.join("data").join(self.name))
    }

    fn folder(&self) -> Option<PathBuf> {
        let has_files = |folder: &PathBuf| folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
        let mirror = std::env::var_os("GRAPHMOOT_DATA_MIRROR").filter(|mirror| !mirror.is_empty());
        let mirrored = mirror.iter().flat_map(|mirror| {
            [&self.name].into_iter().chain(self.mirror_folders).map(|name| Path::new(mirror).join(name))
        });
        let is_whole = |folder: &PathBuf| match self.origin {
            Origin::Downloads(urls) => urls.iter().all(|url| folder.join(file_name(url)).is_file()),
            Origin::BuiltIn | Origin::Manual(_) => true,
        };
        mirrored.chain(self.own_folder().ok().filter(is_whole)).find(has_files)
    }

    pub fn is_here(&self) -> bool {
        matches!(self.origin, Origin::BuiltIn) || self.folder().is_some()
    }

    pub fn is_obtainable(&self) -> bool {
        matches!(self.origin, Origin::Downloads(_)) || self.is_here()
    }

    /// With a note, if they are not the whole data set.
    pub fn files(&self) -> anyhow::Result<(Files, Option<&'static str>)> {
        let folder = match (&self.origin, self.folder()) {
            (Origin::BuiltIn, _) => {
                let files = DEBIAN_FILES.map(|(name, bytes)| (name.to_owned(), bytes.to_vec()));
                return Ok((Files::in_memory(self.name, files), None));
            }
            (_, Some(folder)) => folder,
            (Origin::Manual(what), None) => return Err(self.missing(what)),
            (Origin::Downloads(urls), None) => return Err(self.missing(&urls.join(" and "))),
        };
        let note = "This is the mirror's subset of ogbn-arxiv, so scores are not comparable with published ones.";
        Ok((Files::at(&folder.display().to_string(), [folder.clone()]), folder.ends_with(ARXIV_SUBSET).then_some(note)))
    }

    fn missing(&self, what: &str) -> anyhow::Error {
        match self.own_folder() {
            Ok(folder) => {
                anyhow!("{} is not here: get {what}, and put the download in {}", self.name, folder.display())
            }
            Err(error) => error,
        }
    }

    pub async fn fetch(&self, on_progress: &OnProgress) -> anyhow::Result<()> {
        match self.origin {
            Origin::Downloads(urls) if !self.is_here() => download_all(urls, &self.own_folder()?, on_progress).await,
            _ => Ok(()),
        }
    }
}
