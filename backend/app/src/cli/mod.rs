//! The command line. Results go to standard output; progress, notes and errors to standard error.

mod analysis;
mod backup;
mod command;
mod data;
mod doctor;
mod exit;
mod limit_flags;
mod logging;
mod modqa;
mod names;
mod password;
mod reproduce;
mod run_list;
mod runs;
mod sampling_flags;
mod serve;
mod study;
mod terminal;
mod tuning;

pub use command::main;
