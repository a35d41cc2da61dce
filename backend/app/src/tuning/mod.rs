//! Reads a corpus, and keeps track of whose answers a corpus and an adapter have seen.

mod corpus;
mod origin;
mod records;
mod seen;

pub use corpus::read_corpus;
pub use origin::{Origin, TuningRecord};
pub use records::{CORPUS_RECORD, FORMAT, TUNING_RECORD, read_record};
