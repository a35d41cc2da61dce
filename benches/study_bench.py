"""200 simulated workers at once, with drop-outs, while the server is killed three times."""

import asyncio
import json
import random
import subprocess
import time
import uuid
from collections import Counter
from statistics import quantiles
from typing import Any

from common import BINARY, SCRATCH, finish, free_port, graphmoot, json_lines

WORKERS = 200
ITEMS = 3000
LABELS_PER_ITEM = 5
QUOTA = 100
# A person takes some twenty times as long.
THINKING_SECONDS = (0.25, 0.75)
# For each item that a worker is given.
DROP_OUT_CHANCE = 0.004
SKIP_CHANCE = 0.02
DOUBLE_SEND_CHANCE = 0.05
KILLS = 3
LEAD_POLL_SECONDS = 4
TICKS_A_SECOND = 10
MAX_P95_MS = 100
PASSWORD = "for this benchmark only"


def make_study() -> str:
    """Of constructed responses, each of which repeats the graph that it was given."""
    flags = ["--question", "print_graph", "--encoding", "adjacency_matrix", "--prompting", "zero_shot"]
    with (SCRATCH / "responses.jsonl").open("w") as file:
        for item in json_lines(graphmoot("modqa", "generate", "--graphs", "140", *flags)):
            nodes = range(item["graph"]["nodes"])
            edges = {frozenset(edge) for edge in item["graph"]["edges"]}
            matrix = [[int({u, v} in edges) for v in nodes] for u in nodes]
            print(json.dumps(item | {"response": str(matrix), "model": "constructed"}), file=file)
    run = graphmoot("modqa", "import", SCRATCH / "responses.jsonl").split()[-1]
    plan = {"title": "Load", "runs": [run], "sample": {"items": ITEMS}, "labels_per_item": LABELS_PER_ITEM}
    rules = {"quota": QUOTA, "lease_minutes": 0.2, "qualification_to_pass": 0, "simulated": True}
    (SCRATCH / "study.json").write_text(json.dumps(plan | rules))
    subprocess.run([BINARY, "password"], input=PASSWORD, text=True, check=True)
    return graphmoot("study", "new", SCRATCH / "study.json").split()[-1]


class Caller:
    """One kept connection. A full HTTP client would take the server's share of 2 cores."""

    def __init__(self, port: int, token: str) -> None:
        self.port = port
        self.token = token
        # Of the last attempt that was answered. The wait while the server is down is left out.
        self.seconds = 0.0
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    async def attempt(self, path: str, body: object) -> Any:
        started = time.perf_counter()
        data = b"" if body is None else json.dumps(body).encode()
        if self.streams is None:
            self.streams = await asyncio.open_connection("127.0.0.1", self.port)
        reader, writer = self.streams
        head = f"{'POST' if data else 'GET'} {path} HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {self.token}"
        writer.write(f"{head}\r\nContent-Type: application/json\r\nContent-Length: {len(data)}\r\n\r\n".encode() + data)
        headers = (await reader.readuntil(b"\r\n\r\n")).decode().lower()
        length = int(headers.split("content-length: ")[1].split()[0])
        reply = await reader.readexactly(length)
        self.seconds = time.perf_counter() - started
        assert headers.split()[1] == "200", reply
        return json.loads(reply)

    async def call(self, path: str, body: object = None) -> Any:
        """Tries again while the server is down, as the page does."""
        pause = 0.25
        while True:
            try:
                return await self.attempt(path, body)
            except (OSError, asyncio.IncompleteReadError):
                self.streams = None
                await asyncio.sleep(pause * random.uniform(0.5, 1.5))
                pause = min(2 * pause, 4)


class Crowd:
    def __init__(self, port: int, invitation: str) -> None:
        self.port = port
        self.path = f"/api/work/{invitation}"
        self.drop_outs = 0
        self.acknowledged: list[str] = []
        self.milliseconds: list[float] = []

    async def seat(self, number: int) -> None:
        """When a worker drops out or reaches the quota, a new one takes the seat."""
        dice = random.Random(number)
        await asyncio.sleep(dice.random())
        while await self.work(dice) not in ("nothing_left", "full"):
            pass

    async def work(self, dice: random.Random) -> str:
        caller = Caller(self.port, uuid.uuid4().hex)
        scene = (await caller.call(self.path, {"step": "consent"}))["scene"]
        while scene["kind"] != "done":
            await asyncio.sleep(dice.uniform(*THINKING_SECONDS))
            sheet = scene.get("sheet")
            key = uuid.uuid4().hex
            step: dict[str, Any] = {"step": "look"}
            if sheet and dice.random() < DROP_OUT_CHANCE:
                self.drop_outs += 1
                return "dropped out"
            if sheet and sheet["stage"]["kind"] == "main" and dice.random() < SKIP_CHANCE:
                step = {"step": "skip", "position": sheet["position"]}
            elif sheet and not sheet["feedback"]:
                choice = dice.choice(["unmodified"] * 8 + ["miscopy", "correct"])
                answers = {"error_class": {"choice": choice}, "comment": {"text": key}}
                label = {"key": key, "position": sheet["position"], "answers": answers}
                step = {"step": "submit", "label": label | {"seconds": 0.5, "guidelines_version": 1}}
            scene = (await caller.call(self.path, step))["scene"]
            if "label" in step:
                self.acknowledged.append(key)
                self.milliseconds.append(1000 * caller.seconds)
            if dice.random() < DOUBLE_SEND_CHANCE:
                scene = (await caller.call(self.path, step))["scene"]
        return str(scene["ending"])


async def run_crowd(study: str) -> Crowd:
    port = free_port()
    command = [str(BINARY), "serve", "--port", str(port)]
    server = subprocess.Popen(command)
    lead = Caller(port, token="")
    try:
        lead.token = (await lead.call("/api/session", {"password": PASSWORD}))["token"]
        crowd = Crowd(port, (await lead.call(f"/api/studies/{study}"))["invitation"])
        seats = asyncio.gather(*map(crowd.seat, range(WORKERS)))
        labels_between_kills = ITEMS * LABELS_PER_ITEM / (KILLS + 1)
        kills = 0
        tick = 0
        while not seats.done():
            await asyncio.sleep(1 / TICKS_A_SECOND)
            if tick % (TICKS_A_SECOND * LEAD_POLL_SECONDS) == 0:
                await lead.call(f"/api/studies/{study}")
            if kills < KILLS and len(crowd.acknowledged) > (kills + 1) * labels_between_kills:
                server.kill()
                server.wait()
                server = subprocess.Popen(command)
                kills += 1
            tick += 1
        await seats
        assert kills == KILLS, f"the study ended after {kills} kills"
        return crowd
    finally:
        server.kill()


def main() -> None:
    study = make_study()
    started = time.perf_counter()
    crowd = asyncio.run(run_crowd(study))
    print(f"{len(crowd.acknowledged)} simulated labels in {time.perf_counter() - started:.0f} s")
    graphmoot("study", "export", study, "--out", SCRATCH / "out")
    labels = json_lines((SCRATCH / "out" / "labels.jsonl").read_text())
    stored = Counter(label["answer"]["comment"]["text"] for label in labels)
    lost = len(set(crowd.acknowledged) - set(stored))
    doubled = len(labels) - len(stored)
    counted = [(label["item"], label["worker"]) for label in labels if label["status"] == "counted"]
    labels_by_item = Counter(item for item, _ in counted)
    workers_by_item = Counter(item for item, _ in set(counted))
    exact = sum(labels_by_item[item] == workers_by_item[item] == LABELS_PER_ITEM for item in range(ITEMS))
    print(f"{crowd.drop_outs} drop-outs; by status: {dict(Counter(label['status'] for label in labels))}")
    percentiles = dict(enumerate(quantiles(crowd.milliseconds, n=100), start=1))
    finish(
        f"{exact} of {ITEMS} items have exactly {LABELS_PER_ITEM} simulated labels; {lost} lost, {doubled} doubled; "
        f"submit-and-next takes {percentiles[50]:.1f} ms, "
        f"{percentiles[95]:.1f} at p95 and {percentiles[99]:.1f} at p99",
        exact == ITEMS and lost == doubled == 0 and percentiles[95] < MAX_P95_MS,
    )


if __name__ == "__main__":
    main()
