//! What a ledger's labels add up to, for the lead's pages and for files.

mod archive;
mod consensus;
mod corrections;
mod dashboard;
mod exports;
mod field_agreement;
mod findings;
mod item_detail;
mod votes;

pub use archive::{ArchiveError, read_archive, write_archive};
pub use consensus::{Consensus, ConsensusStatus};
pub use corrections::{Correction, CorrectionError};
pub use dashboard::{Dashboard, ItemRow, WorkerRow};
pub use exports::{EXPORTS, export};
pub use field_agreement::FieldAgreement;
pub use findings::Findings;
pub use item_detail::ItemDetail;
