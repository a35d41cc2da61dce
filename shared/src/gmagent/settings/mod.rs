//! How an analysis is configured: the user's [`Options`], and the complete [`Settings`] that they resolve to.

mod agents;
mod class_names;
mod error;
mod experts;
mod options;
mod outside;
mod preset;
mod resolved;
mod spec;
mod vote_rule;

pub use agents::{Agent, FeatureSource, GnnKind};
pub use error::SettingsError;
pub use experts::{Expert, Focus};
pub use options::Options;
pub use outside::{AgentNameError, AnyAgent, OutsideAgent};
pub use preset::Preset;
pub(crate) use resolved::MAX_EXPERTS;
pub use resolved::{ReflectionPart, Settings};
pub use spec::{AnalysisSpec, UpdateOf};
pub use vote_rule::VoteRule;
