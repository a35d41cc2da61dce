//! Matrix Market, in coordinate or array form. A matrix that is not square is read as a two-mode graph.

use super::Fault;
use super::builder::Builder;
use super::text::content_lines;
use crate::graph::NodeId;

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let banner = text.trim_start().lines().next().filter(|line| line.starts_with('%')).unwrap_or("").to_lowercase();
    let mut lines = content_lines(text, &["%"]);
    let (size_line, size) = lines.next().ok_or_else(|| Fault::new("the line with the matrix's size is missing"))?;
    let size: Vec<usize> = size.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let &[rows, columns, ..] = size.as_slice() else {
        return Err(Fault::on_line(size_line, "expected the numbers of rows and columns"));
    };
    let column_offset = if rows == columns { 0 } else { rows };
    builder
        .number_nodes(1, column_offset.saturating_add(columns))
        .map_err(|fault| Fault::on_line(size_line, fault.cause))?;
    if rows != columns {
        builder
            .notes
            .push(format!("The matrix is {rows} by {columns}, so its rows and its columns are separate nodes."));
    }
    let is_array = banner.contains(" array");
    // An array goes down each column; a symmetric one starts each on the diagonal, and a skew one below it.
    let top_of = |column| if banner.contains("general") { 1 } else { column + usize::from(banner.contains("skew")) };
    let mut places = (1..=columns).flat_map(|column| (top_of(column)..=rows).map(move |row| (row, column)));
    let mut entries = 0;
    for (number, line) in lines {
        let fault = |cause: String| Fault::on_line(number, cause);
        let mut words = line.split_whitespace();
        let mut index = || words.next().and_then(|word| word.parse::<usize>().ok());
        let place = if is_array { places.next() } else { index().zip(index()) };
        let (row, column) = place.ok_or_else(|| fault("expected an entry of the matrix".to_owned()))?;
        if !(1..=rows).contains(&row) || !(1..=columns).contains(&column) {
            return Err(fault(format!("({row}, {column}) lies outside a {rows} by {columns} matrix")));
        }
        entries += 1;
        let values = words.map(|word| word.parse::<f64>().map_err(|_| fault(format!("{word:?} is not a number"))));
        let values = values.collect::<Result<Vec<_>, _>>()?;
        if !is_array || values.iter().any(|&value| value != 0.0) {
            builder.edge(NodeId(row as u32 - 1), NodeId((column_offset + column) as u32 - 1))?;
        }
    }
    let declared =
        if is_array { entries + usize::from(places.next().is_some()) } else { size.get(2).copied().unwrap_or(entries) };
    if entries < declared {
        Err(Fault::on_line(
            size_line,
            format!("the file ends after {entries} entries, short of what this line declares"),
        ))
    } else {
        Ok(())
    }
}
