//! Chooses a slice's windows of a log of timestamped edges.

use super::checks::SliceError;
use super::family::LARGEST_GRAPH;
use super::slice::Slice;
use super::window::{LogWindows, Window};
use crate::import::EdgeLog;
use crate::random::{Purpose, Stream};

/// Windows with this many edits come first, just as each graph of the main set can take five.
const USUAL_EDITS: usize = 5;
/// This bounds the work on a log whose windows are nearly all short.
const MAX_STARTS_TRIED: usize = 50_000;

impl Slice {
    /// The slice with its windows of the log. Which windows they are does not depend on k, and asking for more windows
    /// keeps the earlier ones.
    pub fn with_log(self, file_name: &str, log: &EdgeLog) -> Result<Self, SliceError> {
        self.check_log_filters()?;
        let Self { seed, graphs, max_nodes, ks, .. } = self.resolved();
        let count = graphs.unwrap_or(0) as usize;
        let least_k = ks.first().copied().unwrap_or(0);
        let most_k = ks.last().copied().unwrap_or(0);
        let window_at = |start| Window::of(log, start, max_nodes.unwrap_or(LARGEST_GRAPH), most_k.max(USUAL_EDITS));
        let mut windows = longer_first(shuffled_starts(log, seed).into_iter().filter_map(window_at), count);
        if count > 0 && windows.iter().all(|window| window.operations.len() < least_k) {
            return Err(SliceError::ShortLog { file: file_name.to_owned(), k: least_k });
        }
        for window in &mut windows {
            window.operations.truncate(most_k);
        }
        let slice = Self { log: Some(LogWindows { file_name: file_name.to_owned(), windows }), ..self };
        slice.check()?;
        Ok(slice)
    }
}

fn shuffled_starts(log: &EdgeLog, seed: u64) -> Vec<u32> {
    let mut starts: Vec<u32> = (0..log.changes().len() as u32).collect();
    Stream::new(seed, Purpose::Sample, [0, 0]).shuffle(&mut starts);
    starts.truncate(MAX_STARTS_TRIED);
    starts
}

/// The first windows that have the usual number of edits. If there are too few, the longest of the others follow.
fn longer_first(candidates: impl Iterator<Item = Window>, count: usize) -> Vec<Window> {
    let mut windows = Vec::new();
    let mut by_length: [Vec<Window>; USUAL_EDITS] = Default::default();
    for window in candidates {
        if windows.len() == count {
            break;
        }
        let alike = by_length.get_mut(window.operations.len()).unwrap_or(&mut windows);
        if alike.len() < count {
            alike.push(window);
        }
    }
    windows.extend(by_length.into_iter().rev().flatten());
    windows.truncate(count);
    windows
}
