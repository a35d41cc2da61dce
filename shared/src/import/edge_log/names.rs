//! The usual names of a log's columns. Each list has the likeliest first.

/// The names for an edge's start, or for its end.
pub struct TimeNames {
    pub whole: &'static [&'static str],
    pub day: &'static [&'static str],
    pub of_day: &'static [&'static str],
    /// Whether cells such as 14:30 are its time of day under any name.
    pub takes_any_clock: bool,
}

#[rustfmt::skip]
pub const TIME: &[&str] = &[
    "timestamp", "unixtime", "unixts", "datetime", "start", "starttime", "startdate", "startyear", "begin", "onset",
    "since", "validfrom", "tstart", "time", "date", "ts", "t", "created", "createdat", "epoch", "when", "from",
    "timestep", "step", "snapshot", "year", "month", "week", "day", "datum", "zeit", "fecha", "startday",
];
#[rustfmt::skip]
const END_TIME: &[&str] = &[
    "end", "endtime", "enddate", "endyear", "until", "terminus", "validto", "tend", "stop", "ended", "endedat",
    "removed", "removedat", "deleted", "deletedat", "to", "endday",
];
pub const START: TimeNames = TimeNames {
    whole: TIME,
    day: &["startdate", "startday", "date", "day", "datum", "fecha"],
    of_day: &["starttime", "starthour", "time", "timeofday", "clock", "hour", "hours", "hr", "uhrzeit", "zeit", "hora"],
    takes_any_clock: true,
};
pub const END: TimeNames =
    TimeNames { whole: END_TIME, day: &["enddate", "endday"], of_day: &["endtime", "endhour"], takes_any_clock: false };
pub const MINUTE: &[&str] = &["minute", "min", "second", "sec"];
/// One of these is a whole time only if the table has none of the others.
pub const PART_OF_DATE: &[&str] = &["year", "month", "week", "day", "hour"];
/// A knowledge graph has one of these.
pub const RELATION: &[&str] = &["relation", "rel", "relationship", "predicate"];
/// R's networkDynamic has these.
pub const NETWORK_DYNAMIC: &[&str] = &["onset", "terminus"];
pub const ACTION: &[&str] = &["action", "op", "operation", "change", "event", "eventtype"];
/// Under these, -1 is a value of the edge and no removal.
pub const SIGN: &[&str] = &["sign", "rating", "vote", "sentiment", "trust", "score"];
pub const WEIGHT: &[&str] = &["weight", "w", "value", "count", "amount", "duration"];
