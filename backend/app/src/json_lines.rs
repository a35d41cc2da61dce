//! Reads JSON Lines one at a time, so that a bad line costs only itself.

use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Context;
use encoding_rs_io::DecodeReaderBytesBuilder;

pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: Result<String, NotUtf8>,
}

#[derive(Debug, thiserror::Error)]
#[error("not valid UTF-8")]
pub struct NotUtf8;

/// Leaves out blank lines. The path `-` is standard input.
pub fn read(path: &Path) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Line>> + use<>> {
    let name = path.display().to_string();
    let cannot_read = move || format!("cannot read {name}");
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).with_context(&cannot_read)?),
    };
    // PowerShell writes UTF-16.
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(source);
    let mut reader = BufReader::with_capacity(1 << 16, decoded);
    // A folder opens like a file, and fails only here.
    reader.fill_buf().with_context(&cannot_read)?;
    let lines = reader.split(b'\n').flat_map(split_at_carriage_returns);
    let numbered = (1..).zip(lines).map(move |(number, bytes)| {
        let text = text_of(&bytes.with_context(&cannot_read)?);
        Ok(Line { number, text })
    });
    Ok(numbered.filter(|line| !matches!(line, Ok(Line { text: Ok(text), .. }) if text.is_empty())))
}

/// Old Mac programs end a line with a carriage return alone.
fn split_at_carriage_returns(line: std::io::Result<Vec<u8>>) -> Vec<std::io::Result<Vec<u8>>> {
    match line {
        Ok(bytes) => bytes.trim_ascii_end().split(|&byte| byte == b'\r').map(|part| Ok(part.to_vec())).collect(),
        Err(error) => vec![Err(error)],
    }
}

fn text_of(line: &[u8]) -> Result<String, NotUtf8> {
    let text = str::from_utf8(line).map_err(|_| NotUtf8)?;
    // Files that were joined together have a byte-order mark at each seam.
    Ok(text.trim_start_matches('\u{feff}').trim().to_owned())
}
