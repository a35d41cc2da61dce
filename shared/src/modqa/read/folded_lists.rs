//! Indented JSON gives each value a line, while the readers take a line to be a row or a statement.

/// The text with each innermost list, and each edge's object, on one line. Offsets stay as they are.
pub fn with_lists_folded(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    let mut opened_at = None;
    for (at, bracket) in text.match_indices(['[', ']', '{', '}']) {
        if matches!(bracket, "[" | "{") {
            opened_at = Some(at + 1);
        } else if let Some(start) = opened_at.take()
            && is_one_value(&text[start..at])
        {
            folded.push_str(&text[folded.len()..start]);
            folded.push_str(&text[start..at].replace('\n', " "));
        }
    }
    folded.push_str(&text[folded.len()..]);
    folded
}

/// `inside` is what stands between two brackets.
fn is_one_value(inside: &str) -> bool {
    let is_indented = inside.trim_start_matches([' ', '\r']).starts_with('\n');
    let items = || inside.split(',').map(str::trim).filter(|item| !item.is_empty());
    let is_scalar = |item: &str| !item.contains(['\n', ':']) && (item.starts_with(['"', '\'']) || !item.contains(' '));
    let has_one_a_line = items().count() <= inside.matches('\n').count();
    let is_list = has_one_a_line && items().all(is_scalar) && !are_rows(items());
    let is_edge = ["\"source\"", "\"from\"", "\"id\""].iter().any(|key| inside.trim_start().starts_with(key));
    is_indented && (is_list || is_edge)
}

/// Whether each is a matrix's row, as in `"0 1 0"` or `010`.
fn are_rows<'a>(items: impl Iterator<Item = &'a str>) -> bool {
    let is_row = |item: &str| item.len() > 2 && item.chars().all(|letter| matches!(letter, '0' | '1' | ' '));
    let mut items = items.map(|item| item.trim_matches(['"', '\''])).peekable();
    items.peek().is_some() && items.all(is_row)
}
