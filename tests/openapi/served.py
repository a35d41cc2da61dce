"""The server under test, and the OpenAPI document that it serves. mod.rs starts the server."""

import os
from dataclasses import dataclass
from typing import Any

import requests

Json = dict[str, Any]

URL = os.environ["GRAPHMOOT_URL"]
TOKEN = os.environ["GRAPHMOOT_TOKEN"]
DOCUMENT: Json = requests.get(f"{URL}/api/openapi.json").json()
JSON = "application/json"


def resolved(part: Json) -> Json:
    """What a reference points to, or the part itself if it is none."""
    if "$ref" not in part:
        return part
    _, _, section, name = part["$ref"].split("/")
    target: Json = DOCUMENT["components"][section][name]
    return target


@dataclass
class Operation:
    method: str
    path: str
    described: Json

    @property
    def id(self) -> str:
        return str(self.described["operationId"])

    def parameters(self, place: str) -> dict[str, Json]:
        """Those in the "path" or the "query", by name."""
        return {found["name"]: found for found in self.described.get("parameters", []) if found["in"] == place}

    def body_contents(self) -> Json:
        """By content type. It is empty if the operation takes no body."""
        return dict(self.described.get("requestBody", {}).get("content", {}))

    def send(self, path_values: Json, token: str = TOKEN, **options: Any) -> requests.Response:
        """The options are those of `requests.request`."""
        headers = {"Authorization": f"Bearer {token}", **options.pop("headers", {})}
        address = URL + self.path.format(**path_values)
        return requests.request(self.method, address, headers=headers, allow_redirects=False, **options)


OPERATIONS = [
    Operation(method, path, described)
    for path, by_method in DOCUMENT["paths"].items()
    for method, described in by_method.items()
]
