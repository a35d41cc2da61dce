//! The scores that the GMAgent paper prints, in percent.

use graphmoot_core::stats::Metric;

use super::method::Method;

/// The columns of both tables have these in turn, each with Micro-F1 and then Macro-F1. Table 5 has the first two.
pub const DATA_SETS: [&str; 3] = ["arxiv", "cora", "imdb"];
const NODE_COUNTS: [u64; 3] = [169_343, 2_708, 21_420];
pub const LANGUAGE_MODELS: [&str; 5] = ["Baichuan2-7B", "Qwen2-7B", "LLaMA3-8B", "GPT-3.5", "GPT-4"];

/// Each score is a mean and a standard deviation.
#[rustfmt::skip]
const TABLE_2: [(&str, [(f64, f64); 6]); 13] = [
    ("GCN", [(71.73, 0.24), (51.12, 0.65), (81.87, 0.55), (81.29, 0.76), (64.35, 0.73), (58.17, 1.45)]),
    ("GAT", [(72.24, 0.31), (52.30, 0.54), (81.50, 0.68), (81.42, 0.53), (64.31, 0.94), (58.94, 1.30)]),
    ("RevGNN", [(72.76, 0.28), (51.38, 0.62), (84.19, 0.42), (82.21, 0.90), (65.89, 0.81), (59.90, 1.21)]),
    ("GraphSAGE", [(71.45, 0.57), (50.75, 0.86), (84.53, 0.36), (83.68, 0.41), (62.34, 0.79), (53.57, 1.96)]),
    ("HGT", [(71.25, 0.52), (51.39, 0.75), (82.61, 0.31), (81.05, 0.64), (67.12, 0.65), (63.38, 1.57)]),
    ("HINormer", [(71.08, 0.49), (51.77, 0.81), (82.84, 0.57), (81.28, 0.87), (67.47, 0.58), (64.09, 1.09)]),
    ("Baichuan2-7B", [(2.43, 1.23), (1.98, 1.09), (8.90, 2.12), (5.04, 2.55), (40.55, 2.41), (39.14, 2.06)]),
    ("Qwen2-7B", [(40.25, 2.84), (18.56, 2.41), (58.54, 1.35), (48.35, 1.83), (64.48, 2.69), (61.27, 2.28)]),
    ("LLaMA3-8B", [(23.16, 2.57), (11.26, 2.15), (14.76, 2.06), (8.49, 1.98), (37.65, 1.90), (34.86, 2.83)]),
    ("GPT-3.5", [(43.23, 2.30), (32.28, 2.59), (65.30, 1.14), (55.34, 1.52), (55.49, 1.47), (54.14, 2.03)]),
    ("GPT-4", [(51.21, 1.95), (43.40, 2.07), (67.72, 1.89), (56.14, 1.35), (59.57, 1.19), (58.18, 2.55)]),
    ("GraphGPT", [(31.48, 1.52), (17.62, 2.30), (24.47, 2.06), (15.16, 2.41), (44.25, 1.58), (43.51, 2.69)]),
    ("GMAgent", [(78.72, 0.91), (59.30, 0.85), (85.97, 0.89), (85.61, 1.02), (74.36, 1.03), (66.82, 1.24)]),
];

/// In the order of [`Method::ABLATIONS`].
const TABLE_5: [[f64; 4]; 3] =
    [[70.03, 49.47, 79.14, 78.65], [74.54, 54.91, 83.05, 81.89], [76.81, 57.25, 84.62, 83.24]];

/// As shares from 0 to 1.
#[derive(Clone, Copy)]
pub struct Published {
    pub mean: f64,
    pub deviation: Option<f64>,
}

/// The paper has no ablations on IMDB. Data that the paper lacks gets them.
pub fn is_ablated(data: &str) -> bool {
    data != "imdb"
}

pub fn node_count(data: &str) -> Option<u64> {
    Some(NODE_COUNTS[position_of(data)?])
}

fn position_of(data: &str) -> Option<usize> {
    DATA_SETS.iter().position(|name| *name == data)
}

/// `method` is a row's title.
pub fn score(data: &str, method: &str, metric: Metric) -> Option<Published> {
    let column = 2 * position_of(data)? + usize::from(metric == Metric::MacroF1);
    if let Some(ablation) = Method::ABLATIONS.iter().position(|ablation| ablation.title() == method) {
        return Some(Published { mean: TABLE_5[ablation].get(column)? / 100.0, deviation: None });
    }
    let (_, scores) = TABLE_2.iter().find(|(title, _)| *title == method)?;
    let (mean, deviation) = scores[column];
    Some(Published { mean: mean / 100.0, deviation: Some(deviation / 100.0) })
}
