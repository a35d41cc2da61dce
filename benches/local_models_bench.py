"""Which small model makes the better panel, and at what cost. It is judged on validation nodes, never on test nodes."""

import csv
from pathlib import Path

from common import SCRATCH, analyze, finish

SAMPLE = Path(__file__).parent.parent / "static" / "data" / "debian"
MODELS = ["SmolLM2-135M-Instruct", "SmolLM2-360M-Instruct"]
CONFLICTS = 16


def rows(path: Path) -> list[dict[str, str]]:
    with path.open(newline="") as file:
        return list(csv.DictReader(file))


def write(path: Path, records: list[dict[str, str]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, list(records[0]))
        writer.writeheader()
        writer.writerows(records)


def validation_folder() -> Path:
    """The sample without seed 0's test nodes, and with its validation nodes as those to be predicted."""
    analyze("debian", "--model", "none")
    splits = {row["id"]: row["split"] for row in rows(SCRATCH / "out" / "predictions.csv") if row["split"] != "test"}
    nodes = [node for node in rows(SAMPLE / "nodes.csv") if node["id"] in splits]
    for number, node in enumerate(nodes):
        node["split"] = "test" if splits[node["id"]] == "val" else "val" if number % 5 == 0 else "train"
    folder = SCRATCH / "validation"
    folder.mkdir()
    write(folder / "nodes.csv", nodes)
    write(folder / "edges.csv", [edge for edge in rows(SAMPLE / "edges.csv") if set(edge.values()) <= splits.keys()])
    return folder


def main() -> None:
    folder, figures = validation_folder(), []
    for model in MODELS:
        report = analyze(folder, "--model", f"local/HuggingFaceTB/{model}", "--max-conflicts", str(CONFLICTS))
        effect = f"fixed {len(report['fixed'])} and broke {len(report['broken'])} of {report['debated']}"
        figures.append(f"{model} {effect}, at {report['debate_seconds'] / report['debated']:.0f} s a debate")
    finish("; ".join(figures), True)


if __name__ == "__main__":
    main()
