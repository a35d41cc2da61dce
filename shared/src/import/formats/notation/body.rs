//! Sets a text's titles, comments and list of nodes apart from its edges.

use super::literal::{Literal, parse};
use super::marks::has_link;
use super::worded_line::is_worded_edge;
use crate::import::cells::{is_any_of, is_digits};
use crate::import::edge_details::Direction;
use crate::import::notes::LineTally;
use crate::import::scan::content_lines;

const MAX_TITLE_LINES: usize = 5;
/// A line above the edges that has one of these words is a title.
const TITLE_WORDS: &[&str] =
    &["graph", "digraph", "flowchart", "directed", "undirected", "adjacency", "matrix", "edges", "arcs", "network"];

pub struct Body<'a> {
    /// Each with its number.
    pub lines: Vec<(usize, &'a str)>,
    /// From a line such as `V = {a, b, c}`.
    pub nodes: Vec<String>,
    /// From a line such as `Nodes: 5`.
    pub node_count: Option<u16>,
    pub direction: Direction,
    pub left_out: LineTally,
}

impl<'a> Body<'a> {
    pub fn of(text: &'a str) -> Self {
        let direction = direction_in_title(text);
        let mut body =
            Self { lines: Vec::new(), nodes: Vec::new(), node_count: None, direction, left_out: LineTally::default() };
        let last_title = last_title_line(text);
        for (number, line) in content_lines(text, &[]) {
            if number <= last_title || is_comment(line) {
                body.left_out.add(number, line);
            } else {
                body.add(number, without_bullet(without_comment(line)));
            }
        }
        body
    }

    fn add(&mut self, number: usize, line: &'a str) {
        if let Some(list) = after_heading(line, &["nodes", "vertices"], "V") {
            // The edges may follow on the same line.
            let (list, edges) = list.split_at(list.find(['}', ']']).map_or(list.len(), |end| end + 1));
            if let Some(nodes) = names_in(list) {
                self.node_count = list.trim().parse().ok();
                self.nodes.extend(nodes.into_iter().filter(|_| self.node_count.is_none()));
                return self.add_edges(number, edges.trim_start_matches([',', ';', ' ']));
            }
        }
        self.add_edges(number, line);
    }

    fn add_edges(&mut self, number: usize, line: &'a str) {
        let edges = after_heading(line, &["edges", "arcs"], "E").unwrap_or(line);
        // A spreadsheet saves an empty row as its delimiters.
        if !edges.trim_matches([',', ';', '\t']).is_empty() {
            self.lines.push((number, edges));
        }
    }

    pub fn text(&self) -> String {
        self.lines.iter().map(|&(_, line)| line).collect::<Vec<_>>().join("\n")
    }
}

/// What follows `Edges:`, `edges =` or `E =`. In an adjacency list, `E:` is a node.
fn after_heading<'a>(line: &'a str, words: &[&str], letter: &str) -> Option<&'a str> {
    let (heading, rest) = line.split_once([':', '='])?;
    let is_equation = line[heading.len()..].starts_with('=') && !rest.starts_with(['>', '=']);
    (is_any_of(heading.trim(), words) || heading.trim() == letter && is_equation).then(|| rest.trim())
}

fn names_in(list: &str) -> Option<Vec<String>> {
    let items = parse(list.trim_end_matches('.'))?;
    let items = match &items[..] {
        [Literal::Group(_, inside)] => inside,
        _ => &items,
    };
    items.iter().map(Literal::name).collect()
}

/// The line without the `-`, `*` or `1.` that starts an item of a list.
fn without_bullet(line: &str) -> &str {
    let Some((mark, rest)) = line.split_once(' ') else { return line };
    let is_bullet = ["-", "*", "•"].contains(&mark) || mark.strip_suffix(['.', ')']).is_some_and(is_digits);
    // A row of a matrix may start with `-` or `0.` too.
    let is_edge = rest.starts_with('(')
        || rest.contains(|letter: char| letter.is_alphabetic() || ">→:".contains(letter)) && !rest.contains("inf");
    if is_bullet && is_edge { rest.trim_start() } else { line }
}

fn is_comment(line: &str) -> bool {
    line == "#" || ["# ", "%", "//"].iter().any(|mark| line.starts_with(mark))
}

fn without_comment(line: &str) -> &str {
    let start = [" # ", " // "].iter().filter_map(|mark| line.find(mark)).min();
    line[..start.unwrap_or(line.len())].trim_end()
}

fn words(line: &str) -> impl Iterator<Item = &str> {
    line.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty())
}

/// The number of the title's last line, or 0. A title is about a graph, or is a phrase above an empty line.
fn last_title_line(text: &str) -> usize {
    let lines: Vec<(usize, &str)> = content_lines(text, &[]).take(MAX_TITLE_LINES + 1).collect();
    let is_prose = |line: &str| {
        let has_list = line.split_once(':').is_some_and(|(_, list)| !list.is_empty());
        line.starts_with(char::is_alphabetic)
            && !has_list
            && !has_link(line)
            && !is_worded_edge(line)
            && !line.contains(['[', '{', '=', '\t'])
    };
    let mut last = 0;
    for pair in lines.windows(2).take_while(|pair| is_prose(pair[0].1) || is_comment(pair[0].1)) {
        let (number, line) = pair[0];
        let is_about_graph = words(line).any(|word| is_any_of(word, TITLE_WORDS));
        let is_set_apart = pair[1].0 > number + 1 && line.contains(' ') && !line.ends_with(':');
        if is_about_graph || is_set_apart {
            last = number;
        }
    }
    last
}

/// What a title or an opening comment says, such as SNAP's "# Directed graph" or KONECT's "% asym".
pub fn direction_in_title(text: &str) -> Direction {
    let is_title =
        |line: &str| is_comment(line) || words(line).count() == 1 || line.to_lowercase().contains("directed graph");
    let top = content_lines(text, &[]).take(MAX_TITLE_LINES).take_while(|&(_, line)| is_title(line));
    let top: Vec<&str> = top.flat_map(|(_, line)| words(line)).collect();
    let says = |wanted: &[&str]| top.iter().any(|word| is_any_of(word, wanted));
    match (says(&["directed", "asym"]), says(&["undirected", "sym"])) {
        _ if says(&["not", "non", "false"]) => Direction::Unstated,
        (true, false) => Direction::Directed,
        (false, true) => Direction::Undirected,
        _ => Direction::Unstated,
    }
}

/// Whether the text starts with Mermaid's `graph TD` or a program's `graph =`, and so is neither GML nor DOT.
pub fn has_other_graph_keyword(text: &str) -> bool {
    let first_line = text.trim_start().lines().next().unwrap_or("").trim_end_matches([';', ' ']);
    let rest = first_line.strip_prefix("graph ").unwrap_or("");
    rest.starts_with('=') || ["TD", "TB", "BT", "LR", "RL"].contains(&rest)
}
