"""How long a visitor waits for a benchmark report while the server trains, and while another visitor floods it."""

import json
import statistics
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from typing import Any
from urllib.parse import urlsplit

from common import finish, graphmoot_server, owners_token

REPORT = "/api/benchmarks/report?runs=recorded-smollm2-135m"
REQUESTS = 200
FLOODERS = 100
MAX_SLOWDOWN = 10


class Caller:
    def __init__(self, port: int | None, address: str = "127.0.0.1") -> None:
        self.connection = HTTPConnection("127.0.0.1", port, source_address=(address, 0))
        self.headers = {"Content-Type": "application/json"}

    def ask(self, path: str, body: object = None) -> Any:
        if body:
            self.connection.request("POST", path, json.dumps(body), self.headers)
        else:
            self.connection.request("GET", path, headers=self.headers)
        reply = self.connection.getresponse()
        text = reply.read()
        assert reply.status == 200, text
        return json.loads(text)


def p95_ms(port: int | None) -> float:
    visitor = Caller(port)
    waits = []
    for _ in range(REQUESTS):
        started = time.perf_counter()
        visitor.ask(REPORT)
        waits.append(1000 * (time.perf_counter() - started))
        time.sleep(0.02)
    return statistics.quantiles(waits, n=20)[-1]


def under_a_flood(port: int | None) -> float:
    is_over = threading.Event()

    def flood() -> None:
        flooder = Caller(port, "127.0.0.2")
        while not is_over.is_set():
            flooder.ask(REPORT)

    with ThreadPoolExecutor(FLOODERS) as pool:
        floods = [pool.submit(flood) for _ in range(FLOODERS)]
        try:
            wait = p95_ms(port)
        finally:
            is_over.set()
    for ended in floods:
        ended.result()
    return wait


def while_training(port: int | None) -> float:
    owner = Caller(port)
    owner.headers["Authorization"] = f"Bearer {owners_token()}"
    options = {"agents": ["revgnn", "gcn"], "revgnn_layers": 64}
    run = "/api/runs/" + owner.ask("/api/analyses", {"dataset": "debian", "options": options})["id"]

    def is_training() -> bool:
        return "Training" in json.dumps(owner.ask(run)["progress"])

    while not is_training():
        time.sleep(0.1)
    wait = p95_ms(port)
    assert is_training(), "the training ended before the measurement"
    return wait


def main() -> None:
    with graphmoot_server() as address:
        port = urlsplit(address).port
        owner = Caller(port)
        owner.headers["Authorization"] = f"Bearer {owners_token()}"
        owner.ask("/api/runs/recorded-smollm2-135m/publish", {"is_published": True})
        idle = p95_ms(port)
        flooded = under_a_flood(port)
        training = while_training(port)
    finish(
        f"a report takes {idle:.0f} ms at p95; {flooded / idle:.1f} times that under a flood of {FLOODERS} "
        f"connections, and {training / idle:.1f} times while training",
        max(flooded, training) < MAX_SLOWDOWN * idle,
    )


if __name__ == "__main__":
    main()
