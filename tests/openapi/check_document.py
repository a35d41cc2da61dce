"""Checks that the document is valid, that it leaves nothing out, and that each route reads what it declares."""

import copy
import json
import re
import unittest

import requests
from openapi_spec_validator import OpenAPIV31SpecValidator
from served import DOCUMENT, JSON, OPERATIONS, TOKEN, URL, Json, Operation, resolved


def validation_errors(document: Json) -> list[str]:
    return [error.message for error in OpenAPIV31SpecValidator(document).iter_errors()]


def is_bare(schema: Json) -> bool:
    """Whether it says nothing of what an object holds."""
    schema = resolved(schema)
    has_contents = any(schema.get(key) for key in ("properties", "additionalProperties", "oneOf", "anyOf", "allOf"))
    return schema.get("type", "object") == "object" and not has_contents


class Validity(unittest.TestCase):
    def test_the_standard_validator_accepts_the_document(self) -> None:
        self.assertEqual(validation_errors(DOCUMENT), [])

    def test_it_rejects_a_reply_without_a_description(self) -> None:
        health = copy.deepcopy(DOCUMENT["paths"]["/api/health"])
        del health["get"]["responses"]["200"]["description"]
        components = {**DOCUMENT["components"], "schemas": {"Health": {}, "ErrorBody": {}}}
        errors = validation_errors({**DOCUMENT, "paths": {"/api/health": health}, "components": components})
        self.assertEqual(errors, ["'description' is a required property"])

    def test_every_reference_has_a_target(self) -> None:
        references = set(re.findall(r'"#/components/(\w+)/([^"]+)"', json.dumps(DOCUMENT)))
        self.assertIn(("schemas", "Run"), references)
        self.assertEqual([name for section, name in references if name not in DOCUMENT["components"][section]], [])


class Completeness(unittest.TestCase):
    def test_operation_ids_are_unique(self) -> None:
        self.assertEqual(len({operation.id for operation in OPERATIONS}), len(OPERATIONS))

    def test_each_operation_has_a_short_summary_a_tag_and_security(self) -> None:
        tags = [[tag["name"]] for tag in DOCUMENT["tags"]]
        schemes = DOCUMENT["components"]["securitySchemes"].keys()
        for operation in OPERATIONS:
            with self.subTest(operation.id):
                self.assertRegex(operation.described["summary"], r"^[A-Z][^.\n]{5,90}\.$")
                self.assertIn(operation.described["tags"], tags)
                named = {name for requirement in operation.described["security"] for name in requirement}
                self.assertTrue(named and named <= schemes, named)

    def test_the_path_parameters_are_those_in_the_path(self) -> None:
        for operation in OPERATIONS:
            with self.subTest(operation.id):
                parameters = operation.parameters("path")
                self.assertEqual(list(parameters), re.findall(r"{(\w+)}", operation.path))
                self.assertTrue(all(parameter.get("description") for parameter in parameters.values()))

    def test_no_body_is_a_bare_object(self) -> None:
        for operation in OPERATIONS:
            for content in operation.body_contents().values():
                self.assertFalse(is_bare(content["schema"]), operation.id)

    def test_each_reply_has_a_description_and_a_schema(self) -> None:
        for operation in OPERATIONS:
            self.assertLess({"4XX", "500"}, set(operation.described["responses"]), operation.id)
            for status, reply in operation.described["responses"].items():
                with self.subTest(operation.id, status=status):
                    self.assertTrue(resolved(reply)["description"])
                    contents = resolved(reply).get("content", {})
                    self.assertTrue(contents or status == "303")
                    bare = [content for content in contents.values() if is_bare(content["schema"])]
                    self.assertTrue(not bare or operation.id == "get_openapi")

    def test_no_rust_shows_through(self) -> None:
        # utoipa names a type alias's schema after its container. Give such a field `schema(value_type = ...)`.
        containers = {"BTreeMap", "BTreeSet", "HashMap", "Option", "Vec"}
        self.assertEqual(containers & DOCUMENT["components"]["schemas"].keys(), set())
        self.assertEqual(re.findall(r"`None`|\[`\w+|crate::|```", json.dumps(DOCUMENT)), [])


class Behaviour(unittest.TestCase):
    """The server reads a request's query and body before it looks for what the path names, so no run is needed."""

    def probe(self, operation: Operation, query: Json) -> requests.Response:
        """Sends a body that is no JSON, in a session of its own, since one route ends the session."""
        token = requests.post(f"{URL}/api/session", json={"password": TOKEN}).json()["token"]
        path_values = dict.fromkeys(operation.parameters("path"), "0")
        return operation.send(path_values, token, params=query, data="text", headers={"Content-Type": "text/plain"})

    def required_query(self, operation: Operation) -> Json:
        return {name: "0" for name, parameter in operation.parameters("query").items() if parameter["required"]}

    def test_the_routes_that_read_json_are_those_that_declare_it(self) -> None:
        for operation in OPERATIONS:
            with self.subTest(operation.id):
                reply = self.probe(operation, self.required_query(operation))
                self.assertEqual(reply.status_code == 415, JSON in operation.body_contents(), reply.text[:200])

    def test_the_required_query_parameters_are_those_that_are_declared(self) -> None:
        for operation in OPERATIONS:
            with self.subTest(operation.id):
                query = self.required_query(operation)
                self.assertNotIn("missing field", self.probe(operation, query).text[:200])
                for name in query:
                    self.assertIn(f"missing field `{name}`", self.probe(operation, {**query, name: None}).text)

    def test_a_query_parameter_refuses_a_word_unless_it_is_declared_as_any_string(self) -> None:
        for operation in OPERATIONS:
            for name, parameter in operation.parameters("query").items():
                with self.subTest(operation.id, parameter=name):
                    reply = self.probe(operation, {**self.required_query(operation), name: "word"})
                    is_refused = f"query string: {name}:" in reply.text
                    self.assertEqual(is_refused, parameter["schema"] != {"type": "string"}, reply.text[:200])


if __name__ == "__main__":
    unittest.main()
