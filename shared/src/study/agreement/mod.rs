//! Statistics on ratings, which know nothing of studies.

mod alpha;
mod dawid_skene;

pub use alpha::{Alpha, Coincidences};
pub use dawid_skene::{Observation, dawid_skene};
