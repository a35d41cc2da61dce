//! Recognises formats that are not read, so that none of them passes for an edge list.

use crate::import::error::Fault;
use crate::import::scan::content_lines;

/// Each format's name, and how one of its first lines starts, in lower case.
const OPENINGS: [(&str, &[&str]); 9] = [
    ("DIMACS", &["p edge ", "p sp ", "p col ", "p max ", "p min "]),
    (
        "UCINET's DL",
        &["dl n=", "dl n =", "dl nr=", "dl nr =", "format = edgelist", "format=edgelist", "format = fullmatrix"],
    ),
    ("Turtle", &["@prefix ", "@base "]),
    ("Cypher", &["create (", "merge (", "unwind [", ":begin", "create constraint "]),
    ("Mermaid", &["flowchart td", "flowchart lr", "flowchart tb", "graph td", "graph lr", "graph tb"]),
    ("Tulip", &["(tlp "]),
    ("LEDA", &["leda.graph"]),
    ("NetDraw's VNA", &["*node data", "*tie data"]),
    ("graph6", &[">>graph6<<", ">>sparse6<<"]),
];
const EXTENSIONS: [(&str, &str); 7] = [
    ("tgf", "TGF"),
    ("lgl", "LGL"),
    ("dl", "UCINET's DL"),
    ("ttl", "Turtle"),
    ("metis", "METIS"),
    ("yaml", "YAML"),
    ("yml", "YAML"),
];
const OPENING_LINES: usize = 30;

pub(super) fn check_is_read(text: &str, extension: &str) -> Result<(), Fault> {
    let top: Vec<String> = content_lines(text, &[]).take(OPENING_LINES).map(|(_, line)| start_of(line)).collect();
    let is_in_top = |opening: &&str| top.iter().any(|line| line.starts_with(opening));
    let by_opening = OPENINGS.iter().find(|(_, openings)| openings.iter().any(is_in_top)).map(|&(name, _)| name);
    let by_extension = EXTENSIONS.iter().find(|(own, _)| *own == extension).map(|&(_, name)| name);
    match by_opening.or(by_extension) {
        Some(name) => Err(Fault::new(format!("{name} is not read; save the graph as GraphML or as an edge list"))),
        None => Ok(()),
    }
}

fn start_of(line: &str) -> String {
    line.chars().take(30).flat_map(char::to_lowercase).collect()
}
