//! Takes a text's title and bullets out of the way, so that no reader takes them for nodes.

use super::marks::{has_link, links_in};
use super::matrix::entry_in;
use crate::import::cells::{is_any_of, is_number};

const BULLETS: [&str; 6] = ["-", "*", "+", "•", "–", "◦"];
/// Where nodes are called `A` or `12`, a whole word above them is not one of them.
const MAX_CODE_CHARS: usize = 2;

/// The text with its title as a comment, and without its bullets. Each line keeps its number.
pub fn without_layout(text: &str, notes: &mut Vec<String>) -> String {
    let mut lines: Vec<&str> = text.lines().collect();
    let is_content = |line: &str| !line.trim().is_empty() && !line.trim_start().starts_with(['#', '%']);
    let mut content: Vec<usize> = (0..lines.len()).filter(|&index| is_content(lines[index])).collect();
    let texts: Vec<&str> = content.iter().map(|&index| lines[index].trim()).collect();
    let comment;
    if let [first, below @ ..] = &texts[..] {
        if is_title(first, below) {
            comment = format!("# {first}");
            lines[content.remove(0)] = &comment;
        } else if first.strip_suffix(':').is_some_and(|head| may_be_title(head, below) && head.len() > MAX_CODE_CHARS) {
            notes.push(format!("Read {first:?} as a node without neighbours. If it is a title, put # before it."));
        }
    }
    let items: Vec<&str> = content.iter().map(|&index| lines[index].trim()).collect();
    for (index, item) in content.into_iter().zip(without_bullets(&items).unwrap_or_default()) {
        lines[index] = item;
    }
    lines.join("\n")
}

fn may_be_title(words: &str, below: &[&str]) -> bool {
    let is_heading = is_any_of(words, &["nodes", "vertices", "edges", "arcs"]);
    let is_phrase =
        words.starts_with(char::is_alphabetic) && !has_link(words) && !words.contains(['\t', '=', '{', '[']);
    is_phrase && !is_heading && !below.is_empty() && !below.iter().any(|line| line.contains(words))
}

/// In an adjacency list, a line that ends in a colon is a title only if it is unlike the nodes below it.
fn is_title(line: &str, below: &[&str]) -> bool {
    let line = line.trim_matches('*');
    let Some(words) = line.strip_suffix(':') else {
        let has_unit = line.strip_suffix(')').is_some_and(|rest| rest.ends_with(char::is_alphabetic));
        let is_above_edge = below.first().is_some_and(|next| has_link(next) || next.contains(" to "));
        return has_unit && is_above_edge && !line.contains(" to ") && !line.contains(':') && may_be_title(line, below);
    };
    let heads: Vec<&str> = below.iter().filter_map(|line| head_of(line)).collect();
    if is_any_of(words, &["edges", "arcs"]) {
        return !below.is_empty() && heads.is_empty();
    }
    let is_code = |name: &str| name.chars().count() <= MAX_CODE_CHARS;
    let word_count = |name: &str| name.split(' ').count();
    let is_unlike = |head: &&str| {
        is_code(head) && !is_code(words)
            || words.contains('(') && !head.contains('(')
            || word_count(words) > word_count(head) + 1
    };
    may_be_title(words, below) && heads.iter().all(is_unlike)
}

/// The node whose neighbours the line lists. In `A-B: 5`, an edge stands before the colon.
fn head_of(line: &str) -> Option<&str> {
    let (head, list) = line.split_once(':')?;
    let is_edge = !links_in(head, is_number(list.trim())).is_empty() || head.contains(" to ") || head.contains(',');
    (!is_edge).then(|| head.trim_start_matches(['-', '*', '•', ' ']))
}

/// `None` unless each line starts with a bullet, or with its place in the list.
fn without_bullets<'a>(lines: &[&'a str]) -> Option<Vec<&'a str>> {
    let item = |(place, line): (usize, &&'a str)| {
        let (mark, rest) = line.split_once([' ', '\t'])?;
        let is_place = mark.strip_suffix(['.', ')']).is_some_and(|number| number.parse() == Ok(place));
        (BULLETS.contains(&mark) || is_place).then(|| rest.trim_start())
    };
    // A matrix may have a dash for each missing edge.
    let is_matrix_row = |(index, line): (usize, &&str)| {
        line.split_whitespace().count() == lines.len()
            && line.split_whitespace().nth(index).and_then(entry_in) == Some(0.0)
    };
    if lines.iter().enumerate().all(is_matrix_row) {
        return None;
    }
    (1..).zip(lines).map(item).collect()
}
