//! An adjacency list: `0: 1 2`, or with weights `A: B (2.5), C (3)`.

use std::collections::BTreeSet;

use super::body::Body;
use super::literal::{Literal, closing_quote, parse};
use super::statements::words_in;
use super::written::{Written, WrittenEdge};
use crate::import::cells::{is_any_of, is_number};
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::format::Format;
use crate::wording::clipped;

/// What may stand for a node's having no neighbours, or end its list.
const NOTHING: &[&str] = &["-", "–", "—", "∅", "/", "none", "null", "nil"];
const MAX_WORDS_IN_NAME: usize = 8;

/// The nodes that have a list. What holds for all of them is found once, since a file may have very many.
struct Heads<'a> {
    names: BTreeSet<&'a str>,
    /// Whether no name ends in a number, so that a number in a list can only be a weight.
    are_words: bool,
    /// Whether a name ends in a full stop, which then does not end a list.
    have_full_stop: bool,
}

impl<'a> Heads<'a> {
    fn of(names: BTreeSet<&'a str>) -> Self {
        let are_words = !names.iter().any(|name| name.rsplit(' ').next().is_some_and(is_number));
        let have_full_stop = names.iter().any(|name| name.ends_with('.'));
        Self { names, are_words, have_full_stop }
    }
}

pub fn read(body: &Body) -> Result<Option<Written>, Fault> {
    // Times and addresses have colons too, with no space after them.
    let is_list = |line: &str| {
        split_head(line).is_some_and(|(_, list)| !list.starts_with(char::is_alphanumeric) && !list.starts_with('/'))
    };
    let is_tight_list = |line: &str| {
        line.matches(':').count() == 1
            && split_head(line).is_some_and(|(head, list)| !head.contains(' ') && !list.starts_with('/'))
    };
    let list_count = body.lines.iter().filter(|(_, line)| is_list(line)).count();
    if 2 * list_count <= body.lines.len() && !body.lines.iter().all(|(_, line)| is_tight_list(line)) {
        return Ok(None);
    }
    let mut lines = Vec::new();
    for &(number, line) in &body.lines {
        // Several lists may share a line, as in `0: 1; 1: 2`.
        let parts: Vec<&str> = line.split(';').map(str::trim).filter(|part| !part.is_empty()).collect();
        let parts = if parts.iter().all(|part| is_list(part)) { parts } else { vec![line] };
        for part in parts {
            let lone_node = (!part.contains([' ', ',', '\t'])).then_some((part, ""));
            let (head, list) = split_head(part).or(lone_node).ok_or_else(|| not_a_list(number, part))?;
            lines.push((number, head, list));
        }
    }
    // In `Node 0: 1, 2`, the node is 0.
    for word in ["Node ", "node ", "Vertex ", "vertex "] {
        if lines.iter().all(|(_, head, list)| head.starts_with(word) && !list.contains(word)) {
            lines.iter_mut().for_each(|(_, head, _)| *head = &head[word.len()..]);
        }
    }
    read_lines(&lines).map(Some)
}

/// Lists such as `0 | 1 2`. In `New York | Los Angeles` the words are not nodes, so the bar parts an edge's ends.
pub fn read_after_bars(body: &Body) -> Result<Option<Written>, Fault> {
    let mut lines = Vec::new();
    for &(number, line) in &body.lines {
        let Some((head, list)) = line.split_once('|').filter(|(_, list)| !list.contains('|')) else { return Ok(None) };
        lines.push((number, head.trim(), list.trim()));
    }
    let heads: BTreeSet<&str> = lines.iter().map(|&(_, head, _)| head).collect();
    let is_node = |word: &&str| heads.contains(word) || is_number(word) || word.chars().count() == 1;
    let lists: Vec<Vec<&str>> = lines.iter().map(|&(_, _, list)| words_in(list)).collect();
    let is_one_word = |head: &&str| !head.is_empty() && !head.contains([' ', ',']);
    // A neighbour with no line of its own may have any name, where another in its list is known.
    let are_nodes = lists.iter().all(|words| words.is_empty() || words.iter().any(is_node));
    let has_clear_list = lists.iter().any(|words| words.len() > 1 && words.iter().all(is_node));
    if !are_nodes || !has_clear_list || !heads.iter().all(is_one_word) {
        return Ok(None);
    }
    Ok(Some(read_lines(&lines)?.with_note("Read each line as a node and its neighbours.")))
}

/// Each line's number, its node, and the text that lists the node's neighbours.
pub fn read_lines(lines: &[(usize, &str, &str)]) -> Result<Written, Fault> {
    let heads = Heads::of(lines.iter().map(|&(_, head, _)| head).collect());
    let mut written = empty_lists();
    for &(number, head, list) in lines {
        let edges = items_in(list, &heads).and_then(|items| edges_from(head, &items, &heads));
        written.edges.extend(edges.ok_or_else(|| not_a_list(number, list))?);
        written.nodes.push(head.to_owned());
    }
    Ok(written)
}

/// Each node with its neighbours. `None` if there are no nodes, or if a list holds something else.
pub fn written_lists(lists: Vec<(String, Vec<Literal>)>) -> Option<Written> {
    let heads = Heads::of(lists.iter().map(|(head, _)| head.as_str()).collect());
    let mut written = empty_lists();
    for (head, items) in &lists {
        written.edges.extend(edges_from(head, items, &heads)?);
        written.nodes.push(head.clone());
    }
    (!lists.is_empty()).then_some(written)
}

fn empty_lists() -> Written {
    Written { format: Format::AdjacencyList, direction: Direction::ByRows, ..Written::default() }
}

fn not_a_list(line: usize, text: &str) -> Fault {
    let example = "write a node and its neighbours as in \"A: B C\", or with weights as in \"A: B (2) C (5)\"";
    Fault::on_line(line, format!("{:?} cannot be read; {example}", clipped(text, 40)))
}

fn split_head(line: &str) -> Option<(&str, &str)> {
    let first = line.chars().next()?;
    if let Some((head, rest)) = closing_quote(first).and_then(|quote| line[first.len_utf8()..].split_once(quote)) {
        return Some((head, rest.trim_start().strip_prefix(':')?));
    }
    let (head, list) = line.split_once(':')?;
    (!head.is_empty() && !head.contains([',', ';', '\t', '|', '{', '['])).then_some((head.trim_end(), list))
}

fn items_in(list: &str, heads: &Heads) -> Option<Vec<Literal>> {
    // A linked list has arrows between the neighbours.
    let list = list.replace("->", ",").replace('→', ",");
    let list = list.trim().trim_end_matches(',');
    let items = parse(if heads.have_full_stop { list } else { list.trim_end_matches('.') })?;
    let items = match &items[..] {
        [Literal::Group('[' | '{', inside)] => inside.clone(),
        _ => items,
    };
    // Words that together are the name of a node are one neighbour.
    let mut joined = Vec::new();
    let mut rest = &items[..];
    while let Some(first) = rest.first() {
        let name_of =
            |count: usize| Some(rest[..count].iter().map(Literal::word).collect::<Option<Vec<_>>>()?.join(" "));
        let known = |count: usize| {
            name_of(count).filter(|name| heads.names.contains(name.as_str())).map(|name| (count, Literal::Word(name)))
        };
        let (count, item) = (2..=rest.len().min(MAX_WORDS_IN_NAME)).rev().find_map(known).unwrap_or((1, first.clone()));
        joined.push(item);
        rest = &rest[count..];
    }
    Some(joined)
}

/// A neighbour is `B`, and with a weight `B (2)`, `B: 2`, `(B, 2)`, or between commas `B 2`.
fn edges_from(head: &str, items: &[Literal], heads: &Heads) -> Option<Vec<WrittenEdge>> {
    let mut edges: Vec<WrittenEdge> = Vec::new();
    for item in items {
        if let Some(node) = item.name().filter(|name| heads.names.contains(name.as_str())) {
            edges.push(WrittenEdge::new(head, &node));
            continue;
        }
        match item {
            Literal::Word(word) if is_any_of(word, NOTHING) => {}
            Literal::Word(word)
                if heads.are_words && is_number(word) && edges.last().is_some_and(|edge| !is_number(&edge.ends[1])) =>
            {
                edges.last_mut()?.attributes.push(("weight".to_owned(), word.clone()));
            }
            Literal::Word(word) => {
                edges.push(match word.rsplit_once(' ').filter(|(_, last)| heads.are_words && is_number(last)) {
                    Some((node, weight)) => WrittenEdge::new(head, node).with("weight", weight),
                    None => WrittenEdge::new(head, word),
                })
            }
            Literal::Entry(node, data) => {
                edges.push(WrittenEdge { attributes: attributes_in(data)?, ..WrittenEdge::new(head, &node.name()?) });
            }
            Literal::Group(_, inside) => add_group(head, inside, &mut edges)?,
        }
    }
    Some(edges)
}

fn add_group(head: &str, inside: &[Literal], edges: &mut Vec<WrittenEdge>) -> Option<()> {
    let awaits_weight = edges.last().is_some_and(|edge| edge.attributes.is_empty());
    match inside {
        [Literal::Word(word)] if is_any_of(word, NOTHING) => {}
        [Literal::Word(weight)] if awaits_weight => {
            edges.last_mut()?.attributes.push(("weight".to_owned(), weight.clone()))
        }
        [Literal::Entry(name, value)] if awaits_weight => {
            edges.last_mut()?.attributes.push((name.name()?, value.name()?))
        }
        // `B (2,5)` has a decimal comma.
        [Literal::Word(whole), Literal::Word(fraction)] if awaits_weight => {
            edges.last_mut()?.attributes.push(("weight".to_owned(), format!("{whole},{fraction}")));
        }
        [node, data] => {
            edges.push(WrittenEdge { attributes: attributes_in(data)?, ..WrittenEdge::new(head, &node.name()?) })
        }
        _ => return None,
    }
    Some(())
}

/// An edge's data: its weight, another word, or a dictionary such as `{'weight': 2}`.
pub fn attributes_in(data: &Literal) -> Option<Vec<(String, String)>> {
    let attribute = |entry: &Literal| {
        let (name, value) = entry.entry()?;
        Some((name.name()?, value.name().unwrap_or_else(|| "a list".to_owned())))
    };
    match data {
        Literal::Word(word) => Some(vec![(if is_number(word) { "weight" } else { "label" }.to_owned(), word.clone())]),
        Literal::Group(_, entries) => entries.iter().map(attribute).collect(),
        Literal::Entry(..) => attribute(data).map(|attribute| vec![attribute]),
    }
}
