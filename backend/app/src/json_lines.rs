//! Reads JSON Lines one at a time, so that a bad line costs only itself.

use std::io::{BufRead, BufReader, Cursor, Read};
use std::path::Path;

use anyhow::{Context, anyhow};

/// A line's number from 1, and its text or why it has none.
pub type Line = (usize, Result<String, String>);

/// Blank lines are passed over. The path `-` is standard input.
pub fn read(path: &Path) -> anyhow::Result<impl Iterator<Item = anyhow::Result<Line>> + use<>> {
    let name = path.display().to_string();
    let cannot_read = move || format!("cannot read {name}");
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).with_context(&cannot_read)?),
    };
    let mut reader: Box<dyn BufRead> = Box::new(BufReader::with_capacity(1 << 16, source));
    let start = reader.fill_buf().with_context(&cannot_read)?;
    let ends_lines_with_cr = !start.contains(&b'\n') && start.windows(2).any(|pair| pair == b"\r{");
    // UTF-16, as PowerShell writes it, and packed files both have such bytes at once.
    if ends_lines_with_cr || start.iter().take(8).any(|byte| matches!(byte, 0 | 3 | 0x8b)) {
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).with_context(&cannot_read)?;
        let text = graphmoot_core::import::decode(&bytes).map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
        reader = Box::new(Cursor::new(text.into_owned()));
    }
    let line = move |(number, bytes): (usize, std::io::Result<Vec<u8>>)| {
        let text = String::from_utf8(bytes.with_context(&cannot_read)?).map_err(|_| "not valid UTF-8".to_owned());
        Ok((number, text.map(|text| text.trim_start_matches('\u{feff}').trim().to_owned())))
    };
    Ok((1..).zip(reader.split(b'\n')).map(line).filter(|line| !matches!(line, Ok((_, Ok(text))) if text.is_empty())))
}
