//! A text-attributed graph with some labels, and what one analysis asks about it.

mod answer;
mod answer_key;
mod corrected_supervision;
mod corrections;
mod error;
mod features;
mod labelled_graph;
mod link_candidates;
mod link_sampling;
mod links;
mod lookalikes;
mod opinions;
mod question;
mod revision;
mod splitting;
mod supervision;
mod tf_idf;
mod types;
mod whole_graph;

pub use answer::{Answer, Target};
pub use answer_key::AnswerKey;
pub use corrections::{CorrectionRules, Corrections, InvalidCorrection, MAX_CORRECTIONS};
pub use error::SupervisionError;
pub use features::FeatureRows;
pub(crate) use labelled_graph::count_names;
pub use labelled_graph::{Dataset, LABEL_SEPARATOR, LinkPlan, Node, Split, Task, plain_label};
pub use link_candidates::LinkCandidates;
pub use link_sampling::{Negative, PairSampler, link_counts, take_spare_links};
pub use links::Negatives;
pub use opinions::{NodeOpinion, Opinions};
pub use question::{CaseId, CorrectedNode, Question};
pub use revision::{Revised, Revision, RevisionError};
pub use splitting::LabelUse;
pub use supervision::Supervision;
pub use tf_idf::TfIdf;
pub use types::Types;
