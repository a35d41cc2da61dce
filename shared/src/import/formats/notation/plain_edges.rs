//! Edges with no mark between their ends: `0 1 5` under the graph's size, `AB 5`, and NetworkX's `a b {'weight': 2}`.

use super::body::Body;
use super::lists::attributes_in;
use super::literal::parse;
use super::written::{Written, WrittenEdge};
use crate::import::cells::{is_digits, is_number};
use crate::import::error::Fault;

/// Programming courses give the numbers of nodes and of edges first, and then each edge.
pub fn read_under_size(body: &Body) -> Result<Option<Written>, Fault> {
    let rows: Vec<Vec<&str>> = body.lines.iter().map(|(_, line)| line.split_whitespace().collect()).collect();
    let Some((size, rows)) = rows.split_first() else { return Ok(None) };
    let counts_edges = match size[..] {
        [_] => !rows.is_empty(),
        [_, edges] => rows.len() > 1 && edges.parse() == Ok(rows.len()),
        _ => false,
    };
    let edges: Option<Vec<WrittenEdge>> = rows.iter().map(|row| edge_of(row)).collect();
    let (Some(edges), Ok(node_count), true) = (edges, size[0].parse(), counts_edges) else { return Ok(None) };
    let mut written = Written::of_edges(edges);
    let note = format!("Read {:?} as the size of the graph, and not as an edge.", size.join(" "));
    Ok(written.number_nodes(node_count).then(|| written.with_note(&note)))
}

fn edge_of(words: &[&str]) -> Option<WrittenEdge> {
    match *words {
        [source, target] => Some(WrittenEdge::new(source, target)),
        [source, target, weight] if is_number(weight) => Some(WrittenEdge::new(source, target).with("weight", weight)),
        _ => None,
    }
}

/// Textbooks call the edge between A and B "AB". Two such words on each line are more likely codes, as in `NY,CA`.
pub fn read_letter_pairs(body: &Body) -> Result<Option<Written>, Fault> {
    let is_node = |letter: char| letter.is_ascii_uppercase() || body.nodes.contains(&letter.to_string());
    let mut edges: Vec<WrittenEdge> = Vec::new();
    for (_, line) in &body.lines {
        let earlier = edges.len();
        for word in line.split([' ', '\t', ',', ';', '=', ':', '(', ')', '{', '}']).filter(|word| !word.is_empty()) {
            match (&word.chars().collect::<Vec<_>>()[..], edges.last_mut()) {
                (&[u, v], _) if is_node(u) && is_node(v) => {
                    edges.push(WrittenEdge::new(&u.to_string(), &v.to_string()))
                }
                (_, Some(edge)) if is_number(word) && edge.attributes.is_empty() => {
                    edge.attributes.push(("weight".to_owned(), word.to_owned()));
                }
                _ => return Ok(None),
            }
        }
        let may_be_codes = matches!(&edges[earlier..], [first, _] if first.attributes.is_empty());
        if may_be_codes && body.nodes.is_empty()
            || line.contains(':') && edges[earlier..].iter().any(|it| it.attributes.is_empty())
        {
            return Ok(None);
        }
    }
    let is_list_of_codes = body.lines.len() > 1 && edges.len() > body.lines.len() && edges[0].attributes.is_empty();
    let note = "Read each pair of letters, such as AB, as an edge between two nodes.";
    Ok((!edges.is_empty() && !is_list_of_codes).then(|| Written::of_edges(edges).with_note(note)))
}

/// Lines that have data in braces, or that stand under a list of the nodes. Any others are left to the table reader.
pub fn read_lines(body: &Body) -> Result<Option<Written>, Fault> {
    let has_data = body.lines.iter().any(|(_, line)| line.ends_with('}'));
    // The table reader refuses two lines of three numbers, since in a data set they may be an edge_index.
    let is_three_numbers = |line: &str| line.split(' ').count() == 3 && line.split(' ').all(is_digits);
    let is_two_edges = body.lines.len() == 2 && body.lines.iter().all(|(_, line)| is_three_numbers(line));
    if !has_data && !is_two_edges && body.nodes.is_empty() && body.node_count.is_none() {
        return Ok(None);
    }
    let mut written = Written::default();
    for (_, line) in &body.lines {
        let (ends, data) = line.split_at(line.find('{').unwrap_or(line.len()));
        let words: Vec<&str> = match ends.chars().find(|mark| ",;\t|".contains(*mark)) {
            Some(delimiter) => ends.split(delimiter).map(str::trim).filter(|word| !word.is_empty()).collect(),
            None => ends.split_whitespace().collect(),
        };
        let attributes = match parse(data).as_deref() {
            Some([data]) => attributes_in(data),
            Some([]) => Some(Vec::new()),
            _ => None,
        };
        match (edge_of(&words), attributes) {
            (Some(mut edge), Some(attributes)) => {
                edge.attributes.extend(attributes);
                written.edges.push(edge);
            }
            _ if words.len() == 1 && data.is_empty() => written.nodes.push(words[0].to_owned()),
            _ => return Ok(None),
        }
    }
    Ok(Some(if is_two_edges { written.with_note("Read each line as an edge and its weight.") } else { written }))
}
