"""What the benchmarks share: running the built binary, and ending on a figure."""

import json
import os
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path
from typing import Any, NoReturn

BINARY = Path(__file__).parent.parent / "target" / "release" / "graphmoot"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_scratch = tempfile.TemporaryDirectory(prefix="graphmoot-bench-")
SCRATCH = Path(_scratch.name)
os.environ["GRAPHMOOT_HOME"] = str(SCRATCH / "home")


def graphmoot(*arguments: str | Path) -> str:
    return subprocess.run([BINARY, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def analyze(data: str | Path, *arguments: str) -> Any:
    """The report of a GMAgent run."""
    graphmoot("analyze", data, "--out", SCRATCH / "out", *arguments)
    return json.loads((SCRATCH / "out" / "report.json").read_text())


def call(url: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as reply:
        return bytes(reply.read())


def inspect_decoder(model: str | Path, wanted: str, given: object) -> Any:
    """What the example of that name prints."""
    command = [BINARY.parent / "examples" / "inspect_decoder", model, wanted]
    ran = subprocess.run(command, input=json.dumps(given), check=True, stdout=subprocess.PIPE, text=True)
    return json.loads(ran.stdout)


def model_folder(model: str) -> Path:
    """In the hub's cache. Graphmoot fetches the files, as it does for a user."""
    from huggingface_hub import hf_hub_download

    inspect_decoder(model, "tokens", [{"role": "user", "content": "Hello."}])
    return Path(hf_hub_download(model, "config.json", local_files_only=True)).parent


def as_gguf(model: str) -> Path:
    """The model in llama.cpp's Q8_0."""
    weights = SCRATCH / "q8_0.gguf"
    convert = ["convert_hf_to_gguf.py", str(model_folder(model)), "--outfile", str(weights), "--outtype", "q8_0"]
    subprocess.run(convert, check=True, capture_output=True)
    return weights


def finish(figure: str, meets_target: bool) -> NoReturn:
    print(figure + ("" if meets_target else " MISSED"))
    sys.exit(0 if meets_target else 1)
