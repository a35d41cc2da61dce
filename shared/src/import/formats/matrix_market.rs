//! Matrix Market, in coordinate or array form. A matrix that is not square is read as a bipartite graph.

use crate::graph::NodeId;
use crate::import::builder::Builder;
use crate::import::edge_details::Direction;
use crate::import::error::Fault;
use crate::import::scan::content_lines;

pub(super) fn read(text: &str, builder: &mut Builder) -> Result<(), Fault> {
    let banner = text.trim_start().lines().next().filter(|line| line.starts_with('%')).unwrap_or("").to_lowercase();
    let mut lines = content_lines(text, &["%"]);
    let (size_line, size) = lines.next().ok_or_else(|| Fault::new("the line with the matrix's size is missing"))?;
    let size: Vec<usize> = size.split_whitespace().map_while(|word| word.parse().ok()).collect();
    let &[rows, columns, ..] = size.as_slice() else {
        return Err(Fault::on_line(size_line, "expected the numbers of rows and columns"));
    };
    let column_offset = if rows == columns { 0 } else { rows };
    builder.number_nodes(1, column_offset.saturating_add(columns)).map_err(|fault| fault.with_line(size_line))?;
    if rows != columns {
        let note = format!("The matrix is {rows} by {columns}, so its rows and its columns are separate nodes.");
        builder.notes.push(note);
    }

    let is_skew = banner.contains("skew");
    if banner.contains("symmetric") || banner.contains("hermitian") {
        builder.set_direction(Direction::stated(is_skew));
    } else if rows == columns {
        builder.set_direction(Direction::ByRows);
    }

    let is_array = banner.contains(" array");
    let mut array_places = array_places(&banner, rows, columns);
    let mut entries = 0;
    for (number, line) in lines {
        let mut words = line.split_whitespace();
        let mut index = || words.next().and_then(|word| word.parse::<usize>().ok());
        let place = if is_array { array_places.next() } else { index().zip(index()) };
        let (row, column) = place.ok_or_else(|| Fault::on_line(number, "expected an entry of the matrix"))?;
        if !(1..=rows).contains(&row) || !(1..=columns).contains(&column) {
            return Err(Fault::on_line(number, format!("({row}, {column}) lies outside a {rows} by {columns} matrix")));
        }
        entries += 1;
        let value = |word: &str| word.parse().map_err(|_| Fault::on_line(number, format!("{word:?} is not a number")));
        let values: Vec<f64> = words.map(value).collect::<Result<_, _>>()?;
        if values.iter().any(|&value| value != 0.0 && value != 1.0) {
            builder.leave_out_of_edges("weight");
        }
        let [u, v] = [row, column_offset + column].map(|number| NodeId(number as u32 - 1));
        let is_zero = values.iter().all(|&value| value == 0.0);
        if builder.details.is_some() {
            add_weighted_entry([u, v], &values, is_skew, builder).map_err(|fault| fault.with_line(number))?;
        } else if !is_array || !is_zero {
            builder.edge(u, v)?;
        }
    }

    let is_cut_short =
        if is_array { array_places.next().is_some() } else { size.get(2).is_some_and(|&declared| entries < declared) };
    if is_cut_short {
        let cause = format!("the file ends after {entries} entries, short of what this line declares");
        return Err(Fault::on_line(size_line, cause));
    }
    Ok(())
}

/// An entry of 0 is no edge. A skew-symmetric matrix lists one half, and the other half has the opposite signs.
fn add_weighted_entry([u, v]: [NodeId; 2], values: &[f64], is_skew: bool, builder: &mut Builder) -> Result<(), Fault> {
    let weight = match *values {
        [] => 1.0,
        [weight] => weight,
        _ => return Err(Fault::new("a weight is one number, and this entry has several")),
    };
    if weight == 0.0 {
        return Ok(());
    }
    builder.edge(u, v)?;
    builder.describe_last_edge("weight", weight);
    if is_skew {
        builder.edge(v, u)?;
        builder.describe_last_edge("weight", -weight);
    }
    Ok(())
}

/// The row and column of each entry of an array, which goes down each column in turn. A symmetric array starts each
/// column on the diagonal, and a skew-symmetric one below it.
fn array_places(banner: &str, rows: usize, columns: usize) -> impl Iterator<Item = (usize, usize)> {
    let is_general = banner.contains("general");
    let is_skew = banner.contains("skew");
    let first_row = move |column| {
        if is_general {
            1
        } else if is_skew {
            column + 1
        } else {
            column
        }
    };
    (1..=columns).flat_map(move |column| (first_row(column)..=rows).map(move |row| (row, column)))
}
