//! Pajek's `.net`: numbered vertices, then arcs, edges, lists of either, or a matrix.

use std::collections::HashMap;

use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::cells::is_number;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::scan::{content_lines, quoted_words};

#[derive(Clone, Copy)]
enum Section {
    Ignored,
    Vertices,
    Pairs,
    Lists,
    /// With the number of cells read so far.
    Matrix(usize),
}

struct Reader<'a> {
    builder: &'a mut Builder,
    /// The number of the line that is being read.
    line: usize,
    /// As `*Vertices` declares it.
    vertex_count: Option<usize>,
    /// In a two-mode network this many vertices are a matrix's rows, and the rest are its columns.
    first_mode: usize,
    by_label: HashMap<&'a str, NodeId>,
    /// Whether the open section has arcs or edges. A matrix does not say.
    is_directed: Option<bool>,
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut reader =
        Reader { builder, line: 0, vertex_count: None, first_mode: 0, by_label: HashMap::new(), is_directed: None };
    let mut section = Section::Ignored;
    for (number, line) in content_lines(text, &["%", "#"]) {
        reader.line = number;
        let words = quoted_words(line);
        if let Some(heading) = words[0].strip_prefix('*') {
            let heading = heading.to_lowercase();
            reader.is_directed = (heading != "matrix").then(|| heading.starts_with("arcs"));
            section = match heading.as_str() {
                // A project file goes on with partitions and vectors, which repeat this heading.
                "vertices" if reader.vertex_count.is_some() => break,
                "vertices" => {
                    reader.declare_vertices(&words)?;
                    Section::Vertices
                }
                "edges" | "arcs" => Section::Pairs,
                "edgeslist" | "arcslist" => Section::Lists,
                "matrix" => {
                    if reader.first_mode == 0 {
                        reader.builder.set_direction(Direction::ByRows);
                    }
                    Section::Matrix(0)
                }
                _ => Section::Ignored,
            };
            continue;
        }
        match section {
            Section::Ignored => {}
            Section::Vertices => reader.label_vertex(&words)?,
            Section::Pairs if words.len() < 2 => return Err(Fault::on_line(number, "an edge needs two vertices")),
            Section::Pairs => {
                reader.add_edges(words[0], &words[1..2])?;
                if words.len() > 2 {
                    reader.builder.leave_out_of_edges("weight");
                }
                // Colours and other words for the drawing may stand in the weight's place.
                if let Some(weight) = words.get(2).filter(|word| is_number(word)) {
                    reader.builder.describe_last_edge("weight", weight);
                }
            }
            Section::Lists => reader.add_edges(words[0], &words[1..])?,
            Section::Matrix(cells_read) => {
                reader.add_matrix_cells(cells_read, &words)?;
                section = Section::Matrix(cells_read + words.len());
            }
        }
    }
    Ok(())
}

impl<'a> Reader<'a> {
    fn declare_vertices(&mut self, words: &[&str]) -> Result<(), Fault> {
        let number_at = |position: usize| words.get(position)?.parse().ok();
        let count = number_at(1).ok_or_else(|| Fault::on_line(self.line, "`*Vertices` needs their number"))?;
        self.builder.number_nodes(1, count).map_err(|fault| fault.with_line(self.line))?;
        self.vertex_count = Some(count);
        self.first_mode = number_at(2).unwrap_or(0);
        Ok(())
    }

    /// The vertex with this number or label. Without a `*Vertices` line, any word makes a new one.
    fn vertex(&mut self, word: &str) -> Result<NodeId, Fault> {
        let number = word.trim_start_matches(['-', '0']);
        if let Some(node) = self.builder.find(number).or_else(|| self.by_label.get(word).copied()) {
            return Ok(node);
        }
        match self.vertex_count {
            None => self.builder.node(word),
            Some(count) => {
                Err(Fault::on_line(self.line, format!("there is no vertex {word}: they run from 1 to {count}")))
            }
        }
    }

    fn label_vertex(&mut self, words: &[&'a str]) -> Result<(), Fault> {
        let node = self.vertex(words[0])?;
        if let Some(&label) = words.get(1) {
            self.builder.set(node, "label", label)?;
            self.by_label.insert(label, node);
        }
        Ok(())
    }

    fn add_edges(&mut self, source: &str, targets: &[&str]) -> Result<(), Fault> {
        let source = self.vertex(source)?;
        for target in targets {
            let target = self.vertex(target)?;
            self.builder.edge(source, target)?;
            if let Some(is_directed) = self.is_directed {
                self.builder.describe_last_edge("directed", is_directed);
            }
        }
        Ok(())
    }

    fn add_matrix_cells(&mut self, first_cell: usize, words: &[&str]) -> Result<(), Fault> {
        let width = self.vertex_count.unwrap_or(0).saturating_sub(self.first_mode).max(1);
        for (cell, word) in (first_cell..).zip(words) {
            let value: f64 =
                word.parse().map_err(|_| Fault::on_line(self.line, format!("{word:?} is not a number")))?;
            if value != 0.0 {
                let row = cell / width + 1;
                let column = (cell % width + 1).saturating_add(self.first_mode);
                self.add_edges(&row.to_string(), &[&column.to_string()])?;
                self.builder.describe_last_edge("weight", value);
            }
        }
        Ok(())
    }
}
