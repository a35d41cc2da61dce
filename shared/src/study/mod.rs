//! Crowdsourced annotation: what is asked, who is given which item, and what the labels add up to.
//!
//! A study is its [`Study`] and a list of [`Entry`]s, which a [`Ledger`] folds. The server and the lead's preview run
//! the same rules.

mod alpha;
mod archive;
mod consensus;
mod dashboard;
mod dawid_skene;
mod debates;
mod desk;
mod exports;
mod findings;
mod item;
mod ledger;
mod plan;
mod planting;
mod ready;
mod responses;
mod sampling;
mod scheme;
mod screen;
mod worker;

pub use alpha::{Alpha, Coincidences};
pub use archive::{read_archive, write_archive};
pub use consensus::{Consensus, Standing};
pub use dashboard::{Dashboard, FieldAgreement, ItemDetail, ItemRow, WorkerRow};
pub use dawid_skene::{Observation, dawid_skene};
pub use debates::{Correction, CorrectionError, Debates};
pub use desk::Rebuff;
pub use exports::EXPORTS;
pub use findings::{Findings, TitledTable};
pub use item::{Exhibit, Item, Matrices, Origin, Role};
pub use ledger::{Action, Entry, Event, Ledger, Study, StudyStatus};
pub use plan::{Example, Guidelines, Plan};
pub use planting::plant;
pub use ready::ReadyScheme;
pub use responses::response_item;
pub use sampling::{Candidate, Sampling};
pub use scheme::{Answers, Choice, Field, FieldKind, Mark};
pub use screen::{Ending, Prolific, Scene, Screen, Sheet, Stage, Step, Submission};
pub use worker::Worker;
