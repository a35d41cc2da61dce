//! Reads all of a log's times in one way, since only the others can show whether 03/04/2020 is in March or April.

use std::borrow::Cow;

use super::dates::{Form, Moment, NANOSECONDS, Order, is_clock, read_date};
use crate::import::cells::{is_digits, number_in};
use crate::import::error::Fault;
use crate::wording::clipped;

const WRITE_ISO: &str = "write dates with the year first, as in 2020-04-03";

pub struct TimeCell<'a> {
    pub line: usize,
    pub text: Cow<'a, str>,
    /// The time of day, where `text` is only the day.
    pub of_day: Option<&'a str>,
}

/// Its order is that of the times.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    main: i128,
    of_day: i128,
}

impl TimeCell<'_> {
    fn fault(&self, cause: &str) -> Fault {
        Fault::on_line(self.line, format!("the time {:?} {cause}", clipped(&self.text, 40)))
    }
}

pub fn read_times(cells: &[TimeCell], notes: &mut Vec<String>) -> Result<Vec<Time>, Fault> {
    if let Some(cell) = cells.iter().find(|cell| has_doubtful_comma(&cell.text)) {
        return Err(cell.fault("could have a decimal comma or a thousands separator; write it with neither"));
    }
    let are_year_last = cells.iter().all(|cell| ends_in_year(&cell.text));
    if let Some(cell) = cells.first().filter(|_| are_year_last) {
        return Err(cell.fault(&format!("looks like a date with the year last; {WRITE_ISO}")));
    }
    let mut note_order = |first: &str, proof: usize| {
        notes.push(format!("Read the dates with the {first} first, as line {} has them.", cells[proof].line));
    };
    let moments = match (read_all(cells, Order::DayFirst), read_all(cells, Order::MonthFirst)) {
        (Ok(day_first), Ok(month_first)) => {
            if let Some(index) = day_first.iter().zip(&month_first).position(|(one, other)| one != other) {
                return Err(cells[index].fault(&format!("could have the day or the month first; {WRITE_ISO}")));
            }
            day_first
        }
        (Ok(moments), Err(proof)) => {
            note_order("day", proof);
            moments
        }
        (Err(proof), Ok(moments)) => {
            note_order("month", proof);
            moments
        }
        (Err(one), Err(other)) => return Err(unreadable(&cells[one.max(other)])),
    };
    check_comparable(cells, &moments)?;
    let has_clocks = cells.iter().filter_map(|cell| cell.of_day).any(is_clock);
    let time = |(cell, moment): (&TimeCell, Moment)| {
        Ok(Time { main: moment.nanoseconds, of_day: read_time_of_day(cell, has_clocks)? })
    };
    cells.iter().zip(moments).map(time).collect()
}

/// Either all of them are like 14:30, or all are numbers, such as hours or 1430.
fn read_time_of_day(cell: &TimeCell, is_like_clock: bool) -> Result<i128, Fault> {
    let Some(text) = cell.of_day else { return Ok(0) };
    let (whole, form, example) = if is_like_clock {
        (format!("1970-01-01 {text}"), Form::LocalTime, "like 14:30, with no zone")
    } else {
        (text.to_owned(), Form::Number, "a number, or like 14:30")
    };
    let moment = read_time(&whole, Order::DayFirst).filter(|moment| moment.form == form);
    let fault = || Fault::on_line(cell.line, format!("the time of day {:?} must be {example}", clipped(text, 40)));
    moment.map(|moment| moment.nanoseconds).ok_or_else(fault)
}

/// As 03042020 does, which is out of order as a number.
fn ends_in_year(text: &str) -> bool {
    let has_date_length = is_digits(text) && (7..=8).contains(&text.len());
    has_date_length
        && text.parse::<u32>().is_ok_and(|date| (1950..2050).contains(&(date % 10_000)) && date < 31_130_000)
}

/// As in 1,234.
fn has_doubtful_comma(text: &str) -> bool {
    let is_doubtful = |(whole, rest): (&str, &str)| whole.len() <= 3 && rest.len() == 3 && number_in(text).is_some();
    text.split_once(',').is_some_and(is_doubtful)
}

/// The error is the index of the first cell that cannot be read.
fn read_all(cells: &[TimeCell], order: Order) -> Result<Vec<Moment>, usize> {
    cells.iter().enumerate().map(|(index, cell)| read_time(&cell.text, order).ok_or(index)).collect()
}

fn read_time(text: &str, order: Order) -> Option<Moment> {
    // A Unix time in nanoseconds has more digits than a float.
    let whole = text.parse::<i64>().ok().map(|whole| i128::from(whole) * NANOSECONDS);
    match whole.or_else(|| number_in(text).map(|number| (number * NANOSECONDS as f64).round() as i128)) {
        Some(nanoseconds) => Some(Moment { nanoseconds, form: Form::Number }),
        None => read_date(text, order),
    }
}

fn unreadable(cell: &TimeCell) -> Fault {
    if cell.text.is_empty() {
        return Fault::on_line(cell.line, "the edge has no time");
    }
    if [Order::DayFirst, Order::MonthFirst].iter().any(|&order| read_date(&cell.text, order).is_some()) {
        return cell.fault(&format!("has its day and month in another order than an earlier one; {WRITE_ISO}"));
    }
    cell.fault("is neither a number nor a date such as 2020-04-03 or 2020-04-03 14:30:00")
}

fn check_comparable(cells: &[TimeCell], moments: &[Moment]) -> Result<(), Fault> {
    let first_in = |forms: &[Form]| moments.iter().position(|moment| forms.contains(&moment.form));
    let clashes = [
        (first_in(&[Form::Number]), first_in(&[Form::Day, Form::LocalTime, Form::ZonedTime]), "only one is a date"),
        (first_in(&[Form::LocalTime]), first_in(&[Form::ZonedTime]), "only one has a time zone"),
    ];
    for (one, other, reason) in clashes {
        if let Some((one, other)) = one.zip(other) {
            let earlier_line = cells[one.min(other)].line;
            let cause = format!("cannot be compared with that on line {earlier_line}, since {reason}");
            return Err(cells[one.max(other)].fault(&cause));
        }
    }
    Ok(())
}
