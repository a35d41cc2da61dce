"""Writes the embeddings that the sentence encoder is tested against, as sentence-transformers computes them."""

import json
from pathlib import Path

import sentence_transformers

FIXTURE = Path(__file__).parent.parent / "fixtures" / "minilm.json"
TEXTS = [
    "Semi-supervised classification with graph convolutional networks",
    "",
    "  Café Müller,\n猫と犬 [SEP] 🙂 ",
    # Past the 256 tokens that are read, and far past the 128 that the tokenizer's own file says.
    " ".join(f"node {number} links to node {number * 7}." for number in range(50)),
]


def main() -> None:
    embeddings = sentence_transformers.SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2").encode(TEXTS)
    reference = {
        "made_with": f"sentence-transformers {sentence_transformers.__version__}",
        "texts": TEXTS,
        "embeddings": [[round(value, 7) for value in row] for row in embeddings.tolist()],
    }
    FIXTURE.write_text(json.dumps(reference) + "\n")


if __name__ == "__main__":
    main()
