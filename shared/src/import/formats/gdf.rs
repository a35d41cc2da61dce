//! GDF, as GUESS and Gephi write it: a table of nodes under `nodedef>`, and one of edges under `edgedef>`.

use super::defaults::Defaults;
use crate::import::builder::Builder;
use crate::import::cells::unquoted;
use crate::import::error::Fault;
use crate::import::notes::LineTally;
use crate::import::scan::content_lines;

const NODES: &str = "nodedef>";
const EDGES: &str = "edgedef>";

struct Section {
    is_edges: bool,
    delimiter: char,
    names: Vec<String>,
}

/// Whether the line starts the table of nodes.
pub(super) fn is_node_heading(line: &str) -> bool {
    after_mark(line, NODES).is_some()
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut section = None;
    let mut defaults = Defaults::default();
    let mut titles = LineTally::default();
    for (number, line) in content_lines(text, &[]) {
        if let Some(heading) = after_mark(line, NODES) {
            section = Some(Section::of(heading, false, |name, default| defaults.declare(name, default)));
        } else if let Some(heading) = after_mark(line, EDGES) {
            section = Some(Section::of(heading, true, |name, default| builder.declare_for_edges(name, default)));
        } else if let Some(section) = section.as_ref().filter(|_| !line.starts_with("# ")) {
            section.add_row(line, &mut defaults, builder).map_err(|fault| fault.with_line(number))?;
        } else {
            titles.add(number, line);
        }
    }
    if section.is_none() {
        return Err(Fault::new("expected a line that starts with `nodedef>`"));
    }
    builder.notes.extend(titles.left_out_as("a title or a comment"));
    Ok(())
}

fn after_mark<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    let (start, rest) = line.trim_start_matches('"').split_at_checked(mark.len())?;
    start.eq_ignore_ascii_case(mark).then_some(rest)
}

impl Section {
    /// A column is declared as `name TYPE`, perhaps followed by `default VALUE`.
    fn of(heading: &str, is_edges: bool, mut declare: impl FnMut(&str, &str)) -> Self {
        const TYPES: [&str; 8] = ["varchar", "boolean", "double", "float", "int", "tinyint", "long", "string"];
        let delimiter = [',', ';', '\t'].into_iter().find(|&delimiter| heading.contains(delimiter)).unwrap_or(',');
        let mut names = Vec::new();
        for declaration in cells_of(heading, delimiter) {
            let declaration = declaration.trim_matches('"');
            let (typed_name, default) = match declaration.to_ascii_lowercase().find(" default ") {
                Some(at) => (&declaration[..at], declaration[at + " default ".len()..].trim()),
                None => (declaration, ""),
            };
            let is_type = |word: &str| TYPES.iter().any(|name| word.to_ascii_lowercase().starts_with(name));
            let name =
                typed_name.rsplit_once(' ').filter(|(_, last)| is_type(last)).map_or(typed_name, |(name, _)| name);
            declare(name.trim(), unquoted(default));
            names.push(name.trim().to_owned());
        }
        Self { is_edges, delimiter, names }
    }

    fn add_row(&self, line: &str, defaults: &mut Defaults, builder: &mut Builder) -> Result<(), Fault> {
        let mut cells = cells_of(line, self.delimiter);
        while cells.pop_if(|cell| cell.is_empty()).is_some() {}
        if cells.len() > self.names.len() {
            let counts = format!("{} cells under a header of {}", cells.len(), self.names.len());
            return Err(Fault::new(format!("{counts}; does a cell need quotation marks?")));
        }
        match &cells[..] {
            [] => Ok(()),
            [id, ..] if id.is_empty() => Err(Fault::new("the id is empty")),
            [source, target, others @ ..] if self.is_edges && !target.is_empty() => {
                builder.edge_between(source, target)?;
                for (name, value) in self.names.iter().skip(2).zip(others) {
                    builder.leave_out_of_edges(name);
                    builder.describe_last_edge(name, value);
                }
                Ok(())
            }
            _ if self.is_edges => Err(Fault::new("an edge needs two nodes")),
            [id, values @ ..] => {
                let node = builder.node(id)?;
                for (name, value) in self.names.iter().skip(1).zip(values).filter(|(_, value)| !value.is_empty()) {
                    builder.set(node, name, value)?;
                }
                defaults.give_to(node, builder)
            }
        }
    }
}

/// A cell may be in single or in double quotes. Inside them, a quote is doubled or has a backslash before it.
fn cells_of(line: &str, delimiter: char) -> Vec<String> {
    let mut cells = Vec::new();
    let mut rest = Some(line);
    while let Some(text) = rest {
        let text = text.trim_start_matches(' ');
        let (cell, after) = quoted_cell(text, delimiter).unwrap_or_else(|| match text.split_once(delimiter) {
            Some((cell, after)) => (cell.trim().to_owned(), Some(after)),
            None => (text.trim().to_owned(), None),
        });
        cells.push(cell);
        rest = after;
    }
    cells
}

/// The cell in quotes that starts the text, and what follows its delimiter.
fn quoted_cell(text: &str, delimiter: char) -> Option<(String, Option<&str>)> {
    let quote = text.chars().next().filter(|first| ['\'', '"'].contains(first))?;
    let inside = &text[1..];
    let mut cell = String::new();
    let mut letters = inside.char_indices().peekable();
    while let Some((at, letter)) = letters.next() {
        let escapes = (letter == '\\' || letter == quote) && letters.next_if(|&(_, next)| next == quote).is_some();
        if letter == quote && !escapes {
            let after = inside[at + 1..].trim_start_matches(' ');
            if after.is_empty() || after.starts_with(delimiter) {
                return Some((cell, after.strip_prefix(delimiter)));
            }
        }
        cell.push(if escapes { quote } else { letter });
    }
    // A quote that is never closed takes the rest of the line.
    Some((cell, None))
}
