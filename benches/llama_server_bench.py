"""Runs both methods through `openai/…` against a real llama-server with SmolLM2-135M."""

import os
import subprocess
import time
from typing import Any

from common import SMALL_MODEL, analyze, as_gguf, call, finish, free_port, graphmoot, json_lines

MODEL = "openai/smollm2"


def wait_until_healthy(address: str) -> None:
    for _ in range(120):
        try:
            call(f"{address}/health")
            return
        except OSError:
            time.sleep(0.5)
    finish("llama-server did not start", False)


def asked(*flags: str) -> list[Any]:
    only = ["--graphs", "1", "--k", "1", "--encoding", "adjacency_matrix", "--max-tokens", "48"]
    run = graphmoot("modqa", "run", "--model", MODEL, *only, *flags).split()[-1]
    return json_lines(graphmoot("modqa", "export", run))


def main() -> None:
    weights = as_gguf(SMALL_MODEL)
    port = free_port()
    serve = ["llama-server", "-m", str(weights), "--port", str(port), "-c", "2048", "-np", "1", "--api-key", "a-key"]
    with subprocess.Popen(serve, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            wait_until_healthy(f"http://127.0.0.1:{port}")
            os.environ.update(OPENAI_BASE_URL=f"http://127.0.0.1:{port}/v1", OPENAI_API_KEY="a-key")
            # Three worked examples do not fit in this context, and must come back as service errors.
            items = asked("--question", "node_count", "--prompting", "zero_shot,cot_3")
            one_debate = ["--agents", "gcn,gat", "--trial", "0", "--max-conflicts", "1"]
            report = analyze("debian", "--model", MODEL, *one_debate, "--max-tokens", "64")
        finally:
            server.terminate()
    answered = [item for item in items if item["response"] and item["usage"]["output_tokens"] > 0]
    overflowed = [item for item in items if "context" in (item["error"] or "")]
    finish(
        f"{len(answered)} items answered with usage and {len(overflowed)} refused as too long, of {len(items)}; "
        f"{report['debated']} debate of {report['llm_calls']} calls, with {report['abstentions']} abstentions",
        len(answered) == len(overflowed) == 5 and report["debated"] == 1,
    )


if __name__ == "__main__":
    main()
