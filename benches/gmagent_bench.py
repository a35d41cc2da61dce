"""The GNN agents' scores over seeds, beside the paper's. All data but Debian comes from GRAPHMOOT_DATA_MIRROR."""

import json

from common import MIRROR, SCRATCH, finish, graphmoot

ALL_AGENTS = "gcn,gat,graphsage,revgnn,hgt,hinormer"
# Seeds and agents. The larger graphs have fewer, since they take far longer.
RUNS = {
    "debian": (10, "gcn,gat"),
    "cora": (10, ALL_AGENTS),
    "imdb": (5, ALL_AGENTS),
    "arxiv": (3, ALL_AGENTS),
    "arxiv_2023": (3, "gcn,gat,graphsage"),
}
# Micro- and Macro-F1 in the paper's Table 2, in the order of ALL_AGENTS.
PAPER = {
    "cora": [(81.87, 81.29), (81.50, 81.42), (84.53, 83.68), (84.19, 82.21), (82.61, 81.05), (82.84, 81.28)],
    "imdb": [(64.35, 58.17), (64.31, 58.94), (62.34, 53.57), (65.89, 59.90), (67.12, 63.38), (67.47, 64.09)],
}
MAX_SHORTFALL = 1
MIN_DEFAULT_ON_IMDB = 69


def gaps_to_the_paper(data: str) -> dict[str, float]:
    """Runs one data set's experiment. A gap is in points, and is negative where the paper's score is higher."""
    seeds, agents = RUNS[data]
    flags = ["--out", str(SCRATCH / data), "--model", "none", "--seeds", str(seeds), "--agents", agents]
    print(data, graphmoot("experiment", data, *flags), sep="\n", flush=True)
    rows = json.loads((SCRATCH / data / "experiment.json").read_text())["results"]["rows"]
    gaps = {}
    for row, published in zip(rows, PAPER.get(data, []), strict=False):
        for metric, figure in zip(["micro_f1", "macro_f1"], published, strict=True):
            gaps[f"{data} {row['method']} {metric}"] = 100 * row["scores"][metric]["mean"] - figure
    return gaps


def default_vote_on_imdb() -> float:
    """The mean Micro-F1 of the default agents' vote, in percent."""
    folder = SCRATCH / "imdb-default"
    print(graphmoot("experiment", "imdb", "--out", str(folder), "--model", "none", "--seeds", "5"), flush=True)
    vote = json.loads((folder / "experiment.json").read_text())["results"]["rows"][-1]
    return float(100 * vote["scores"]["micro_f1"]["mean"])


def main() -> None:
    if not MIRROR:
        gaps_to_the_paper("debian")
        finish("only Debian was measured", True, skipped="the paper's data sets")
    gaps: dict[str, float] = {}
    for data in RUNS:
        gaps |= gaps_to_the_paper(data)
    short = [f"{name} {gap:+.1f}" for name, gap in gaps.items() if gap < -MAX_SHORTFALL]
    default = default_vote_on_imdb()
    figure = f"{len(short)} of {len(gaps)} figures are over {MAX_SHORTFALL} point under the paper's: {short}"
    finish(f"{figure}; the default vote on IMDB has {default:.1f}", not short and default >= MIN_DEFAULT_ON_IMDB)


if __name__ == "__main__":
    main()
