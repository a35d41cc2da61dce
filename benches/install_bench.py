"""Installs from a clone and unpacks both packages, deletes the clone, and uses each from another folder."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

from common import SCRATCH, call, finish, graphmoot_server

ROOT = Path(__file__).parent.parent


def check(program: Path, has_torch: bool) -> None:
    """Checks that the program analyses, reports and serves, and that it loads no library of the toolchain's."""
    folder = SCRATCH / "elsewhere"
    folder.mkdir(exist_ok=True)
    environment = {"HOME": str(folder), "LD_DEBUG": "files", "LD_DEBUG_OUTPUT": str(folder / "loaded")}

    def run(arguments: str) -> subprocess.CompletedProcess[str]:
        command = [str(program), *arguments.split()]
        return subprocess.run(command, check=False, cwd=folder, env=environment, capture_output=True, text=True)

    analyzed = run("analyze debian --out out --model none --agents gcn,gat")
    if has_torch:
        assert analyzed.returncode == 0, analyzed.stderr
        score = json.loads((folder / "out" / "report.json").read_text())["scores"]["final"]["micro_f1"]
        assert score > 0.9, score
    else:
        assert analyzed.returncode == 1, analyzed.stderr
        assert "torch" in analyzed.stderr, analyzed.stderr
    report = run("modqa report recorded-smollm2-360m").stdout
    assert "4.2%" in report, report
    loaded = "".join(file.read_text() for file in folder.glob("loaded.*"))
    assert ("libtorch" in loaded) == has_torch, f"{program} should load libtorch only if it is built with it"
    assert os.environ["LIBTORCH"] not in loaded, f"{program} loads a library of the toolchain's"
    with graphmoot_server(program, cwd=folder, env=environment) as address:
        assert b"start.js" in call(address), "the start page does not load start.js"
        assert call(f"{address}playground_bg.wasm").startswith(b"\0asm"), "the playground is not wasm"
    shutil.rmtree(folder)


def unpacked(clone: Path, *flags: str) -> tuple[Path, float]:
    """The package's folder, and its archive's megabytes."""
    packed = subprocess.run([clone / "dev", "package", *flags], check=True, stdout=subprocess.PIPE, text=True)
    archive = Path(packed.stdout.strip())
    subprocess.run(["tar", "--extract", "--file", archive, "--directory", SCRATCH], check=True)
    return SCRATCH / archive.name.removesuffix(".tar.gz"), archive.stat().st_size / 1e6


def main() -> None:
    clone = SCRATCH / "clone"
    installed = SCRATCH / "installed"
    started = time.time()
    subprocess.run(["git", "clone", "--quiet", ROOT.as_uri(), clone], check=True)
    subprocess.run([clone / "dev", "install"], check=True, env=os.environ | {"GRAPHMOOT_PREFIX": str(installed)})
    minutes = (time.time() - started) / 60
    whole, whole_mb = unpacked(clone)
    small, small_mb = unpacked(clone, "--without-torch")
    shutil.rmtree(clone)
    check(installed / "bin/graphmoot", has_torch=True)
    check(whole / "bin/graphmoot", has_torch=True)
    check(small / "bin/graphmoot", has_torch=False)
    finish(
        f"all work without their checkout; installing took {minutes:.0f} min, and the package has {whole_mb:.0f} MB, "
        f"or {small_mb:.0f} MB without torch",
        True,
    )


if __name__ == "__main__":
    main()
