//! The database: SQLite in the home folder, or PostgreSQL at `DATABASE_URL`. Each file adds one subject's queries to [`Store`].

mod backup;
mod blobs;
mod corrections;
mod counters;
mod database;
mod datasets;
mod erasure;
mod event_lists;
mod events;
mod floats;
mod grades;
mod location;
mod opinions;
mod own_items;
mod owner;
mod parts;
mod publishing;
mod run_deletion;
mod run_row;
mod run_states;
mod runs;
mod studies;
mod study_changes;
mod weights;

pub use backup::{backup_holds_work, starts_as_backup};
pub use blobs::Blob;
pub use database::Store;
pub use grades::Grade;
pub use location::Location;
pub use run_states::{LeaseStatus, RunRequest};
pub use studies::StoredLedger;
