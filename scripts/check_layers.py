"""Checks that imports point one way: down the layers in layers.toml, and never round a circle of files.

Usage: python scripts/check_layers.py [WORKSPACE]
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

import tomllib
from rust_imports import Crate, Import


def top_level_module(crate: Crate, file: Path) -> str | None:
    """The first name of a file's path under src/. The crate's roots stand above all layers, and have none."""
    if not file.is_relative_to(crate.source) or any(file == root.file for root in crate.roots):
        return None
    name = file.relative_to(crate.source).parts[0].removesuffix(".rs")
    return None if name == "bin" else name


def describe(found: Import) -> str:
    return f"{found.file}:{found.path.line} imports `{found.path}` from {found.target_file}"


def first_for_each_pair(imports: list[Import]) -> list[Import]:
    """One import for each pair of files, which is enough to show where to look."""
    firsts: dict[tuple[Path, Path], Import] = {}
    for found in imports:
        firsts.setdefault((found.file, found.target_file), found)
    return [firsts[pair] for pair in sorted(firsts)]


def unlisted_modules(crate: Crate, layers: list[str]) -> Iterator[str]:
    reported = set()
    for module in crate.modules():
        name = top_level_module(crate, module.file)
        if name and name not in layers and name not in reported:
            reported.add(name)
            yield f"{module.file}: the module `{name}` is in no layer; add it to layers.toml"


def upward_imports(crate: Crate, layers: list[str], imports: list[Import]) -> Iterator[str]:
    for found in first_for_each_pair(imports):
        importer = top_level_module(crate, found.file)
        imported = top_level_module(crate, found.target_file)
        if importer in layers and imported in layers and layers.index(imported) > layers.index(importer):
            yield f"{describe(found)}, but `{imported}` is a later layer than `{importer}`"


def reachable(start: Path, targets: dict[Path, set[Path]]) -> set[Path]:
    reached = set()
    to_visit = [start]
    while to_visit:
        for target in targets[to_visit.pop()]:
            if target not in reached:
                reached.add(target)
                to_visit.append(target)
    return reached


def circles(imports: list[Import]) -> Iterator[str]:
    """Each group of files that all reach one another, with the imports that tie it."""
    dependencies = first_for_each_pair([found for found in imports if found.is_dependency])
    targets: dict[Path, set[Path]] = defaultdict(set)
    for found in dependencies:
        targets[found.file].add(found.target_file)
    reach = {file: reachable(file, targets) for file in sorted(targets)}

    for file, reached in reach.items():
        group = {other for other in reached if file in reach.get(other, ())}
        if group and file == min(group):
            ties = [describe(found) for found in dependencies if {found.file, found.target_file} <= group]
            yield "\n    ".join([f"{len(group)} files import each other in a circle:", *ties])


def find_faults(workspace: Path) -> list[str]:
    workspace = workspace.resolve()
    members = tomllib.loads((workspace / "Cargo.toml").read_text())["workspace"]["members"]
    layers_by_member = tomllib.loads((workspace / "layers.toml").read_text())
    faults: list[str] = []
    for member in members:
        crate = Crate(workspace / member)
        layers = layers_by_member.get(member, [])
        imports = list(crate.imports())
        faults += unlisted_modules(crate, layers)
        faults += upward_imports(crate, layers, imports)
        faults += circles(imports)
    return [fault.replace(f"{workspace}/", "") for fault in faults]


def main() -> None:
    workspace = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent.parent
    faults = find_faults(workspace)
    if faults:
        print(*faults, sep="\n")
        sys.exit(f"The layer check found {len(faults)} faults.")
    print("The layers are one-way, and no files form a circle.")


if __name__ == "__main__":
    main()
