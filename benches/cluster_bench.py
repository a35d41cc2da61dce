"""Two servers and two workers on PostgreSQL finish one run, and the worker that has it is killed on the way."""

import json
import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack
from typing import Any

from common import BINARY, SCRATCH, SMALL_MODEL, WITHOUT_PROXY, as_owner, call, finish, json_lines

DEBATES = 3
# An event that comes sooner than this after the kill may still be from the killed worker.
SETTLING_SECONDS = 2


def start(stack: ExitStack, name: str, *arguments: str) -> subprocess.Popen[bytes]:
    """Each has a home of its own, as on a machine of its own."""
    environment = os.environ | {"GRAPHMOOT_HOME": str(SCRATCH / name), "GRAPHMOOT_LOG_FORMAT": "json"}
    log = stack.enter_context((SCRATCH / f"{name}.log").open("w"))
    process = stack.enter_context(subprocess.Popen([BINARY, *arguments], stderr=log, env=environment))
    stack.callback(process.terminate)
    return process


def log_of(name: str) -> list[Any]:
    """Waits for the log's first line."""
    while not (text := (SCRATCH / f"{name}.log").read_text()):
        time.sleep(0.05)
    return json_lines(text)


def address_of(server: str) -> str:
    return str(log_of(server)[0]["message"].split()[-1])


def start_run(server: str) -> str:
    options = {"agents": ["gcn", "gat"], "trial": 0, "max_conflicts": DEBATES}
    request = {"dataset": "debian", "model": f"local/{SMALL_MODEL}", "options": options}
    reply = call(as_owner(f"{address_of(server)}api/analyses", request, SCRATCH / server))
    return str(json.loads(reply)["id"])


def updates(server: str, run: str) -> Iterator[Any]:
    request = as_owner(f"{address_of(server)}api/analyses/{run}/updates", home=SCRATCH / server)
    with WITHOUT_PROXY.open(request) as stream:
        for line in stream:
            if line.startswith(b"data:"):
                yield json.loads(line.removeprefix(b"data:"))


def is_decision(event: Any) -> bool:
    return bool(event["event"]["event"] == "decided")


def has_held_the_run(worker: str) -> bool:
    return any(line["message"] == "run started" for line in log_of(worker))


def main() -> None:
    os.environ["DATABASE_URL"] = os.environ["GRAPHMOOT_TEST_POSTGRES"]
    events = []
    status = None
    killed_at = 0.0
    pause = 0.0
    with ExitStack() as stack:
        for name in ("server-1", "server-2"):
            start(stack, name, "serve", "--port", "0", "--runs", "0")
        workers = {name: start(stack, name, "worker") for name in ("worker-1", "worker-2")}
        run = start_run("server-1")
        for update in updates("server-2", run):
            status = update.get("run", {}).get("status", status)
            if "event" not in update:
                continue
            events.append(update["event"])
            if killed_at and not pause and time.time() - killed_at > SETTLING_SECONDS:
                pause = time.time() - killed_at
            if not killed_at and is_decision(update["event"]):
                holder = next(name for name in workers if has_held_the_run(name))
                workers[holder].kill()
                killed_at = time.time()
        holders = sum(has_held_the_run(name) for name in workers)
    decided = sum(is_decision(event) for event in events)
    is_whole = [event["sequence"] for event in events] == list(range(1, len(events) + 1))
    finish(
        f"the run is {status} with {decided} debates by {holders} workers, and went on {pause:.1f} s after the kill; "
        f"the other server streamed {len(events)} events {'without' if is_whole else 'with'} a gap",
        status == "finished" and decided == DEBATES and holders == 2 and is_whole,
    )


if __name__ == "__main__":
    main()
