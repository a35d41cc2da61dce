//! The folder layouts of public benchmarks, with a reader for each.

mod detect;
mod heterogeneous;
mod linqs;
mod ogb;
mod random_labels;

pub(super) use detect::{LayoutReader, layout_reader};
