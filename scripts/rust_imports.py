"""Finds the imports between a crate's files, following each path through re-exports to the file that defines it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import tomllib
from rust_source import Module, RustPath, read_root


@dataclass(frozen=True)
class Target:
    """What a path names: a module, or an item that the module defines."""

    module: Module
    is_item: bool


@dataclass(frozen=True)
class Import:
    file: Path
    path: RustPath
    target_file: Path
    # False for a module's bare name and for a parent's re-export, which make no code depend on another file.
    is_dependency: bool


class Crate:
    def __init__(self, folder: Path) -> None:
        manifest = tomllib.loads((folder / "Cargo.toml").read_text())
        self.source = folder / "src"
        self.library_name = manifest["package"]["name"].replace("-", "_")
        library_file = self.source / "lib.rs"
        self.library = read_root(library_file) if library_file.is_file() else None

        binaries = {folder / binary["path"] for binary in manifest.get("bin", []) if "path" in binary}
        for pattern in ("main.rs", "bin/*.rs", "bin/*/main.rs"):
            binaries.update(self.source.glob(pattern))
        self.roots = [read_root(file) for file in sorted(binaries)]
        if self.library:
            self.roots.append(self.library)
        # The look-ups in progress. Without this, `use anyhow::anyhow` would be followed for ever.
        self.pending: set[tuple[Module, str, bool]] = set()

    def modules(self) -> Iterator[Module]:
        for root in self.roots:
            yield from root.with_descendants()

    def imports(self) -> Iterator[Import]:
        for module in self.modules():
            for found in self.imports_of(module):
                if found.target_file != found.file:
                    yield found

    def imports_of(self, module: Module) -> Iterator[Import]:
        for use in module.uses:
            if target := self.resolve(module, use.path.segments, wants_module=use.name == "*"):
                is_re_export = use.is_public and bool(module.children)
                yield Import(module.file, use.path, target.module.file, target.is_item and not is_re_export)
        for path in module.mentions:
            target = self.resolve(module, path.segments, wants_module=False)
            if target and target.is_item:
                yield Import(module.file, path, target.module.file, is_dependency=True)

    def resolve(self, scope: Module, segments: tuple[str, ...], wants_module: bool) -> Target | None:
        """None for what lies outside the crate. A function may share a module's name: `wants_module` tells which."""
        first, *rest = segments
        target = self.look_up(scope, first, wants_module or bool(rest))
        if target is None and first == self.library_name and self.library:
            target = Target(self.library, is_item=False)
        for position, segment in enumerate(rest, start=1):
            if target is None or target.is_item:
                break
            found = self.look_up(target.module, segment, wants_module or position < len(rest))
            # A name that the module does not show is one that a macro defines there.
            target = found or Target(target.module, is_item=True)
        return target

    def look_up(self, module: Module, name: str, wants_module: bool) -> Target | None:
        if name == "self":
            return Target(module, is_item=False)
        if name == "super":
            return Target(module.parent, is_item=False) if module.parent else None
        if name == "crate":
            while module.parent:
                module = module.parent
            return Target(module, is_item=False)

        key = (module, name, wants_module)
        if key in self.pending:
            return None
        self.pending.add(key)
        meanings = list(self.meanings(module, name, wants_module))
        self.pending.remove(key)
        preferred = [target for target in meanings if target.is_item != wants_module]
        return next(iter(preferred or meanings), None)

    def meanings(self, module: Module, name: str, wants_module: bool) -> Iterator[Target]:
        """All that a name may mean in a module. What a glob brings in is last, since any other meaning hides it."""
        for child in module.children:
            if child.name == name:
                yield Target(child, is_item=False)
        if name in module.definitions:
            yield Target(module, is_item=True)
        for use in module.uses:
            if use.name == name and (target := self.resolve(module, use.path.segments, wants_module)):
                yield target
        for use in module.uses:
            if use.name != "*":
                continue
            source = self.resolve(module, use.path.segments, wants_module=True)
            if source and not source.is_item and (target := self.look_up(source.module, name, wants_module)):
                yield target
