//! Tells an analysis's results from the graph's own files, for a folder that holds both.

use super::contents::Contents;

const PREDICTIONS: &str = "predictions.csv";
/// What is written beside the predictions.
const OTHERS: [&str; 8] = [
    "labelled.graphml",
    "labelled.gexf",
    "missing_links.csv",
    "corrections.csv",
    "report.json",
    "transcripts.jsonl",
    "budget.svg",
    "reliability.svg",
];

/// An outdated result keeps its name, with `.old` and perhaps a number after it.
fn is_result(name: &str) -> bool {
    let name = name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim_end_matches(".old");
    name == PREDICTIONS || OTHERS.contains(&name)
}

/// The folder's files without the results, unless there is nothing else, or the user gave one a role.
pub(super) fn without_results(all: Contents) -> Contents {
    let paths = all.paths();
    let has_results = |folder: &&str| {
        let is_here = |name: &&str| paths.iter().any(|path| path.strip_prefix(folder) == Some(name));
        (folder.is_empty() || folder.ends_with('/')) && OTHERS.iter().any(is_here)
    };
    let folders = paths.iter().filter_map(|path| path.strip_suffix(PREDICTIONS)).filter(has_results);
    let results =
        folders.flat_map(|folder| paths.iter().filter(move |path| path.strip_prefix(folder).is_some_and(is_result)));
    let mut rest = all.clone();
    for path in results.filter(|path| all.chosen_role(path).is_none()) {
        rest = rest.without(path);
    }
    if rest.paths().is_empty() { all } else { rest }
}
