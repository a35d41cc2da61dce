//! Edges with a dash or an arrow: `Anna - Ben`, `A -> B: 5`, `A-B, B-C`, and paths such as `A -> B -> C`.

use std::collections::BTreeSet;

use super::body::Body;
use super::end::End;
use super::lists;
use super::marks::{Link, has_link, links_in, split_at_marks};
use super::statements::{Statement, are_hyphens_links, are_linked_lists, is_adjacency_list, statements_of};
use super::written::{Written, WrittenEdge};
use crate::import::cells::{is_number, unquoted};
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::notes::LineTally;
use crate::wording::clipped;

pub fn read(body: &Body) -> Result<Option<Written>, Fault> {
    let linked_lines = body.lines.iter().filter(|(_, line)| has_link(line)).count();
    let takes_hyphens = linked_lines == 0;
    let is_listed = |line: &str| {
        line.find(": ").is_some_and(|colon| !has_link(&line[..colon]) && links_in(&line[..colon], true).is_empty())
    };
    if body.lines.iter().any(|(_, line)| is_listed(line)) {
        return Ok(None);
    }
    let statements: Vec<Statement> =
        body.lines.iter().flat_map(|&(number, line)| statements_of(number, line, takes_hyphens)).collect();
    let is_edge = |statement: &&Statement| !statement.links.is_empty();
    let has_header =
        statements.first().is_some_and(|first| first.links.is_empty() && first.text.contains([',', ';', '\t']));
    if 2 * statements.iter().filter(is_edge).count() < statements.len() || has_header {
        return Ok(None);
    }
    if takes_hyphens && !are_hyphens_links(&statements) {
        return Ok(None);
    }
    if is_adjacency_list(&statements) || are_linked_lists(&statements) {
        return read_adjacency_list(&statements).map(Some);
    }
    read_edges(&statements).map(Some)
}

fn read_adjacency_list(statements: &[Statement]) -> Result<Written, Fault> {
    let texts: Vec<String> = statements.iter().map(|statement| statement.names[1..].join(", ")).collect();
    let lines = statements.iter().zip(&texts).map(|(it, list)| (it.line, unquoted(it.names[0]), list.as_str()));
    let mut written = lists::read_lines(&lines.collect::<Vec<_>>())?;
    if statements.iter().any(|statement| statement.links == [Link::Undirected]) {
        written.direction = Direction::Undirected;
    } else if !are_linked_lists(statements) && !is_symmetric(&written) {
        written.direction = Direction::Directed;
    }
    Ok(written.with_note("Read each line as a node and its neighbours."))
}

/// Textbooks write an undirected graph's lists with arrows too, and then give each edge from both ends.
fn is_symmetric(written: &Written) -> bool {
    let edges: BTreeSet<_> =
        written.edges.iter().map(|edge| (&edge.ends[0], &edge.ends[1], &edge.attributes)).collect();
    edges.iter().all(|&(source, target, attributes)| edges.contains(&(target, source, attributes)))
}

pub fn read_edges(statements: &[Statement]) -> Result<Written, Fault> {
    // Where a line starts with "Room 1", the number that ends a line is part of a name too.
    let has_bare_weights =
        statements.iter().all(|it| it.links.is_empty() || End::of(it.names[0], true).bare_weight.is_none());
    let mut written = Written::default();
    let mut lone_nodes = LineTally::default();
    let mut paths = LineTally::default();
    let mut bare_weights = LineTally::default();
    for statement in statements {
        let mut ends: Vec<End> = statement.names.iter().map(|name| End::of(name, has_bare_weights)).collect();
        let mut links = statement.links.clone();
        if let Some(weight) = weight_inside_link(statement) {
            ends.remove(1);
            links.remove(0);
            ends[1].annotation = Some(weight);
        }
        // `A ->` is a node without neighbours.
        if ends.len() == 2 && statement.names[1].is_empty() {
            ends.pop();
        }
        check_names(statement, &ends, statements)?;
        if ends.iter().any(|end| end.bare_weight.is_some() && end.name.chars().count() > 1) {
            bare_weights.add(statement.line, statement.text);
        }
        match &ends[..] {
            [node] => {
                lone_nodes.add(statement.line, node.name);
                written.nodes.push(unquoted(node.name).to_owned());
            }
            [_, _] => {}
            _ => paths.add(statement.line, statement.text),
        }
        written.edges.extend(ends.windows(2).zip(links).map(|(ends, link)| edge_between(&ends[0], &ends[1], link)));
    }
    written.notes.extend(lone_nodes.in_words().map(|lines| format!("Read {lines} as a node.")));
    let advice = "If it is part of a name, put the name in quotes.";
    written.notes.extend(bare_weights.in_words().map(|lines| format!("Read {lines} as ending in a weight. {advice}")));
    let advice = "For a node and its neighbours, write \"A: B C\".";
    written.notes.extend(paths.in_words().map(|lines| format!("Read {lines} as a path. {advice}")));
    Ok(written)
}

fn check_names(statement: &Statement, ends: &[End], all: &[Statement]) -> Result<(), Fault> {
    const MAX_WORDS_ALONE: usize = 3;
    let is_unclear = |end: &End| end.name.is_empty() || split_at_marks(end.name, ",;\t|").len() > 1;
    // A line such as `C D` or `C-D` among arrows is more likely a mistyped edge than a name.
    let words: Vec<&str> = statement.text.split([' ', '-']).collect();
    let is_node = |word: &&str| word.chars().count() < 3 || all.iter().any(|other| other.names.contains(word));
    let is_heading = statement.text.ends_with(':');
    let is_mistyped = || is_heading || words.len() > MAX_WORDS_ALONE || words.len() > 1 && words.iter().all(is_node);
    if ends.iter().any(is_unclear) || statement.links.is_empty() && is_mistyped() && !statement.text.starts_with('"') {
        let advice = "write an edge as in \"A - B\" or \"A -> B: 5\", and put quotes around a name with a comma in it";
        return Err(Fault::on_line(
            statement.line,
            format!("{:?} is not an edge; {advice}", clipped(statement.text, 40)),
        ));
    }
    Ok(())
}

/// The 5 of `A -5-> B` or `A --(5)-- B`. Between numbered nodes, `0 - 5 - 1` is a path.
fn weight_inside_link<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    let (&[source, middle, _], &[Link::Undirected, last]) = (&statement.names[..], &statement.links[..]) else {
        return None;
    };
    let weight = middle.trim_matches(['(', ')', '[', ']']);
    (is_number(weight) && (last == Link::Forward || weight != middle || !is_number(source))).then_some(weight)
}

fn edge_between(left: &End, right: &End, link: Link) -> WrittenEdge {
    let [source, target] = if link == Link::Backward { [right, left] } else { [left, right] };
    let edge =
        WrittenEdge::new(unquoted(source.name), unquoted(target.name)).with("directed", link != Link::Undirected);
    right.attributes().into_iter().fold(edge, |edge, (name, value)| edge.with(name, value))
}
