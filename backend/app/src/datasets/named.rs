//! The data sets that have names, and where each is found: the mirror, Graphmoot's home, or its own on the web.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use futures::StreamExt;
use graphmoot_core::api::Progress;
use graphmoot_core::dataset::{Dataset, plain_label};
use graphmoot_core::import::{File, Report, read_class_descriptions};
use graphmoot_core::wording::counted;
use tokio::io::AsyncWriteExt;

use super::files::{Files, MAX_FILE_BYTES, over_the_limit};
use crate::models::OnProgress;

const ARXIV_SUBSET: &str = "ogbn_arxiv_subset";

enum Home {
    BuiltIn,
    Downloads(&'static [&'static str]),
    /// What to fetch by hand, and from where.
    Manual(&'static str),
}

pub(super) struct Named {
    pub name: &'static str,
    /// Beside one of its own name.
    mirror_folders: &'static [&'static str],
    home: Home,
    /// A table that describes its labels, for data that comes without one.
    class_descriptions: &'static str,
    pub as_in_the_paper: fn(Dataset, &mut Report) -> Dataset,
}

const fn named(name: &'static str, mirror_folders: &'static [&'static str], home: Home) -> Named {
    Named { name, mirror_folders, home, class_descriptions: "", as_in_the_paper: |dataset, _| dataset }
}

const ARXIV_CLASSES: &str = include_str!("../../../../static/data/classes/arxiv.csv");
const CORA_CLASSES: &str = include_str!("../../../../static/data/classes/cora.csv");
const IMDB_CLASSES: &str = include_str!("../../../../static/data/classes/imdb.csv");
const DEBIAN_FILES: [(&str, &[u8]); 3] = [
    ("nodes.csv", include_bytes!("../../../../static/data/debian/nodes.csv")),
    ("edges.csv", include_bytes!("../../../../static/data/debian/edges.csv")),
    ("labels.csv", include_bytes!("../../../../static/data/debian/labels.csv")),
];

pub(super) static ALL: [Named; 7] = [
    named("debian", &[], Home::BuiltIn),
    named(
        "cora",
        &[],
        Home::Downloads(&[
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
        Home::Downloads(&[
            "https://snap.stanford.edu/ogb/data/nodeproppred/arxiv.zip",
            "https://snap.stanford.edu/ogb/data/misc/ogbn_arxiv/titleabs.tsv.gz",
        ]),
    )
    .described_by(ARXIV_CLASSES),
    named(
        "arxiv_2023",
        &[],
        Home::Manual("the folders raw and split of dataset/arxiv_2023 from github.com/TRAIS-Lab/LLM-Structured-Data"),
    )
    .described_by(ARXIV_CLASSES),
    named(
        "imdb",
        &["imdb_hgb"],
        Home::Manual("IMDB.zip, of the node classification data that github.com/THUDM/HGB links to"),
    )
    .described_by(IMDB_CLASSES),
    named(
        "pubmed",
        &["pubmed_hne"],
        Home::Manual("the .dat and .dat.test files of PubMed, from the data that github.com/yangji9181/HNE links to"),
    ),
    Named {
        as_in_the_paper: dblp_without_terms,
        ..named(
            "dblp",
            &["dblp_hgb"],
            Home::Manual("DBLP.zip, of the node classification data that github.com/THUDM/HGB links to"),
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
    (report.nodes, report.edges) = (dataset.nodes.len(), dataset.edges.len());
    let links = &mut dataset.links;
    (links.is_the_usual_task, links.validation_percent, links.test_percent) = (true, 10, 10);
    dataset
}

fn file_name(url: &str) -> &str {
    url.rsplit('/').next().unwrap_or(url)
}

impl Named {
    const fn described_by(self, class_descriptions: &'static str) -> Self {
        Self { class_descriptions, ..self }
    }

    /// Gives the labels Graphmoot's descriptions, unless the data has its own.
    pub fn describe_classes(&self, dataset: &mut Dataset) -> anyhow::Result<()> {
        if !dataset.class_descriptions.is_empty() {
            return Ok(());
        }
        let table = File { name: self.name, bytes: self.class_descriptions.as_bytes() };
        let known = read_class_descriptions(table)?.unwrap_or_default();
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
        Ok(crate::app::home()?.join("data").join(self.name))
    }

    fn folder(&self) -> Option<PathBuf> {
        let has_files = |folder: &PathBuf| folder.read_dir().is_ok_and(|mut entries| entries.next().is_some());
        let mirror = std::env::var_os("GRAPHMOOT_DATA_MIRROR").filter(|mirror| !mirror.is_empty());
        let mirrored = mirror.iter().flat_map(|mirror| {
            [&self.name].into_iter().chain(self.mirror_folders).map(|name| Path::new(mirror).join(name))
        });
        let is_whole = |folder: &PathBuf| match self.home {
            Home::Downloads(urls) => urls.iter().all(|url| folder.join(file_name(url)).is_file()),
            Home::BuiltIn | Home::Manual(_) => true,
        };
        mirrored.chain(self.own_folder().ok().filter(is_whole)).find(has_files)
    }

    pub fn is_here(&self) -> bool {
        matches!(self.home, Home::BuiltIn) || self.folder().is_some()
    }

    pub fn is_obtainable(&self) -> bool {
        matches!(self.home, Home::Downloads(_)) || self.is_here()
    }

    /// With a note, if they are not the whole data set.
    pub fn files(&self) -> anyhow::Result<(Files, Option<&'static str>)> {
        let folder = match (&self.home, self.folder()) {
            (Home::BuiltIn, _) => {
                let files = DEBIAN_FILES.map(|(name, bytes)| (name.to_owned(), bytes.to_vec()));
                return Ok((Files::in_memory(self.name, files), None));
            }
            (_, Some(folder)) => folder,
            (Home::Manual(what), None) => return Err(self.missing(what)),
            (Home::Downloads(urls), None) => return Err(self.missing(&urls.join(" and "))),
        };
        let note = "This is the mirror's subset of ogbn-arxiv, so scores are not comparable with published ones.";
        Ok((Files::at(&folder.display().to_string(), [folder.clone()]), folder.ends_with(ARXIV_SUBSET).then_some(note)))
    }

    fn missing(&self, what: &str) -> anyhow::Error {
        self.own_folder().map_or_else(
            |error| error,
            |folder| anyhow!("{} is not here: put {what} in {}", self.name, folder.display()),
        )
    }

    pub async fn fetch(&self, on_progress: &OnProgress) -> anyhow::Result<()> {
        match self.home {
            Home::Downloads(urls) if !self.is_here() => download_all(urls, &self.own_folder()?, on_progress).await,
            _ => Ok(()),
        }
    }
}

async fn download_all(urls: &[&str], folder: &Path, on_progress: &OnProgress) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    for url in urls.iter().filter(|url| !folder.join(file_name(url)).is_file()) {
        let path = folder.join(file_name(url));
        let failed = || format!("cannot download {url}; fetch it by hand and save it as {}", path.display());
        download(url, &path, on_progress).await.with_context(failed)?;
    }
    Ok(())
}

/// The file gets its name only once it is whole.
async fn download(url: &str, path: &Path, on_progress: &OnProgress) -> anyhow::Result<()> {
    let client = reqwest::Client::builder()
        .connect_timeout(Duration::from_secs(20))
        .read_timeout(Duration::from_secs(60))
        .build()?;
    let response = client
        .get(url)
        .send()
        .await
        .and_then(reqwest::Response::error_for_status)
        .map_err(reqwest::Error::without_url)?;
    let partial = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
    let mut file = tokio::fs::File::from_std(partial.reopen()?);
    let mut done = 0;
    let total = response.content_length().unwrap_or(0);
    let mut chunks = response.bytes_stream();
    while let Some(chunk) = chunks.next().await.transpose().map_err(reqwest::Error::without_url)? {
        done += chunk.len() as u64;
        ensure!(done.max(total) <= MAX_FILE_BYTES, over_the_limit());
        file.write_all(&chunk).await?;
        on_progress(Progress::of(format!("Downloading {} (KB)", file_name(url)), done / 1000, total / 1000));
    }
    file.sync_all().await?;
    Ok(partial.persist(path).map(drop)?)
}

#[cfg(test)]
mod tests {
    use std::sync::{Arc, Mutex};

    use axum::routing::get;

    use super::*;

    #[tokio::test]
    async fn a_download_reports_progress_and_a_broken_one_leaves_no_file() {
        let cut_short = async || axum::body::Body::from_stream(futures::stream::iter([Ok("half"), Err("cut")]));
        let router =
            axum::Router::new().route("/whole.csv", get(async || "x".repeat(5000))).route("/cut.csv", get(cut_short));
        let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
        let urls = ["whole.csv", "cut.csv", "absent.csv"]
            .map(|name| format!("http://{}/{name}", listener.local_addr().unwrap()));
        tokio::spawn(axum::serve(listener, router).into_future());
        let folder = tempfile::TempDir::new().unwrap();
        let latest = Arc::new(Mutex::new(Progress::default()));
        let shown = latest.clone();
        let on_progress: OnProgress = Arc::new(move |progress| *shown.lock().unwrap() = progress);

        download_all(&[&urls[0]], folder.path(), &on_progress).await.unwrap();
        assert_eq!(*latest.lock().unwrap(), Progress::of("Downloading whole.csv (KB)", 5, 5));
        for url in &urls[1..] {
            let error = download_all(&[&urls[0], url], folder.path(), &on_progress).await.unwrap_err().to_string();
            assert!(error.contains(url.as_str()), "{error}");
            assert!(error.ends_with(folder.path().join(file_name(url)).to_str().unwrap()), "{error}");
        }
        let kept: Vec<_> =
            folder.path().read_dir().unwrap().flatten().map(|entry| entry.metadata().unwrap().len()).collect();
        assert_eq!(kept, [5000]);
    }
}
