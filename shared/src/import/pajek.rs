//! Pajek's `.net`: numbered vertices, then arcs, edges, lists of either, or a matrix.

use super::Fault;
use super::builder::Builder;
use super::text::{content_lines, quoted_words};
use crate::graph::NodeId;

#[derive(Clone, Copy)]
enum Section {
    Ignored,
    Vertices,
    Pairs,
    Lists,
    /// With the number of cells read so far.
    Matrix(usize),
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut section = Section::Ignored;
    // In a two-mode network the first `first_mode` vertices are a matrix's rows, and the rest its columns.
    let mut count = None;
    let mut first_mode = 0;
    let mut by_label = std::collections::HashMap::new();
    for (number, line) in content_lines(text, &["%", "#"]) {
        let words = quoted_words(line);
        let on_line = |fault: Fault| Fault::on_line(number, fault.cause);
        if let Some(heading) = words[0].strip_prefix('*') {
            section = match heading.to_lowercase().as_str() {
                // A project file goes on with partitions and vectors, which repeat this heading.
                "vertices" if count.is_some() => break,
                "vertices" => {
                    let declared = words.get(1).and_then(|word| word.parse().ok());
                    let declared = declared.ok_or_else(|| Fault::on_line(number, "`*Vertices` needs their number"))?;
                    builder.number_nodes(1, declared).map_err(on_line)?;
                    (count, first_mode) =
                        (Some(declared), words.get(2).and_then(|word| word.parse().ok()).unwrap_or(0));
                    Section::Vertices
                }
                "edges" | "arcs" => Section::Pairs,
                "edgeslist" | "arcslist" => Section::Lists,
                "matrix" => Section::Matrix(0),
                _ => Section::Ignored,
            };
            continue;
        }
        let vertex = |builder: &mut Builder, word: &str| -> Result<NodeId, Fault> {
            let plain = word.trim_start_matches(['-', '0']);
            match builder.find(plain).or_else(|| by_label.get(word).copied()) {
                Some(node) => Ok(node),
                None if count.is_none() => builder.node(word),
                None => Err(Fault::on_line(
                    number,
                    format!("there is no vertex {word}: they run from 1 to {}", count.unwrap_or(0)),
                )),
            }
        };
        match section {
            Section::Ignored => {}
            Section::Vertices => {
                let node = vertex(builder, words[0])?;
                if let Some(&label) = words.get(1) {
                    builder.set(node, "label", label)?;
                    by_label.insert(label, node);
                }
            }
            Section::Pairs if words.len() < 2 => return Err(Fault::on_line(number, "an edge needs two vertices")),
            Section::Pairs | Section::Lists => {
                let from = vertex(builder, words[0])?;
                for word in &words[1..if matches!(section, Section::Pairs) { 2 } else { words.len() }] {
                    let to = vertex(builder, word)?;
                    builder.edge(from, to)?;
                }
            }
            Section::Matrix(done) => {
                let width = count.unwrap_or(0).saturating_sub(first_mode).max(1);
                for (cell, word) in (done..).zip(&words) {
                    let value: f64 =
                        word.parse().map_err(|_| Fault::on_line(number, format!("{word:?} is not a number")))?;
                    if value != 0.0 {
                        let from = vertex(builder, &(cell / width + 1).to_string())?;
                        let to = vertex(builder, &(cell % width + 1).saturating_add(first_mode).to_string())?;
                        builder.edge(from, to)?;
                    }
                }
                section = Section::Matrix(done + words.len());
            }
        }
    }
    Ok(())
}
