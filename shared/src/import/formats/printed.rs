//! What Python prints: a list of edges from NetworkX, or a tensor or an array of them.

use crate::import::builder::Builder;
use crate::import::cells::{unquoted, whole_number_in};
use crate::import::error::Fault;
use crate::import::format::Format;

const LIST_OPENINGS: &[&str] = &["[(", "EdgeView([(", "OutEdgeView([(", "EdgeDataView([("];
const ARRAY_OPENINGS: &[&str] = &["tensor([[", "array([["];
const SAVE_ARRAY: &str = "save it with numpy.savetxt";

pub(super) fn is_printed(text: &str) -> bool {
    starts_with_any(text, LIST_OPENINGS) || starts_with_any(text, ARRAY_OPENINGS)
}

fn starts_with_any(text: &str, openings: &[&str]) -> bool {
    openings.iter().any(|opening| text.trim_start().starts_with(opening))
}

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<Format, Fault> {
    let malformed = || Fault::new("this is not one whole list, as Python prints it; give each edge a line");
    let (groups, after) = text.find('[').and_then(|start| items(&text[start..])).ok_or_else(malformed)?;
    // A tensor may end with its type and its device.
    let ends_call = after.starts_with([',', ')']) && after.trim_end().ends_with(')') && !after.contains('[');
    if !after.trim().is_empty() && !ends_call {
        return Err(malformed());
    }
    let cells_of = |group| if group == "..." { Some(vec![group]) } else { items(group).map(|(cells, _)| cells) };
    let rows: Vec<Vec<&str>> = groups.into_iter().map(cells_of).collect::<Option<_>>().ok_or_else(malformed)?;
    if rows.iter().flatten().any(|&cell| cell == "...") {
        return Err(Fault::new(format!("Python printed \"...\" in place of most of the numbers; {SAVE_ARRAY}")));
    }
    if starts_with_any(text, ARRAY_OPENINGS) {
        return read_array(&rows, builder);
    }
    for row in &rows {
        let [source, target, ..] = row[..] else { return Err(malformed()) };
        builder.edge_between(unquoted(source), unquoted(target))?;
    }
    if rows.iter().any(|row| row.len() > 2) {
        builder.notes.push("Read the first two items of each tuple as an edge, and left out the rest.".to_owned());
    }
    Ok(Format::EdgeList)
}

fn read_array(rows: &[Vec<&str>], builder: &mut Builder) -> Result<Format, Fault> {
    let not_edges = || Fault::new(format!("this array is not two rows or two columns of node numbers; {SAVE_ARRAY}"));
    let (pairs, format): (Vec<[&str; 2]>, _) = match rows {
        [sources, targets] if sources.len() == targets.len() => {
            builder.notes.push("Read the two rows as an edge_index, in which each column is an edge.".to_owned());
            (sources.iter().zip(targets).map(|(&source, &target)| [source, target]).collect(), Format::EdgeIndex)
        }
        _ => {
            let pairs = rows.iter().map(|row| <[&str; 2]>::try_from(&row[..]).ok());
            (pairs.collect::<Option<_>>().ok_or_else(not_edges)?, Format::EdgeList)
        }
    };
    for pair in pairs {
        let [Some(source), Some(target)] = pair.map(whole_number_in) else { return Err(not_edges()) };
        builder.edge_between(&source.to_string(), &target.to_string())?;
    }
    Ok(format)
}

/// The items of the list or tuple that starts the text, and the text after it.
fn items(text: &str) -> Option<(Vec<&str>, &str)> {
    let inside = text.strip_prefix(['[', '('])?;
    let mut items = Vec::new();
    let mut start = 0;
    let mut depth = 0_usize;
    let mut open_quote = None;
    let mut letters = inside.char_indices();
    while let Some((position, letter)) = letters.next() {
        match (open_quote, letter) {
            (Some(_), '\\') => _ = letters.next(),
            (Some(quote), _) if letter == quote => open_quote = None,
            (None, '\'' | '"') => open_quote = Some(letter),
            (None, '[' | '(' | '{') => depth += 1,
            (None, ']' | ')' | '}') if depth > 0 => depth -= 1,
            (None, ',' | ']' | ')') if depth == 0 => {
                items.extend(Some(inside[start..position].trim()).filter(|item| !item.is_empty()));
                start = position + 1;
                if letter != ',' {
                    return Some((items, &inside[start..]));
                }
            }
            _ => {}
        }
    }
    None
}
