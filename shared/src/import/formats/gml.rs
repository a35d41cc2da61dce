//! GML: nested lists of keys and values.

use super::xml::unescaped;
use crate::dataset::LABEL_SEPARATOR;
use crate::import::builder::Builder;
use crate::import::cells::is_number;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::wording::clipped;

struct Words<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Words<'a> {
    /// The next bracket, bare word or string with its quotes.
    fn next(&mut self) -> Result<Option<&'a str>, Fault> {
        loop {
            let rest = self.text[self.at..].trim_start();
            self.at = self.text.len() - rest.len();
            let length = match rest.chars().next() {
                None => return Ok(None),
                Some('#') => {
                    self.at += rest.find('\n').unwrap_or(rest.len());
                    continue;
                }
                Some('[' | ']') => 1,
                Some('"') => 2 + rest[1..].find('"').ok_or_else(|| self.fault("a string is never closed"))?,
                Some(_) => {
                    rest.find(|letter: char| letter.is_whitespace() || "[]\"".contains(letter)).unwrap_or(rest.len())
                }
            };
            self.at += length;
            return Ok(Some(&rest[..length]));
        }
    }

    fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::at_offset(self.text, self.at, cause)
    }
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let mut words = Words { text, at: 0 };
    // The keys of the open lists, and the fields read so far of the open node or edge.
    let mut path: Vec<String> = Vec::new();
    let mut fields: Vec<(String, String)> = Vec::new();
    let mut edges = Vec::new();
    // The format's default.
    builder.set_direction(Direction::Undirected);
    while let Some(key) = words.next()? {
        let record = match path.as_slice() {
            [graph, record] if graph == "graph" => record.as_str(),
            _ => "",
        };
        if key == "]" {
            let mut take = |name: &str| match fields.iter().position(|(key, _)| key.eq_ignore_ascii_case(name)) {
                Some(position) => Ok(fields.remove(position).1),
                None => Err(words.fault(format!("this {record} has no `{name}`"))),
            };
            match record {
                "node" => {
                    let node = builder.node(&take("id")?)?;
                    for (name, values) in grouped(&fields) {
                        builder.set(node, name, &as_cell(&values))?;
                    }
                }
                "edge" => {
                    edges.push([take("source")?, take("target")?]);
                    for (name, value) in fields.iter().filter(|(name, _)| name != "id") {
                        builder.leave_out_of_edges(name);
                        builder.describe_edge(edges.len() - 1, name, value);
                    }
                }
                _ => {}
            }
            if !record.is_empty() {
                fields.clear();
            }
            path.pop().ok_or_else(|| words.fault("this `]` closes nothing"))?;
            continue;
        }
        match words.next()? {
            Some("[") => path.push(key.to_lowercase()),
            None | Some("]") => return Err(words.fault(format!("`{}` has no value", clipped(key, 40)))),
            Some(value) if !record.is_empty() => fields.push((key.to_owned(), unescaped(value.trim_matches('"')))),
            Some(value) if path == ["graph"] && key.eq_ignore_ascii_case("directed") => {
                builder.set_direction(Direction::stated(value != "0"));
            }
            Some(_) => {}
        }
    }
    if let Some(open) = path.last() {
        return Err(words.fault(format!("the file ends inside `{open} [`")));
    }
    builder.edges_between(&edges)
}

/// A list is written as the same key several times in a row.
fn grouped(fields: &[(String, String)]) -> impl Iterator<Item = (&str, Vec<&str>)> {
    fields.chunk_by(|(first, _), (second, _)| first == second).map(|group| {
        let values = group.iter().map(|(_, value)| value.as_str()).filter(|&value| value != "_networkx_list_start");
        (group[0].0.as_str(), values.collect())
    })
}

fn as_cell(values: &[&str]) -> String {
    if values.len() > 1 && values.iter().all(|value| is_number(value)) {
        return format!("[{}]", values.join(", "));
    }
    values.join(LABEL_SEPARATOR)
}
