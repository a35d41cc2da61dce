"""Tunes SmolLM2-135M on the Debian sample, loads the adapter in PEFT, and tries the panel untuned and tuned."""

import json
import os
import time
from pathlib import Path
from typing import Any

import peft
import torch
import transformers
from common import SCRATCH, SMALL_MODEL, analyze, finish, graphmoot, inspect_decoder

EXAMPLES = 200
PAPER_CONFLICTS = 5
# In the scratch folder. A run is labelled with the adapter's path.
CORPUS = Path("corpus")
ADAPTER = Path("SmolLM2-135M-Instruct-tuned")


def logit_gaps() -> tuple[float, float]:
    """How far our logits on one example are from PEFT's with the adapter, and from those without it."""
    messages = json.loads((CORPUS / "openai.jsonl").read_text().splitlines()[0])["messages"]
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(SMALL_MODEL)
    tokens = tokenizer.apply_chat_template(messages[:1], add_generation_prompt=True, return_dict=True)["input_ids"]
    logits = torch.tensor(inspect_decoder(ADAPTER, "logits", tokens))
    model: Any = peft.AutoPeftModelForCausalLM.from_pretrained(ADAPTER, dtype=torch.float32)

    def gap() -> float:
        with torch.no_grad():
            return float((model(torch.tensor([tokens])).logits[0, -1] - logits).abs().max())

    with model.disable_adapter():
        without = gap()
    return gap(), without


def tokens_a_debate(name: str, *flags: str) -> float:
    report = analyze("debian", "--summary-model", f"local/{SMALL_MODEL}", *flags)
    usage = report["usage"]
    debates = sum(report["stop_reasons"].values())
    tokens = (usage["input_tokens"] + usage["output_tokens"]) / debates
    fresh = tokens - usage["cached_tokens"] / debates
    seconds = report["llm_seconds_per_case"]
    print(f"{name}: {debates} debates, each of {tokens:.0f} tokens, {fresh:.0f} of them computed, in {seconds:.1f} s")
    print(*report["headline"], report["check"], report["effect"], report["stop_reasons"], sep="\n", flush=True)
    return float(tokens)


def main() -> None:
    os.chdir(SCRATCH)
    graphmoot("corpus", "debian", "--out", CORPUS, "--examples", str(EXAMPLES))
    started = time.perf_counter()
    print(graphmoot("tune", CORPUS, "--out", ADAPTER, "--model", f"local/{SMALL_MODEL}").splitlines()[0])
    print(f"tuning on {EXAMPLES} examples took {time.perf_counter() - started:.0f} s", flush=True)
    gap, without = logit_gaps()
    untuned = ["--model", f"local/{SMALL_MODEL}"]
    paper = tokens_a_debate("paper", *untuned, "--preset", "paper", "--max-conflicts", str(PAPER_CONFLICTS))
    untuned_share = tokens_a_debate("untuned", *untuned, "--max-conflicts", "40") / paper
    tuned_share = tokens_a_debate("tuned", "--model", f"local/{ADAPTER}", "--max-conflicts", "40") / paper
    finish(
        f"logits within {gap:.1e} of PEFT's ({without:.1f} without the adapter); "
        f"a debate takes {untuned_share:.2f} of the tokens of --preset paper untuned, and {tuned_share:.2f} tuned",
        gap < 1e-3 < without and max(untuned_share, tuned_share) <= 1 / 3,
    )


if __name__ == "__main__":
    main()
