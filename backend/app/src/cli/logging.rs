//! Logs on standard error: lines for a person, or with `GRAPHMOOT_LOG_FORMAT=json` an object to a line.

use tracing_subscriber::EnvFilter;

pub fn is_structured() -> bool {
    std::env::var_os("GRAPHMOOT_LOG_FORMAT").is_some_and(|format| format == "json")
}

pub fn start() {
    let usual = if is_structured() { "graphmoot=info,requests=info" } else { "graphmoot=info" };
    let filter = EnvFilter::try_from_env("GRAPHMOOT_LOG").unwrap_or_else(|_| EnvFilter::new(usual));
    // A log on a full disk must not end the process.
    let logs =
        tracing_subscriber::fmt().with_env_filter(filter).with_writer(std::io::stderr).log_internal_errors(false);
    if is_structured() {
        logs.json().flatten_event(true).init()
    } else {
        logs.with_ansi(std::io::IsTerminal::is_terminal(&std::io::stderr())).init()
    }
}
