//! Reads the files of `--graph` and `--template`, and says what was assumed about them.

use std::io::Read;
use std::path::Path;

use anyhow::{Context, anyhow};
use encoding_rs_io::DecodeReaderBytesBuilder;
use graphmoot_core::import::EdgeLog;
use graphmoot_core::modqa::generate::{Family, TemplateFile};
use graphmoot_core::modqa::{GraphSpec, ProblemError};

use crate::cli::terminal::note;
use crate::datasets;
use crate::runs::benchmark::MAX_TEMPLATE_BYTES;

/// A run may be published, so it does not keep the folder.
pub fn file_name(path: &Path) -> String {
    match path.file_name().map(|name| name.to_string_lossy()) {
        Some(name) if name != "-" => name.into_owned(),
        _ => "from standard input".to_owned(),
    }
}

pub fn own_graph(data: &str) -> anyhow::Result<GraphSpec> {
    let imported = datasets::import(data, &Default::default())?;
    let graph = GraphSpec::of(&imported.graph());
    graph.build().map_err(|error| match error {
        ProblemError::TooManyNodes(_) => anyhow!("{data}: {error}. If its edges have times, add --family temporal"),
        _ => anyhow!("{data}: {error}"),
    })?;
    for remark in imported.report.remarks() {
        note(&remark);
    }
    Ok(graph)
}

pub fn edge_log(path: &str, family: Family) -> anyhow::Result<EdgeLog> {
    let (log, remarks) = datasets::load_edge_log(Path::new(path), family.kind().directed)?;
    for remark in remarks {
        note(&remark);
    }
    Ok(log)
}

/// The decoder of graph files would drop a Markdown fence around the text, which here is part of the prompt.
pub fn template(path: &Path) -> anyhow::Result<TemplateFile> {
    let cannot_read = || format!("cannot read {}", path.display());
    let file = std::fs::File::open(path).with_context(cannot_read)?;
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(file);
    let mut bytes = Vec::new();
    // What is read of a longer file is still over the limit after its line endings have been shortened.
    decoded.take(2 * MAX_TEMPLATE_BYTES as u64 + 2).read_to_end(&mut bytes).with_context(cannot_read)?;
    let source = match String::from_utf8(bytes) {
        Ok(source) => source,
        Err(cut) if cut.as_bytes().len() > MAX_TEMPLATE_BYTES => String::from_utf8_lossy(cut.as_bytes()).into_owned(),
        Err(_) => return Err(anyhow!("{}: it is not UTF-8; save it as UTF-8 text", path.display())),
    };
    Ok(TemplateFile { file_name: file_name(path), source: source.replace("\r\n", "\n").replace('\r', "\n") })
}
