//! Reads a log's rows as additions and removals, in order of time.

use super::actions::is_addition;
use super::layout::Layout;
use super::table::LogTable;
use super::times::{Time, TimeCell, read_times};
use crate::import::builder::Builder;
use crate::import::cells::{is_any_of, is_date, is_missing_mark};
use crate::import::error::Fault;
use crate::import::formats::ends_of_rows;
use crate::import::table::Row;
use crate::wording::{clipped, counted};

/// What stands for the end time of an edge that has not ended.
const NOT_ENDED: &[&str] = &["", "present", "now", "ongoing", "current", "open", "inf", "infinity"];

pub struct Event<'a> {
    pub edge: [u32; 2],
    pub is_added: bool,
    pub row: Row<'a>,
    time: Time,
}

/// Rows with the same time keep their order. End times come after the starts at that time, so that an edge which is
/// renewed just as it ends stays in place.
pub fn read_events<'a>(table: &'a LogTable, layout: &Layout, builder: &mut Builder) -> Result<Vec<Event<'a>>, Fault> {
    let edges = ends_of_rows(&table.rows, &table.header, layout.ends, table.declares("bip"), builder)?;
    let mut cells: Vec<TimeCell> = table.rows.iter().map(|row| layout.time.cell_in(row)).collect();
    let (ending_rows, end_cells): (Vec<usize>, Vec<TimeCell>) = end_cells(table, layout).unzip();
    cells.extend(end_cells);
    let times = read_times(&cells, &mut builder.notes)?;
    let (starts, ends) = times.split_at(table.rows.len());

    let mut events = Vec::new();
    for ((row, edge), &time) in table.rows.iter().zip(edges).zip(starts) {
        let is_added = layout.action.map_or(Ok(true), |action| read_action(row, action.column, table))?;
        events.push(Event { edge, is_added, row, time });
    }
    let mut endings = Vec::new();
    for (&index, &time) in ending_rows.iter().zip(ends) {
        let Event { edge, row, time: start, .. } = events[index];
        if time < start {
            return Err(Fault::on_line(row.line, "the edge ends before it starts; for no end, leave the cell empty"));
        }
        endings.push(Event { edge, is_added: false, row, time });
    }
    let is_newest_first = starts.is_sorted_by(|above, below| above >= below) && starts.first() != starts.last();
    if is_newest_first {
        events.reverse();
        endings.reverse();
    }
    events.extend(endings);
    events.sort_by_key(|event| event.time);
    builder.notes.extend(note_on_ties(&events, is_newest_first));
    Ok(events)
}

/// Each end time, with the index of its row.
fn end_cells<'a>(table: &'a LogTable, layout: &Layout) -> impl Iterator<Item = (usize, TimeCell<'a>)> {
    let columns = layout.end_time;
    table.rows.iter().enumerate().filter_map(move |(index, row)| {
        let cell = columns?.cell_in(row);
        let text = &cell.text;
        // Databases write 9999-12-31.
        let is_open = is_any_of(text, NOT_ENDED) || is_missing_mark(text) || is_in_year_9999(text);
        (!is_open).then_some((index, cell))
    })
}

fn is_in_year_9999(text: &str) -> bool {
    is_date(text) && text.split(['-', '/', '.', ' ']).take(3).any(|part| part == "9999")
}

fn read_action(row: Row, column: usize, table: &LogTable) -> Result<bool, Fault> {
    is_addition(row.cell(column)).ok_or_else(|| {
        let found = clipped(row.cell(column), 40);
        let name = table.column_in_words(column);
        let cause =
            format!("{name} holds {found:?}, and not add, remove, 1 or -1; if it says something else, rename it");
        Fault::on_line(row.line, cause)
    })
}

fn note_on_ties(events: &[Event], is_newest_first: bool) -> Option<String> {
    let ties = events.chunk_by(|one, next| one.time == next.time).filter(|tied| tied.len() > 1).count();
    let order = if is_newest_first { "from the bottom up, since the newest is first" } else { "in the file's order" };
    (ties > 0)
        .then(|| format!("At {}, several rows have the same time. They are taken {order}.", counted(ties, "point")))
}
