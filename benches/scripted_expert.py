"""An OpenAI-compatible server that knows the true labels. It checks the panel's mechanism, and gives no results."""

import json
import os
import random
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

MODEL = "openai/scripted"
KEY_CHARS = 300


def stored_nodes(report: Any) -> Any:
    """The nodes of the data set that a run was on."""
    with closing(sqlite3.connect(Path(os.environ["GRAPHMOOT_HOME"]) / "graphmoot.db")) as store:
        (body,) = store.execute("SELECT body FROM datasets WHERE id = ?", [report["dataset_id"]]).fetchone()
    return json.loads(body)["nodes"]


def key_of(text: str) -> str:
    return " ".join(text.replace('"', "'").split())[:KEY_CHARS]


@contextmanager
def serving(nodes: Any, right_share: float | None) -> Iterator[None]:
    """All experts give a node the same answer: at random, or the true one for `right_share` of the nodes."""
    truths = {key_of(node["text"]): node["labels"][0] for node in nodes}
    classes = sorted(set(truths.values()))

    def reply(prompt: str) -> str:
        if "You are the summary agent" in prompt:
            return "Key insights: none"
        key = key_of(prompt.split('Target: "')[1].split('"')[0])
        dice = random.Random(f"{right_share} {key}")
        if right_share is None:
            return f"Answer: {dice.choice(classes)}"
        wrong = dice.choice([name for name in classes if name != truths[key]])
        return f"Answer: {truths[key] if dice.random() < right_share else wrong}"

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message = {"content": reply(request["messages"][0]["content"])}
            self.send_response(200)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": message, "finish_reason": "stop"}]}).encode())

        def log_message(self, format: str, *args: Any) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        os.environ["OPENAI_BASE_URL"] = f"http://127.0.0.1:{server.server_port}/v1"
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield
        server.shutdown()
