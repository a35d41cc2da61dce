"""The default GNN vote on the Debian sample with 3 labels a class, and how close its own estimate comes."""

from statistics import mean

from common import analyze, finish, hit_rate

SEEDS = range(5)
TARGET = 0.82


def main() -> None:
    reports = [analyze("debian", "--labels-per-class", "3", "--model", "none", "--seed", str(seed)) for seed in SEEDS]
    for method in reports[0]["scores"]:
        scores = [report["scores"][method]["micro_f1"] for report in reports]
        print(f"{method}: {mean(scores):.1%}, from {min(scores):.1%} to {max(scores):.1%}")
    estimate = mean(hit_rate(report["right_in_cross_validation"]) for report in reports)
    print(f"cross-validation estimates the vote at {estimate:.1%}")
    print(f"the riskiest 15% hold {mean(report['errors_reached'][15] for report in reports):.1%} of the errors")
    vote = mean(report["scores"]["gnn_vote"]["micro_f1"] for report in reports)
    finish(f"the GNN vote is right on {vote:.1%}", vote >= TARGET)


if __name__ == "__main__":
    main()
