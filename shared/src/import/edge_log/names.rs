//! The usual names of a log's columns. Each list has the likeliest first.

#[rustfmt::skip]
pub const TIME: &[&str] = &[
    "timestamp", "unixtime", "unixts", "datetime", "start", "starttime", "startdate", "startyear", "begin", "onset",
    "since", "validfrom", "tstart", "time", "date", "ts", "t", "created", "createdat", "epoch", "when", "from",
    "timestep", "step", "snapshot", "year", "month", "week", "day", "datum", "zeit", "fecha",
];
#[rustfmt::skip]
pub const END_TIME: &[&str] = &[
    "end", "endtime", "enddate", "endyear", "until", "terminus", "validto", "tend", "stop", "ended", "endedat",
    "removed", "removedat", "deleted", "deletedat", "to",
];
/// One of these is a whole time only if the table has none of the others.
pub const PART_OF_DATE: &[&str] = &["year", "month", "week", "day", "hour"];
pub const ACTION: &[&str] = &["action", "op", "operation", "change", "event", "eventtype"];
/// Under these, -1 is a value of the edge and no removal.
pub const SIGN: &[&str] = &["sign", "rating", "vote", "sentiment", "trust", "score"];
pub const WEIGHT: &[&str] = &["weight", "w", "value", "count", "amount", "duration"];
