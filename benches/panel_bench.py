"""The default preset against the GCN + GAT vote: its agents, its routing, and its check under scripted experts."""

from statistics import mean
from typing import Any

from common import MIRROR, analyze, finish
from scripted_expert import MODEL, serving, stored_nodes

SEEDS = range(5)
# The GCN + GAT vote with PyTorch Geometric, on other seeded splits.
REFERENCE = {"cora": 87.8, "debian": 92.9}


def runs(data: str, *flags: str) -> list[Any]:
    return [analyze(data, "--seed", str(seed), *flags) for seed in SEEDS]


def score(reports: list[Any], method: str = "final") -> float:
    return 100 * mean(float(report["scores"][method]["micro_f1"]) for report in reports)


def routed_errors_gone(report: Any) -> float:
    errors = (1 - report["scores"]["gnn_vote"]["micro_f1"]) * report["splits"]["test"]
    return float((len(report["fixed"]) - len(report["broken"])) / (errors * report["errors_reached"][15]))


def calibration_error(reports: list[Any]) -> float:
    return 100 * mean(float(report["calibration_error"]) for report in reports)


def checks_passed(reports: list[Any]) -> int:
    return sum(report["check"]["passed"] for report in reports)


def measure(data: str) -> list[tuple[str, bool]]:
    """Each figure, and whether it meets its target."""
    paper = runs(data, "--model", "none", "--preset", "paper")
    default = runs(data, "--model", "none")
    with serving(stored_nodes(default[0]), right_share=None):
        guessing = runs(data, "--model", MODEL)
    with serving(stored_nodes(default[0]), right_share=0.95):
        knowing = runs(data, "--model", MODEL)
    gains = [score([own]) - score([theirs]) for own, theirs in zip(default, paper, strict=True)]
    reached = mean(report["errors_reached"][15] for report in default)
    drift = score(guessing) - score(default)
    gone = mean(routed_errors_gone(report) for report in knowing)
    gaps = [calibration_error(reports) for reports in (paper, default, knowing)]
    passed = [checks_passed(reports) for reports in (guessing, knowing)]
    print(f"{data}: gains by seed {[round(gain, 2) for gain in gains]}; checks passed, guessing and knowing {passed}")
    print(f"{data}: calibration error of the paper's vote, the default, and with the knowing panel {gaps}")
    print(data, {method: round(score(default, method), 2) for method in default[0]["scores"]}, flush=True)
    return [
        (f"GCN + GAT {score(paper):.2f} against {REFERENCE[data]}", abs(score(paper) - REFERENCE[data]) <= 1),
        (f"the default {score(default):.2f}, {mean(gains):+.2f}", mean(gains) >= 1),
        (f"15% of the cases hold {reached:.1%} of the errors", reached >= 0.6),
        (f"a guessing script moves it {drift:+.2f}", abs(drift) <= 0.3),
        (f"a script that is 95% right removes {gone:.1%} of the routed errors", gone >= 0.5),
    ]


def main() -> None:
    names = list(REFERENCE) if MIRROR else ["debian"]
    results = [(f"{data}: {figure}", is_met) for data in names for figure, is_met in measure(data)]
    for figure, is_met in results:
        print(figure + ("" if is_met else " MISSED"))
    met = sum(is_met for _, is_met in results)
    finish(f"{met} of {len(results)} targets are met", met == len(results), skipped="" if MIRROR else "Cora")


if __name__ == "__main__":
    main()
