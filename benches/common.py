"""What the benchmarks share: running the built binary, and ending on a figure."""

import csv
import json
import os
import socket
import subprocess
import sys
import tempfile
import urllib.request
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NoReturn

BINARY = Path(__file__).parent.parent / "target" / "release" / "graphmoot"
DEFAULT_MODEL = "HuggingFaceTB/SmolLM3-3B"
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
_scratch = tempfile.TemporaryDirectory(prefix="graphmoot-bench-")
SCRATCH = Path(_scratch.name)
os.environ["GRAPHMOOT_HOME"] = str(SCRATCH / "home")
# The folder of real data sets, which are not part of the project.
MIRROR = Path(os.environ["GRAPHMOOT_DATA_MIRROR"]) if os.environ.get("GRAPHMOOT_DATA_MIRROR") else None
# Every server that a benchmark asks is on this machine.
WITHOUT_PROXY = urllib.request.build_opener(urllib.request.ProxyHandler({}))
EXIT_MISSED = 1
EXIT_SKIPPED = 2


def graphmoot(*arguments: str | Path) -> str:
    return subprocess.run([BINARY, *arguments], check=True, stdout=subprocess.PIPE, text=True).stdout


def analyze(data: str | Path, *arguments: str) -> Any:
    """The report of a GMAgent run."""
    graphmoot("analyze", data, "--out", SCRATCH / "out", *arguments)
    return json.loads((SCRATCH / "out" / "report.json").read_text())


@contextmanager
def graphmoot_server(program: Path = BINARY, **popen_options: Any) -> Iterator[str]:
    """Runs `graphmoot serve` on a free port, and gives its address."""
    command = [str(program), "serve", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **popen_options) as server:
        try:
            assert server.stderr
            yield server.stderr.readline().split()[-1]
        finally:
            server.terminate()


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


def json_lines(text: str) -> list[Any]:
    return [json.loads(line) for line in text.splitlines()]


def write_csv(path: Path, header: list[str], rows: Iterable[Iterable[object]]) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header)
        writer.writerows(rows)


def hit_rate(share: Any) -> float:
    """Of a report's `hits` and `trials`."""
    return float(share["hits"] / share["trials"])


def owners_token(home: Path = SCRATCH / "home") -> str:
    return (home / "token").read_text()


def as_owner(url: str, body: object = None, home: Path = SCRATCH / "home") -> urllib.request.Request:
    data = None if body is None else json.dumps(body).encode()
    headers = {"Content-Type": "application/json", "Authorization": f"Bearer {owners_token(home)}"}
    return urllib.request.Request(url, data, headers)


def call(request: str | urllib.request.Request) -> bytes:
    with WITHOUT_PROXY.open(request) as reply:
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


def finish(figure: str, meets_target: bool, skipped: str = "") -> NoReturn:
    """Prints the figure and exits. `skipped` names what was left out for want of the mirror, which is no success."""
    if not meets_target:
        figure += " MISSED"
    if skipped:
        figure += f"; SKIPPED {skipped}, since GRAPHMOOT_DATA_MIRROR is not set"
    print(figure)
    if not meets_target:
        sys.exit(EXIT_MISSED)
    sys.exit(EXIT_SKIPPED if skipped else 0)
