"""Calls an operation by its id, and holds both the request and the reply to the document."""

import json
from typing import Any

import requests
from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from served import DOCUMENT, JSON, OPERATIONS, TOKEN, Json, Operation, resolved

BY_ID = {operation.id: operation for operation in OPERATIONS}
# The ids of the operations that have been called with success.
succeeded: set[str] = set()


def check_fits(value: Any, schema: Json, what: str) -> None:
    validator = Draft202012Validator({**schema, "components": DOCUMENT["components"]})
    error = best_match(validator.iter_errors(value))
    assert error is None, f"{what} does not fit its schema at {error.json_path}: {error.message[-300:]}"


def call(operation_id: str, body: Any = None, bearer: str = TOKEN, **values: Any) -> Any:
    """`values` are the path's and the query's parameters. Returns what `checked_content` does."""
    operation = BY_ID[operation_id]
    in_query = operation.parameters("query")
    declared = operation.parameters("path") | in_query
    for name, value in values.items():
        check_fits(value, declared[name]["schema"], f"{operation_id}'s {name}")
    query = {name: as_query_text(value) for name, value in values.items() if name in in_query}
    reply = operation.send(values, bearer, params=query, **checked_body(operation, body))
    assert reply.ok, f"{operation_id}: {reply.status_code} {reply.text}"
    succeeded.add(operation_id)
    return checked_content(operation, reply)


def as_query_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


def checked_body(operation: Operation, body: Any) -> Json:
    """The options with which `requests` sends the body."""
    contents = operation.body_contents()
    if body is None:
        assert not contents, f"{operation.id} declares a body that it does not need"
        return {}
    if isinstance(body, bytes):
        assert contents["application/octet-stream"]["schema"] == {"type": "string", "format": "binary"}
        return {"data": body}
    check_fits(body, contents[JSON]["schema"], f"{operation.id}'s request")
    return {"json": body}


def checked_content(operation: Operation, reply: requests.Response) -> Any:
    """The reply's JSON, or the data of its events, or else its bytes."""
    what = f"{operation.id}'s reply"
    declared = resolved(operation.described["responses"][str(reply.status_code)])
    if "content" not in declared:
        assert not reply.content, f"{what} has a body that is not declared"
        return None
    content_type = reply.headers["Content-Type"].split(";")[0]
    schema = declared["content"][content_type]["schema"]
    if content_type == JSON:
        check_fits(reply.json(), schema, what)
        return reply.json()
    if content_type == "text/event-stream":
        lines = reply.content.splitlines()
        events = [json.loads(line.removeprefix(b"data:")) for line in lines if line.startswith(b"data:")]
        check_fits(events, {"items": schema, "minItems": 1}, what)
        return events
    assert schema["type"] == "string", f"{what} is a file"
    return reply.content
