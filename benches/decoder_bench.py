"""SmolLM3-3B's start, memory and speed: the local decoder beside llama.cpp with Q8_0, on the same threads."""

import json
import os
import subprocess
from statistics import median
from typing import Any

import llama_cpp_peer
from common import BINARY, DEFAULT_MODEL, SCRATCH, as_gguf, finish, json_lines, model_folder

WEIGHTS = 3_075_098_624
MAX_BYTES_A_WEIGHT = 1.3
BATCHES = [1, 4]
REPLY_TOKENS = 64
REPEATS = 3
THREADS = len(os.sched_getaffinity(0))
TOPICS = ["graphs", "rivers", "cities", "music", "stars", "bread", "ships", "trees", "maps", "bees", "salt", "iron"]


def prompt(topic: str) -> str:
    """About 300 tokens, of which two prompts share only the chat template's start."""
    notes = " ".join(f"Note {number} on {topic} is in the library." for number in range(22))
    return f"{topic.title()}: {notes}\n\nWrite a long essay on the history of {topic}."


def ours(batches: list[list[str]]) -> list[Any]:
    """A record of the loading, and one of each batch."""
    command = [str(BINARY.parent / "examples" / "time_decoder"), str(model_folder(DEFAULT_MODEL))]
    # An empty cache, so that the first start converts the weights.
    variables = os.environ | {"XDG_CACHE_HOME": str(SCRATCH / "cache"), "OMP_NUM_THREADS": str(THREADS)}
    ran = subprocess.run(
        command, input=json.dumps(batches), env=variables, check=True, stdout=subprocess.PIPE, text=True
    )
    return json_lines(ran.stdout)


def bytes_a_weight(start: str) -> float:
    (loading,) = ours([])
    peak = float(loading["peak_bytes"]) / WEIGHTS
    print(
        f"the {start} start takes {loading['seconds']:.1f} s and {peak:.2f} bytes a weight, {loading['instructions']}"
    )
    return peak


def main() -> None:
    llama_cpp_peer.build()
    print("llama.cpp uses", ", ".join(llama_cpp_peer.checked_instructions()))
    peak = max(bytes_a_weight(start) for start in ["first", "second"])
    weights = as_gguf(DEFAULT_MODEL)
    ratios = {}
    for size in BATCHES:
        own_turns = []
        peer_turns = []
        # In turns, so that a slow spell of the machine falls on both alike.
        for turn in range(REPEATS):
            prompts = [prompt(topic) for topic in TOPICS[size * turn : size * (turn + 1)]]
            warm_up = ["Say hello."]
            own = ours([warm_up, prompts])[-1]
            own_turns.append(own)
            peer_turns.append(llama_cpp_peer.speeds(weights, THREADS, size, own["prompt_tokens"] // size, REPLY_TOKENS))
        for work in ["reads", "writes"]:
            own_speed = median(speeds[work] for speeds in own_turns)
            peer_speed = median(speeds[work] for speeds in peer_turns)
            print(f"a batch of {size} {work} {own_speed:.1f} tokens a second; llama.cpp, {peer_speed:.1f}", flush=True)
            ratios[f"{work} {size}"] = round(own_speed / peer_speed, 2)
    finish(f"against llama.cpp: {ratios}", min(ratios.values()) >= 1 and peak <= MAX_BYTES_A_WEIGHT)


if __name__ == "__main__":
    main()
