//! Splits lines at their dashes and arrows, and tells edges from lists of neighbours and from ids with hyphens.

use std::collections::BTreeSet;

use super::end::End;
use super::marks::{Link, links_in, split_at_marks};
use crate::import::cells::{is_any_of, is_number};

/// Names with a link between each and the next. A name may still have a weight beside it.
pub struct Statement<'a> {
    pub line: usize,
    pub text: &'a str,
    pub names: Vec<&'a str>,
    pub links: Vec<Link>,
}

/// A comma starts another statement only if a link follows it, since it may also stand before a weight or a neighbour.
pub fn statements_of(number: usize, line: &str, takes_hyphens: bool) -> Vec<Statement<'_>> {
    // The full stop of "Washington D.C." is part of the name.
    let line =
        line.strip_suffix('.').filter(|rest| !rest.chars().rev().take(2).any(|letter| letter == '.')).unwrap_or(line);
    let mut starts = vec![0];
    for part in split_at_marks(line, if takes_hyphens { ",; \t" } else { ",;" }).into_iter().skip(1) {
        if !links_in(part, takes_hyphens).is_empty() {
            starts.push(part.as_ptr().addr() - line.as_ptr().addr());
        }
    }
    starts.push(line.len());
    let statement = |bounds: &[usize]| {
        let text = line[bounds[0]..bounds[1]].trim().trim_end_matches([',', ';']);
        let mut statement = Statement { line: number, text, names: Vec::new(), links: Vec::new() };
        let mut start = 0;
        for (range, link) in links_in(text, takes_hyphens) {
            statement.names.push(text[start..range.start].trim());
            statement.links.push(link);
            start = range.end;
        }
        statement.names.push(text[start..].trim());
        statement
    };
    starts.windows(2).map(statement).collect()
}

/// Whether `a-b c-d` is two edges, and not one edge between two nodes with hyphens in their names.
pub fn are_hyphens_links(statements: &[Statement]) -> bool {
    let lines: Vec<&[Statement]> = statements.chunk_by(|first, second| first.line == second.line).collect();
    let ids: BTreeSet<&str> =
        statements.iter().filter_map(|statement| statement.text.split([',', ' ', '\t', ';']).next()).collect();
    let prefixes: BTreeSet<&str> = statements.iter().map(|statement| statement.names[0]).collect();
    let is_table = lines.len() > 1
        && lines.iter().all(|line| line.len() == 2)
        && (ids.len() < statements.len() || prefixes.len() <= 2);
    let is_plain = |statement: &Statement| {
        let is_one_word = |name: &&str| !name.contains([' ', ',', ';', '\t', '|']);
        let (last, others) = statement.names.split_last().unwrap_or((&"", &[]));
        let last = if others.is_empty() { *last } else { End::of(last, true).name };
        others.iter().all(is_one_word) && is_one_word(&last)
    };
    !is_table && statements.iter().all(is_plain)
}

/// Whether what follows each link lists neighbours, as in `A -> B, C`.
pub fn is_adjacency_list(statements: &[Statement]) -> bool {
    let first_link = statements.iter().find_map(|statement| statement.links.first());
    let has_that_link = |statement: &Statement| statement.links.is_empty() || statement.links.iter().eq(first_link);
    if !statements.iter().all(has_that_link) || first_link == Some(&Link::Backward) {
        return false;
    }
    let heads: BTreeSet<&str> = statements.iter().map(|statement| statement.names[0]).collect();
    let lists: Vec<&str> = statements.iter().filter_map(|statement| statement.names.get(1).copied()).collect();
    if heads.iter().all(|head| is_number(head)) {
        return heads.len() == statements.len() && are_numbered_neighbours(&lists, &heads);
    }
    lists.iter().any(|list| has_several_names(list, &heads))
}

/// Whether `0 -> 1 -> 2` is node 0 and its list, as textbooks draw it. Such lists end in NULL, or agree with each other.
pub fn are_linked_lists(statements: &[Statement]) -> bool {
    let ends_in_null =
        |it: &Statement| it.names.last().is_some_and(|last| is_any_of(last, &["null", "nil", "none", "/", "∅"]));
    let pairs: BTreeSet<[&str; 2]> =
        statements.iter().flat_map(|it| it.names[1..].iter().map(|other| [it.names[0], other])).collect();
    let is_symmetric = pairs.iter().all(|&[u, v]| u != v && pairs.contains(&[v, u]));
    statements.iter().all(ends_in_null) || is_symmetric && statements.iter().any(|statement| statement.links.len() > 1)
}

pub fn words_in(list: &str) -> Vec<&str> {
    split_at_marks(list, ", ").into_iter().filter(|word| word.starts_with(char::is_alphanumeric)).collect()
}

/// In `0 -> 1 5`, the 5 is a weight if every line has one, and it is not always a node.
fn are_numbered_neighbours(lists: &[&str], heads: &BTreeSet<&str>) -> bool {
    if lists.iter().any(|list| list.contains([':', '='])) {
        return false;
    }
    let lengths: BTreeSet<usize> = lists.iter().map(|list| words_in(list).len()).collect();
    let are_nodes = lists.iter().flat_map(|list| words_in(list)).all(|word| heads.contains(word));
    match lengths.last() {
        Some(2) => lengths.len() > 1 || are_nodes,
        Some(3..) => true,
        _ => false,
    }
}

/// `B, C` and `B C` are two names, and `New York` is one.
fn has_several_names(list: &str, heads: &BTreeSet<&str>) -> bool {
    let is_name = |part: &&str| part.trim().starts_with(char::is_alphabetic) && !part.contains('=');
    let is_node = |word: &&str| heads.contains(word) || word.chars().count() == 1 && !is_number(word);
    let name = End::of(list, true).name;
    let words = words_in(name);
    let has_commas = split_at_marks(list, ",").iter().skip(1).any(is_name);
    has_commas || words.len() > 1 && words.iter().all(is_node) && !heads.contains(name)
}
