//! Finds DATA: a data set's name, a graph file or a folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, anyhow, bail};
use graphmoot_core::dataset::Dataset;
use graphmoot_core::import::{Cora, File, Imported, read_cora, read_graph_file, read_tables};

const MAX_FILE_BYTES: u64 = 2 << 30;
const CORA_FILES: [&str; 3] = ["node_info.csv", "data.csv", "graph.csv"];

/// The names that can be loaded here and now.
pub fn available_names() -> Vec<String> {
    ["debian"].into_iter().chain(mirrored("cora/text").map(|_| "cora")).map(str::to_owned).collect()
}

fn mirrored(folder: &str) -> Option<PathBuf> {
    Some(Path::new(&std::env::var_os("GRAPHMOOT_DATA_MIRROR")?).join(folder)).filter(|folder| folder.is_dir())
}

pub fn load(data: &str) -> anyhow::Result<(Dataset, graphmoot_core::import::Report)> {
    let imported = import(data)?;
    let report = imported.report.clone();
    let full_path = std::path::absolute(data).unwrap_or_default();
    let name = full_path.file_name().map_or(data.into(), |name| name.to_string_lossy());
    Ok((Dataset::from_imported(&name, imported).map_err(|cause| anyhow!("{data}: {cause}"))?, report))
}

/// A name wins over a path of the same spelling; `./debian` is the path.
pub fn import(data: &str) -> anyhow::Result<Imported> {
    let path = Path::new(data);
    match data {
        "debian" => Ok(read_tables(
            File { name: "nodes.csv", bytes: include_bytes!("../../../static/data/debian/nodes.csv") },
            File { name: "edges.csv", bytes: include_bytes!("../../../static/data/debian/edges.csv") },
        )?),
        "cora" if !path.exists() || mirrored("cora/text").is_some() => import_cora(),
        _ if path.is_dir() => import_tables(&table_in(path, "node")?, &table_in(path, "edge")?),
        _ if !path.exists() => {
            bail!("{data}: there is no such file or folder, and no data set of that name (debian, cora)")
        }
        _ => match edges_beside(path) {
            Some(edges) => import_tables(path, &edges),
            None => Ok(read_graph_file(File { name: data, bytes: &read_file(path)? })?),
        },
    }
}

pub fn read_file(path: &Path) -> anyhow::Result<Vec<u8>> {
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
        bail!("{} is over {} GB, which is the limit", path.display(), MAX_FILE_BYTES >> 30);
    }
    std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
}

fn import_tables(nodes: &Path, edges: &Path) -> anyhow::Result<Imported> {
    Ok(read_tables(
        File { name: &nodes.to_string_lossy(), bytes: &read_file(nodes)? },
        File { name: &edges.to_string_lossy(), bytes: &read_file(edges)? },
    )?)
}

/// `nodes.csv` in any letter case, or else the folder's only table with "node" in its name.
fn table_in(folder: &Path, word: &str) -> anyhow::Result<PathBuf> {
    let lower_name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let entries = folder.read_dir().with_context(|| format!("cannot read {}", folder.display()))?;
    let is_table = |name: &str| {
        name.contains(word) && !name.starts_with('.') && (name.ends_with(".csv") || name.ends_with(".tsv"))
    };
    let tables: Vec<PathBuf> =
        entries.flatten().map(|entry| entry.path()).filter(|path| is_table(&lower_name(path))).collect();
    let plain_name = format!("{word}s.csv");
    match (tables.iter().find(|path| lower_name(path) == plain_name), tables.as_slice()) {
        (Some(table), _) | (None, [table]) => Ok(table.clone()),
        (None, []) => bail!("{} is missing", folder.join(plain_name).display()),
        (None, _) => {
            bail!("{}: several tables have {word:?} in their names; call the right one {plain_name}", folder.display())
        }
    }
}

/// For `x-nodes.csv`, an `x-edges.csv` in the same folder: Gephi exports a graph as such a pair.
fn edges_beside(nodes: &Path) -> Option<PathBuf> {
    let name = nodes.file_name()?.to_str().filter(|name| name.ends_with(".csv") || name.ends_with(".tsv"))?;
    Some(nodes.with_file_name(name.replace("node", "edge").replace("Node", "Edge")))
        .filter(|edges| edges != nodes && edges.is_file())
}

fn import_cora() -> anyhow::Result<Imported> {
    let folder = mirrored("cora/text").with_context(|| {
        format!(
            "cora is not here: put {} from github.com/agiresearch/PromptGFM (dataset/cora) in cora/text under the \
             folder that GRAPHMOOT_DATA_MIRROR names",
            graphmoot_core::wording::listed(&CORA_FILES)
        )
    })?;
    let contents = CORA_FILES.iter().map(|name| read_file(&folder.join(name))).collect::<Result<Vec<_>, _>>()?;
    let [texts, labels, citations] = [0, 1, 2].map(|index| File { name: CORA_FILES[index], bytes: &contents[index] });
    Ok(read_cora(&Cora { texts, labels, citations })?)
}
