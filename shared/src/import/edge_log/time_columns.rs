//! Finds the columns that make up a time: one, or a day and a time of day.

use super::dates::is_clock;
use super::names::{MINUTE, PART_OF_DATE, TimeNames, WEIGHT};
use super::table::LogTable;
use super::times::TimeCell;
use crate::import::cells::{is_any_of, is_date, is_digits};
use crate::import::error::Fault;
use crate::import::table::Row;

#[derive(Clone, Copy)]
pub struct TimeColumns {
    pub main: usize,
    /// The time of day, where it has a column apart from the day.
    pub clock: Option<usize>,
    /// The two make one text, such as "2020-04-03 14:30". Otherwise the time of day only orders the rows of a day.
    is_joined: bool,
}

impl TimeColumns {
    /// The column `found`, with any of the `free` ones that holds the other half of its time.
    pub fn around(found: usize, free: &[usize], names: &TimeNames, table: &LogTable) -> Self {
        let named = |names: &[&str], passes: &dyn Fn(usize) -> bool| {
            names.iter().find_map(|name| free.iter().copied().find(|&it| table.is_named(it, &[name]) && passes(it)))
        };
        let has_clocks = |column: usize| table.mostly(column, is_clock);
        let (main, clock) = if table.is_named(found, names.day) || has_bare_dates(found, table) {
            let is_unnamed_clock = |&it: &usize| names.takes_any_clock && has_clocks(it) && !table.is_named(it, WEIGHT);
            let has_hours = table.mostly(found, |cell| cell.contains(':'));
            let clock = named(names.whole, &has_clocks)
                .or_else(|| named(names.of_day, &|it| has_clocks(it) || !has_hours && !table.holds_times(it)))
                .or_else(|| free.iter().copied().find(is_unnamed_clock).filter(|_| !has_hours));
            (found, clock)
        } else if table.holds_times(found) || table.is_named(found, PART_OF_DATE) {
            (found, None)
        } else {
            named(names.day, &|_| true).map_or((found, None), |day| (day, Some(found)))
        };
        Self { main, clock, is_joined: clock.is_some_and(has_clocks) && has_bare_dates(main, table) }
    }

    pub fn columns(self) -> impl Iterator<Item = usize> {
        [self.main].into_iter().chain(self.clock)
    }

    pub fn has_separate_clock(self) -> bool {
        self.clock.is_some() && !self.is_joined
    }

    pub fn cell_in(self, row: Row<'_>) -> TimeCell<'_> {
        let main = row.cell(self.main);
        let (text, of_day) = match self.clock.map(|clock| row.cell(clock)) {
            Some(clock) if self.is_joined && !clock.is_empty() => (format!("{main} {clock}").into(), None),
            clock => (main.into(), clock.filter(|_| !self.is_joined)),
        };
        TimeCell { line: row.line, text, of_day }
    }

    /// Fails if one of the `unused` columns holds a part of the time, without which the rows would be out of order.
    pub fn check_whole(self, unused: &[usize], table: &LogTable) -> Result<(), Fault> {
        let has_whole_date = table.holds_times(self.main) || table.mostly(self.main, is_compact_date);
        let has_minutes = self.clock.is_some_and(|clock| table.mostly(clock, is_clock));
        let is_part = |&column: &usize| {
            let is_of_date = table.is_named(column, PART_OF_DATE)
                || table.has_word(column, &["day", "date"])
                || table.mostly(column, is_date);
            let is_of_clock = !has_minutes && table.is_named(column, MINUTE)
                || table.mostly(column, |cell| is_any_of(cell, &["am", "pm"]));
            is_of_date && !has_whole_date || is_of_clock && (self.clock.is_some() || !has_whole_date)
        };
        match unused.iter().copied().find(is_part) {
            Some(part) => Err(Fault::new(format!(
                "the date is spread over several columns; join them in one, called `time`, or delete {} if {} alone \
                 puts the rows in order",
                table.column_in_words(part),
                table.column_in_words(self.main),
            ))),
            None => Ok(()),
        }
    }
}

fn has_bare_dates(column: usize, table: &LogTable) -> bool {
    table.mostly(column, |cell| is_date(cell) && !cell.contains(':'))
}

/// Such as 20200403.
fn is_compact_date(cell: &str) -> bool {
    is_digits(cell) && cell.len() == 8
}
