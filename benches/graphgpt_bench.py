"""Whether GraphGPT uses its graph tokens, and whether it gains on a GCN. Cora comes from GRAPHMOOT_DATA_MIRROR."""

from typing import Any

from common import MIRROR, analyze, finish

SEEDS = range(3)
# With another node's graph tokens, Micro-F1 must fall by at least this much.
MIN_DROP = 0.1
# Chance is one half.
MIN_MATCHING = 0.65


def ablation(data: str, seed: int) -> Any:
    """Prints one analysis's figures, and returns GraphGPT's record of its ablation."""
    report = analyze(data, "--model", "none", "--agents", "gcn:minilm,graphgpt", "--seed", str(seed))
    training = report["training"]["graphgpt"]
    record = training["graphgpt"]
    scores = ", ".join(f"{name} {report['scores'][name]['micro_f1']:.1%}" for name in report["training"])
    print(f"{data}, seed {seed}: test Micro-F1 of {scores}")
    print(f"  {training['training_seconds']:.0f} s to train, and {training['inference_seconds']:.0f} s to predict")
    print(f"  {record}", flush=True)
    return record


def main() -> None:
    records = [ablation("cora" if MIRROR else "debian", seed) for seed in SEEDS]
    own, shuffled, matching = (
        sum(record[key] for record in records) / len(records)
        for key in ["score_with_own_tokens", "score_with_shuffled_tokens", "matching_accuracy"]
    )
    figure = f"validation Micro-F1 {own:.1%}, and {shuffled:.1%} with shuffled tokens; graph matching {matching:.1%}"
    finish(figure, own - shuffled >= MIN_DROP and matching >= MIN_MATCHING, skipped="" if MIRROR else "Cora")


if __name__ == "__main__":
    main()
