"""Whether the GNNs with GPT-3.5's recorded answers as `--opinions` beat both alone. It needs GRAPHMOOT_DATA_MIRROR."""

from pathlib import Path
from statistics import mean

from common import MIRROR, analyze, finish

# The data set, its file of opinions, further flags, and the number of seeds.
RUNS = [("arxiv", "ogbn_arxiv_subset.csv.gz", [], 2), ("cora", "cora.csv.gz", ["--labels-per-class", "5"], 10)]


def lead_over_both(data: str, opinions: Path, flags: list[str], seeds: int) -> float:
    """In points of test Micro-F1, over the better of the two."""
    scores: dict[str, list[float]] = {"the GNNs": [], "GPT-3.5": [], "together": []}
    for seed in range(seeds):
        common_flags = ["--model", "none", "--seed", str(seed), *flags]
        alone = analyze(data, *common_flags)["scores"]
        together = analyze(data, *common_flags, "--opinions", f"gpt={opinions}")["scores"]
        scores["the GNNs"].append(100 * alone["final"]["micro_f1"])
        scores["GPT-3.5"].append(100 * together["gpt"]["micro_f1"])
        scores["together"].append(100 * together["final"]["micro_f1"])
    for method, by_seed in scores.items():
        print(f"{data}, {method}: {mean(by_seed):.1f}, by seed {[round(score, 1) for score in by_seed]}", flush=True)
    return mean(scores["together"]) - max(mean(scores["the GNNs"]), mean(scores["GPT-3.5"]))


def main() -> None:
    if not MIRROR:
        finish("nothing was measured", True, skipped="both graphs")
    folder = MIRROR / "gpt35_opinions"
    leads = {data: lead_over_both(data, folder / file, flags, seeds) for data, file, flags, seeds in RUNS}
    figures = ", and ".join(f"{lead:+.1f} on {data}" for data, lead in leads.items())
    finish(f"together they lead the better one by {figures}", min(leads.values()) > 0)


if __name__ == "__main__":
    main()
