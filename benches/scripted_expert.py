"""An OpenAI-compatible server whose experts give fixed answers, made from the true labels or recorded from a model."""

import json
import os
import random
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any

from common import graphmoot, json_lines

MODEL = "openai/scripted"
KEY_CHARS = 300


def stored_nodes(report: Any) -> Any:
    """The nodes of the data set that a run was on."""
    return [node for line in json_lines(graphmoot("export", report["run"])) for node in line.get("nodes", [])]


def key_of(text: str) -> str:
    return " ".join(text.replace('"', "'").split())[:KEY_CHARS]


def serving(nodes: Any, right_share: float | None) -> AbstractContextManager[None]:
    """Answers at random, or truly for `right_share` of the nodes. It checks the mechanism, and gives no results."""
    classes = sorted({node["labels"][0] for node in nodes})

    def answer(node: Any) -> str:
        truth: str = node["labels"][0]
        dice = random.Random(f"{right_share} {key_of(node['text'])}")
        if right_share is None:
            return str(dice.choice(classes))
        wrong: str = dice.choice([name for name in classes if name != truth])
        return truth if dice.random() < right_share else wrong

    return replaying(nodes, {node["id"]: answer(node) for node in nodes})


@contextmanager
def replaying(nodes: Any, answers_by_id: dict[str, str]) -> Iterator[None]:
    """All experts give a node the same answer."""
    answers = {key_of(node["text"]): answers_by_id[node["id"]] for node in nodes}

    def reply(prompt: str) -> str:
        if "You are the summary agent" in prompt:
            return "Key insights: none"
        key = key_of(prompt.split('Target: "')[1].split('"')[0])
        return f"Answer: {answers[key]}"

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
