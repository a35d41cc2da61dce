//! Finds what each column of a log holds. Where the cells allow two readings, it asks for a header.

use std::collections::HashSet;

use super::actions::{ActionColumn, sign_in};
use super::dates::is_clock;
use super::direction::oriented;
use super::names::{END, SIGN, START, TIME, TimeNames, WEIGHT};
use super::table::LogTable;
use super::time_columns::TimeColumns;
use crate::import::cells::{is_date, is_number, number_in};
use crate::import::error::Fault;
use crate::import::table::{SOURCE, TARGET, column_of};
use crate::wording::listed;

const NAME_THE_COLUMNS: &str = "in a header, name the columns `source`, `target` and `time`";

pub struct Layout {
    pub ends: [usize; 2],
    pub time: TimeColumns,
    pub end_time: Option<TimeColumns>,
    pub action: Option<ActionColumn>,
    unused: Vec<usize>,
}

impl Layout {
    pub fn of(table: &LogTable, is_directed: bool) -> Result<Self, Fault> {
        let mut free = FreeColumns { table, columns: (0..table.width).collect() };
        // A column without a name is a row index, or a margin.
        free.columns.retain(|&column| table.header.get(column).is_none_or(|name| !name.is_empty()));
        let known_ends = if table.header.is_empty() { Some(ends_by_position(table)?) } else { ends_by_name(table) };
        free.take(known_ends.into_iter().flatten());
        let action = ActionColumn::among(&free.columns, table);
        free.take(action.map(|action| action.column));
        let mut end_time = free.take_named_time(&END);
        let time = match free.take_named_time(&START) {
            Some(time) => time,
            None => free.take_unnamed_times(&mut end_time)?,
        };
        time.check_whole(&free.columns, table)?;
        if end_time.is_some_and(|end| end.has_separate_clock() != time.has_separate_clock()) {
            return Err(Fault::new(
                "the start and the end are not both a day and a time of day; give each one column, `start` and `end`",
            ));
        }
        if end_time.is_some() && action.is_some() {
            return Err(Fault::new("it has both end times and a column of additions and removals; keep one of them"));
        }
        let ends = known_ends.map_or_else(|| free.take_last_two(time), Ok)?;
        let ends = oriented(ends, table, is_directed)?;
        Ok(Self { ends, time, end_time, action, unused: free.columns })
    }

    pub fn notes(&self, table: &LogTable) -> Vec<String> {
        let uses = [
            (Some(self.ends[0]), "the source"),
            (Some(self.ends[1]), "the target"),
            (Some(self.time.main), "the time"),
            (self.time.clock, "the time of day"),
            (self.end_time.map(|end| end.main), "the end time"),
            (self.end_time.and_then(|end| end.clock), "the end's time of day"),
            (self.action.map(|action| action.column), "addition or removal"),
        ];
        let in_words =
            |(column, role): (Option<usize>, &str)| Some(format!("{} as {role}", table.column_in_words(column?)));
        let uses: Vec<String> = uses.into_iter().filter_map(in_words).collect();
        let mut notes = vec![format!("Read {}.", listed(&uses))];
        let unused: Vec<String> = self.unused.iter().take(12).map(|&column| table.column_in_words(column)).collect();
        if !unused.is_empty() {
            let advice = match (self.end_time, self.action) {
                (None, None) => " To remove edges, name a column `end` for end times, or `action` for add and remove.",
                _ => "",
            };
            notes.push(format!("Left out {}.{advice}", listed(&unused)));
        }
        notes
    }
}

/// The columns that have no use yet.
struct FreeColumns<'a> {
    table: &'a LogTable,
    columns: Vec<usize>,
}

impl FreeColumns<'_> {
    fn take(&mut self, taken: impl IntoIterator<Item = usize>) {
        for column in taken {
            self.columns.retain(|&free| free != column);
        }
    }

    fn take_named_time(&mut self, names: &TimeNames) -> Option<TimeColumns> {
        let table = self.table;
        let with_name = |name| self.columns.iter().copied().filter(move |&column| table.is_named(column, &[name]));
        let named = names.whole.iter().copied().flat_map(with_name);
        let (clocks, others): (Vec<usize>, Vec<usize>) = named.partition(|&column| table.mostly(column, is_clock));
        let found = *others.first().or(clocks.first())?;
        Some(self.take_time_at(found, names))
    }

    fn take_time_at(&mut self, found: usize, names: &TimeNames) -> TimeColumns {
        self.take([found]);
        let time = TimeColumns::around(found, &self.columns, names, self.table);
        self.take(time.columns());
        time
    }

    /// Goes by the cells. Without a header, a second column of times has the end times.
    fn take_unnamed_times(&mut self, end_time: &mut Option<TimeColumns>) -> Result<TimeColumns, Fault> {
        let table = self.table;
        let has_header = !table.header.is_empty();
        let mut times = self.columns.clone();
        if table.is_konect() && !has_header {
            times.retain(|&column| column == 3);
        } else if has_header || times.iter().any(|&column| table.holds_times(column)) {
            times.retain(|&column| table.holds_times(column));
        } else {
            times.retain(|&column| !table.cells(column).all(|cell| sign_in(cell).is_some()));
            if times.len() > 1 {
                return Err(Fault::new(format!("several columns could be the time; {NAME_THE_COLUMNS}")));
            }
        }
        self.take(times.iter().copied());
        match times[..] {
            [] => Err(Fault::new(format!("no column holds times; {NAME_THE_COLUMNS}"))),
            [time] => Ok(self.take_time_at(time, &START)),
            [start, end] if !has_header => {
                *end_time = Some(self.take_time_at(end, &END));
                Ok(self.take_time_at(start, &START))
            }
            _ => Err(Fault::new("several columns hold times; call one `time`, and any column of end times `end`")),
        }
    }

    fn take_last_two(&mut self, time: TimeColumns) -> Result<[usize; 2], Fault> {
        let mut ends = self.columns.clone();
        ends.retain(|&column| !self.table.is_named(column, WEIGHT) && !self.table.is_named(column, SIGN));
        // The header may be a title that only happens to have a word such as "time".
        ends.retain(|&column| self.table.holds_times(time.main) || !self.table.holds_times(column));
        let [source, target] = ends[..] else {
            return Err(Fault::new(
                "it is not clear which columns are the edge's ends; call them `source` and `target`",
            ));
        };
        self.take(ends);
        Ok([source, target])
    }
}

/// `from` and `to`, or `start` and `end`, may as well be an edge's times.
fn ends_by_name(table: &LogTable) -> Option<[usize; 2]> {
    let source = column_of(&table.header, SOURCE)?;
    let target = column_of(&table.header, TARGET)?;
    if table.is_named(source, &["start"]) != table.is_named(target, &["end"]) {
        return None;
    }
    let is_other_time = |column: usize| column != source && table.is_named(column, TIME);
    let could_be_period = table.is_named(source, TIME) && source >= 2 && !(0..table.width).any(is_other_time);
    (!could_be_period && !table.mostly(source, is_date)).then_some([source, target])
}

/// The first two columns, unless the time stands before them, as in SocioPatterns' lists of contacts.
fn ends_by_position(table: &LogTable) -> Result<[usize; 2], Fault> {
    if table.is_konect() || table.width < 3 {
        return Ok([0, 1]);
    }
    if (0..table.width).filter(|&column| table.holds_times(column)).eq([0]) {
        return Ok([1, 2]);
    }
    let [first, second, third] = [0, 1, 2].map(|column| table.cells(column).collect::<HashSet<&str>>());
    let share_in_second = |cells: &HashSet<&str>| cells.intersection(&second).count() as f64 / cells.len() as f64;
    let is_first_in_order = table.mostly(0, is_number) && table.cells(0).map(number_in).is_sorted();
    if is_first_in_order && share_in_second(&third) > 0.5 && share_in_second(&first) < 0.25 {
        return Err(Fault::new(format!("the time could be in the first column or the third; {NAME_THE_COLUMNS}")));
    }
    Ok([0, 1])
}
