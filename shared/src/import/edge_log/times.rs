//! Reads all of a log's times in one way, since only the others can show whether 03/04/2020 is in March or April.

use std::borrow::Cow;

use super::dates::{Form, Moment, NANOSECONDS, Order, read_date};
use crate::import::cells::number_in;
use crate::import::error::Fault;
use crate::wording::clipped;

const WRITE_ISO: &str = "write dates with the year first, as in 2020-04-03";

pub struct TimeCell<'a> {
    pub line: usize,
    pub text: Cow<'a, str>,
}

impl TimeCell<'_> {
    fn fault(&self, cause: &str) -> Fault {
        Fault::on_line(self.line, format!("the time {:?} {cause}", clipped(&self.text, 40)))
    }
}

/// Numbers whose order is that of the times.
pub fn read_times(cells: &[TimeCell], notes: &mut Vec<String>) -> Result<Vec<i128>, Fault> {
    if let Some(cell) = cells.iter().find(|cell| has_doubtful_comma(&cell.text)) {
        return Err(cell.fault("could have a decimal comma or a thousands separator; write it with neither"));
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
    Ok(moments.into_iter().map(|moment| moment.nanoseconds).collect())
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
