//! RDF's N-Triples. A statement whose object is a literal gives its subject an attribute, and any other is an edge.

use crate::import::builder::Builder;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::scan::{content_lines, string_length};

/// Whether the line is a subject, a predicate in angle brackets, and more that ends in a full stop.
pub(super) fn is_statement(line: &str) -> bool {
    parts_of(line).is_some()
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    builder.set_direction(Direction::Directed);
    for (number, line) in content_lines(text, &["#"]) {
        let malformed = || Fault::on_line(number, "expected a subject, a predicate, an object and a full stop");
        let [subject, predicate, object] = parts_of(line).ok_or_else(malformed)?;
        let subject = builder.node(subject)?;
        let name = predicate.rsplit(['/', '#']).next().unwrap_or(predicate);
        if let Some(length) = string_length(object) {
            // JSON has nearly the same escapes.
            let value = serde_json::from_str(&object[..length]).unwrap_or_else(|_| object[1..length - 1].to_owned());
            builder.set(subject, name, &value)?;
        } else {
            let (id, _) = first_term(object).ok_or_else(malformed)?;
            let object = builder.node(id)?;
            builder.edge_of_relation(subject, object, name)?;
        }
    }
    Ok(())
}

/// The subject, the predicate, and the rest of the statement.
fn parts_of(line: &str) -> Option<[&str; 3]> {
    let (subject, rest) = first_term(line.strip_suffix('.')?)?;
    let (predicate, object) = first_term(rest).filter(|_| rest.starts_with('<'))?;
    Some([subject, predicate, object])
}

/// The address in angle brackets or the blank node that starts the text, and what follows it.
fn first_term(text: &str) -> Option<(&str, &str)> {
    let (term, rest) = match text.strip_prefix('<') {
        Some(inside) => inside.split_once('>')?,
        None if text.starts_with("_:") => text.split_once([' ', '\t']).unwrap_or((text, "")),
        None => return None,
    };
    (!term.contains(' ')).then_some((term, rest.trim_start()))
}
