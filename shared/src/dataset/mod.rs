//! A text-attributed graph with some labels, and what one analysis asks about it.

mod answer;
mod answer_key;
mod corrected_supervision;
mod corrections;
mod error;
mod features;
mod labelled_graph;
mod links;
mod opinions;
mod question;
mod revision;
mod splitting;
mod supervision;
mod tf_idf;
mod types;

pub use answer::{Answer, Target};
pub use answer_key::AnswerKey;
pub use corrections::{CorrectionRules, Corrections, InvalidCorrection, MAX_CORRECTIONS};
pub use error::SupervisionError;
pub use features::FeatureRows;
pub(crate) use labelled_graph::count_names;
pub use labelled_graph::{Dataset, LABEL_SEPARATOR, LinkPlan, Node, Split, Task, plain_label};
pub use opinions::{NodeOpinion, Opinions};
pub use question::{CaseId, CorrectedNode, Question};
pub use revision::{Revised, Revision, RevisionError};
pub use splitting::LabelUse;
pub use supervision::Supervision;
pub use tf_idf::TfIdf;
pub use types::Types;
