//! The time, as the database stores it.

pub fn now_ms() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

pub fn now_seconds() -> i64 {
    jiff::Timestamp::now().as_second()
}
