//! Reads one date, with or without a time of day, in the usual spellings. It picks the format, and jiff parses.

use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::strtime;

use crate::import::cells::{is_any_of, is_digits};

pub const NANOSECONDS: i128 = 1_000_000_000;
const ZONES_OF_UTC: [&str; 3] = ["UTC", "GMT", "Z"];
const UNIX_EPOCH: DateTime = DateTime::constant(1970, 1, 1, 0, 0, 0, 0);

/// How to read a date such as 03/04/2020.
#[derive(Clone, Copy)]
pub enum Order {
    DayFirst,
    MonthFirst,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Number,
    Day,
    LocalTime,
    ZonedTime,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    pub nanoseconds: i128,
    pub form: Form,
}

/// Such as `9:30` or `09:30:15.5Z`.
pub fn is_clock(cell: &str) -> bool {
    cell.split_once(':').is_some_and(|(hour, _)| is_digits(hour) && hour.len() <= 2)
}

/// Such as `PM`, `UTC` or `+0100`.
pub fn is_clock_suffix(cell: &str) -> bool {
    let is_offset = cell.starts_with(['+', '-']) && cell.len() >= "+0100".len() && !cell.contains('.');
    is_offset || is_any_of(cell, &["am", "pm"]) || is_any_of(cell, &ZONES_OF_UTC)
}

/// A time without a zone counts as UTC.
pub fn read_date(text: &str, order: Order) -> Option<Moment> {
    let Some(colon) = text.find(':') else {
        return Some(moment(day_in(text, order)?.to_datetime(Time::midnight()), 0, Form::Day));
    };
    let before_hour = text[..colon].trim_end_matches(|letter: char| letter.is_ascii_digit());
    let day = day_in(before_hour.trim_end_matches(['T', 't']), order)?;
    // A mail's date ends in a comment, as in "-0700 (PDT)".
    let clock = text[before_hour.len()..].split('(').next()?.replace(char::is_whitespace, "").to_uppercase();
    let (clock, offset) = split_off_zone(&clock)?;
    let form = if offset.is_some() { Form::ZonedTime } else { Form::LocalTime };
    Some(moment(day.to_datetime(time_in(clock)?), offset.unwrap_or(0), form))
}

fn moment(time: DateTime, offset_seconds: i32, form: Form) -> Moment {
    let nanoseconds = time.duration_since(UNIX_EPOCH).as_nanos() - i128::from(offset_seconds) * NANOSECONDS;
    Moment { nanoseconds, form }
}

fn day_in(text: &str, order: Order) -> Option<Date> {
    let mut words: Vec<&str> = text.split([' ', '-', '/', '.', ',']).filter(|word| !word.is_empty()).collect();
    let has_weekday = words.len() == 4 && words[0].chars().all(char::is_alphabetic);
    if has_weekday {
        words.remove(0);
    }
    for month in words.iter_mut().filter(|word| word.chars().all(char::is_alphabetic)) {
        *month = month.get(..3)?;
    }
    let is_year = |word: &str| word.len() == 4 && is_digits(word);
    if words.len() == 2 && is_year(words[0]) {
        words.push("1");
    }
    let [first, second, third] = words[..] else { return None };
    let start = match (is_digits(first), is_digits(second), order) {
        (true, true, _) if is_year(first) => "%Y %m",
        (true, false, _) if is_year(first) => "%Y %b",
        (true, false, _) => "%d %b",
        (false, ..) => "%b %d",
        // In 20-03-04, the year could be at either end.
        _ if text.contains('-') && !is_year(third) => return None,
        _ if text.contains('.') => "%d %m",
        (.., Order::DayFirst) => "%d %m",
        (.., Order::MonthFirst) => "%m %d",
    };
    let end = match (is_year(first), third.len()) {
        (true, _) => "%d",
        (false, 4) => "%Y",
        (false, _) => "%y",
    };
    Date::strptime(format!("{start} {end}"), words.join(" ")).ok()
}

/// The time of day, and its offset from UTC in seconds if it has one.
fn split_off_zone(clock: &str) -> Option<(&str, Option<i32>)> {
    if let Some(local) = ZONES_OF_UTC.iter().find_map(|zone| clock.strip_suffix(zone)) {
        return Some((local, Some(0)));
    }
    let Some(sign) = clock.find(['+', '-']) else { return Some((clock, None)) };
    let (local, zone) = clock.split_at(sign);
    let offset = ["%:z", "%z", "%:::z"].iter().find_map(|format| strtime::parse(format, zone).ok()?.offset())?;
    Some((local, Some(offset.seconds())))
}

fn time_in(clock: &str) -> Option<Time> {
    let format = match (clock.matches(':').count(), clock.ends_with('M')) {
        (1, false) => "%H:%M",
        (1, true) => "%I:%M%p",
        (_, false) => "%H:%M:%S%.f",
        (_, true) => "%I:%M:%S%.f%p",
    };
    Time::strptime(format, clock).ok()
}
