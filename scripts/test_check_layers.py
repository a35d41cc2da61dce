"""Runs the layer check on small made-up crates."""

import json
import tempfile
import unittest
from pathlib import Path

from check_layers import find_faults

TWO_LAYERS = {"lib.rs": "mod low; mod high;", "high.rs": "pub struct High;"}


def faults_of(sources: dict[str, str], layers: tuple[str, ...] = ("low", "high")) -> list[str]:
    files = {
        "Cargo.toml": '[workspace]\nmembers = ["demo"]',
        "layers.toml": f"demo = {json.dumps(layers)}",
        "demo/Cargo.toml": '[package]\nname = "demo-crate"',
    }
    for name, source in sources.items():
        files[f"demo/src/{name}"] = source
    with tempfile.TemporaryDirectory() as folder:
        for name, text in files.items():
            file = Path(folder, name)
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(text)
        return [fault.replace("demo/src/", "") for fault in find_faults(Path(folder))]


class LayerTests(unittest.TestCase):
    def test_an_import_of_an_earlier_layer_passes(self) -> None:
        sources = TWO_LAYERS | {"low.rs": "pub struct Low;", "high.rs": "use anyhow::anyhow; use crate::low::Low;"}
        self.assertEqual(faults_of(sources), [])

    def test_an_import_of_a_later_layer_is_named(self) -> None:
        faults = faults_of(TWO_LAYERS | {"low.rs": "/* two\nlines */\nuse crate::high::High;"})
        expected = "low.rs:3 imports `crate::high::High` from high.rs, but `high` is a later layer than `low`"
        self.assertEqual(faults, [expected])

    def test_every_form_of_import_is_seen(self) -> None:
        for source in [
            "use super::high::High;",
            "use self::super::high::High as Other;",
            "use crate::{low::{self, A,}, high::{High}};",
            "use {std::fmt::{}, crate::high::{self as other}};",
            "use crate::high::*;",
            "use crate::*; fn f(_: high::High) {}",
            "pub use crate::high::High;",
            "fn f() { use crate::high::High; }",
            "fn f<'a>(_: &'a str) { let _ = ('\"', Vec::<crate::high::High>::new(), '\"'); }",
            "mod inner { fn f(_: super::super::high::High) {} }",
            "#[cfg(test)] mod tests { fn f() {} } use crate::high::High;",
            "#[cfg(not(test))] use crate::high::High;",
            "#[schema(value_type = crate::high::High)] struct Low;",
        ]:
            with self.subTest(source):
                self.assertEqual(len(faults_of(TWO_LAYERS | {"low.rs": source})), 1)

    def test_comments_strings_and_tests_are_ignored(self) -> None:
        for source in [
            "/// See [`crate::high::High`].",
            "/* /* nested */ use crate::high::High; */",
            r'const TEXT: &str = "\" crate::high::High";',
            'const TEXT: &str = r#"" crate::high::High"#;',
            "#[cfg(test)] mod tests { use crate::high::High; }",
            "#[cfg(all(test, unix))] #[allow(unused)] fn f(_: [u8; 1], _: crate::high::High) {}",
            "#[cfg(test)] mod tests;",
        ]:
            with self.subTest(source):
                sources = TWO_LAYERS | {"low.rs": source, "low/tests.rs": "use crate::high::High;"}
                self.assertEqual(faults_of(sources), [])

    def test_a_module_in_no_layer_is_named(self) -> None:
        faults = faults_of(TWO_LAYERS | {"low.rs": ""}, layers=("low",))
        self.assertEqual(faults, ["high.rs: the module `high` is in no layer; add it to layers.toml"])

    def test_a_binary_reaches_the_library_by_the_crates_name(self) -> None:
        sources = {
            "lib.rs": "pub mod high;",
            "high.rs": "pub struct High;",
            "bin/page.rs": '#[path = "../low.rs"] mod low; use demo_crate::high;',
            "low.rs": "use crate::high::High;",
        }
        expected = "low.rs:1 imports `crate::high::High` from high.rs, but `high` is a later layer than `low`"
        self.assertEqual(faults_of(sources), [expected])


class CircleTests(unittest.TestCase):
    FOLDER = {
        "lib.rs": "mod low;",
        "low/mod.rs": "mod grade; mod read; pub use grade::grade; pub use read::*;",
        "low/grade.rs": "use super::Reading; pub fn grade() {}",
        "low/read.rs": "pub struct Reading;",
    }

    def test_re_exports_make_no_circle(self) -> None:
        self.assertEqual(faults_of(self.FOLDER), [])

    def test_a_circle_is_followed_through_re_exports(self) -> None:
        sources = self.FOLDER | {"low/read.rs": "use crate::low; pub struct Reading; fn f() { low::grade() }"}
        expected = [
            "2 files import each other in a circle:",
            "    low/grade.rs:1 imports `super::Reading` from low/read.rs",
            "    low/read.rs:1 imports `low::grade` from low/grade.rs",
        ]
        self.assertEqual(faults_of(sources), ["\n".join(expected)])

    def test_a_parent_that_calls_its_child_and_is_imported_by_it_is_a_circle(self) -> None:
        sources = {
            "lib.rs": "mod low;",
            "low/mod.rs": "mod child; pub use child::help; pub struct Parent; fn f() { help() }",
            "low/child.rs": "use super::Parent; pub fn help() {}",
        }
        (fault,) = faults_of(sources)
        self.assertIn("low/mod.rs:1 imports `help` from low/child.rs", fault)
