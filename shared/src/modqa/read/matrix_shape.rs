//! Tells a matrix's cells from other numbers, and from the numbers that head its rows and columns.

use crate::graph::{Matrix, Weight};

/// Whether the numbers could be an adjacency matrix's cells.
pub(super) fn looks_like_cells(rows: &Matrix, weighted: bool) -> bool {
    let cells: usize = rows.iter().map(Vec::len).sum();
    if weighted {
        // Each row has a 0 on the diagonal.
        let with_zero = rows.iter().filter(|row| row.contains(&Weight::ZERO)).count();
        return cells > 0 && 2 * with_zero >= rows.len();
    }
    let binary = rows.iter().flatten().filter(|&&cell| cell <= Weight::ONE).count();
    cells > 0 && 4 * binary >= 3 * cells
}

fn counts_up(cells: &[Weight]) -> bool {
    let is_index = |cell: &Weight| cell.to_whole().is_some_and(|whole| whole >= 0);
    cells.iter().all(is_index) && cells.is_sorted_by(|left, right| left < right)
}

pub(super) fn is_header(cells: &[Weight]) -> bool {
    cells.len() > 2 && counts_up(cells)
}

/// For a matrix of zeros and ones, in which a row or a column of cells counts up only by mistake.
pub(super) fn without_indices(mut rows: Matrix) -> Matrix {
    // Someone who contracts an edge by adding two rows may write "0 1 2", which is no header if it belongs to a square.
    if rows.len() == 3 && rows.iter().all(|row| row.len() == 3) {
        return rows;
    }
    // The header of one or two columns could be a row of cells, so it is known by the shape of the whole.
    let has_short_header = rows.len() > 1
        && rows[0].len() <= 2
        && counts_up(&rows[0])
        && rows.len() == rows[0].len() + 1
        && rows[1..].iter().all(|row| row.len() == rows[0].len() + 1);
    if has_short_header || rows.first().is_some_and(|first| is_header(first)) {
        rows.remove(0);
    }
    if has_short_header || is_header(&first_column(&rows)) {
        remove_first_column(&mut rows);
    }
    rows
}

/// Weights may count up too, so here numbers are indices only if the matrix is square without them.
pub(super) fn without_indices_by_shape(mut rows: Matrix) -> Matrix {
    if rows.len() > 1 && rows.len() == rows[0].len() + 1 && counts_up(&rows[0]) {
        rows.remove(0);
    }
    if rows.iter().all(|row| row.len() == rows.len() + 1) && counts_up(&first_column(&rows)) {
        remove_first_column(&mut rows);
    }
    rows
}

/// No row is empty.
fn first_column(rows: &Matrix) -> Vec<Weight> {
    rows.iter().map(|row| row[0]).collect()
}

fn remove_first_column(rows: &mut Matrix) {
    for row in rows {
        row.remove(0);
    }
}
