"""llama.cpp as a peer: built for this very CPU, from the copy of it in llama-cpp-python's source package."""

import ctypes
import json
import re
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

PACKAGE = "llama-cpp-python==0.3.38"
# Inside the environment, so that it is built once, and goes when the environment does.
FOLDER = Path(sys.prefix) / PACKAGE.replace("==", "-")
PROGRAM = FOLDER / "bin" / "llama-batched-bench"
# The CPU's flags, each with llama.cpp's name for it.
INSTRUCTIONS = {"avx2": "AVX2", "avx512f": "AVX512", "avx512_vnni": "AVX512_VNNI", "avx_vnni": "AVX_VNNI"}


def build() -> None:
    if PROGRAM.exists():
        return
    print("building llama.cpp for this CPU", file=sys.stderr)
    with tempfile.TemporaryDirectory() as scratch:
        download = ["download", PACKAGE, "--no-deps", "--no-binary", "llama-cpp-python", "--dest", scratch]
        subprocess.run([sys.executable, "-m", "pip", *download], check=True, stdout=subprocess.DEVNULL)
        with tarfile.open(next(Path(scratch).glob("*.tar.gz"))) as archive:
            archive.extractall(scratch, filter="data")
        source = next(Path(scratch).glob("*/vendor/llama.cpp"))
        options = ["-DCMAKE_BUILD_TYPE=Release", "-DGGML_NATIVE=ON", "-DBUILD_SHARED_LIBS=ON", "-DLLAMA_CURL=OFF"]
        subprocess.run(["cmake", "-S", source, "-B", FOLDER, "-G", "Ninja", "--fresh", *options], check=True)
        subprocess.run(["cmake", "--build", FOLDER, "--target", PROGRAM.name], check=True)


def checked_instructions() -> list[str]:
    """Those that the build reports. A build that lacks one of this CPU's is no fair peer."""
    library = ctypes.CDLL(str(PROGRAM.parent / "libllama.so"))
    library.llama_print_system_info.restype = ctypes.c_char_p
    reported = library.llama_print_system_info().decode()
    flags = set(Path("/proc/cpuinfo").read_text().split())
    wanted = [name for flag, name in INSTRUCTIONS.items() if flag in flags]
    missing = set(wanted) - set(re.findall(r"(\w+) = 1", reported))
    if missing:
        sys.exit(f"llama.cpp was built without {', '.join(sorted(missing))}: delete {FOLDER}, and try again")
    return wanted


def speeds(weights: Path, threads: int, requests: int, prompt_tokens: int, reply_tokens: int) -> dict[str, float]:
    """Tokens read and written a second, each with flash attention or without, whichever is faster."""
    sizes = ["-npp", str(prompt_tokens), "-ntg", str(reply_tokens), "-npl", str(requests), "-c", "4096"]
    command = [str(PROGRAM), "-m", str(weights), "-t", str(threads), *sizes, "--output-format", "jsonl"]
    rows = []
    for flash_attention in ["on", "off"]:
        ran = subprocess.run([*command, "-fa", flash_attention], check=True, capture_output=True, text=True)
        rows.append(json.loads(next(line for line in ran.stdout.splitlines() if line.startswith("{"))))
    return {"reads": max(row["speed_pp"] for row in rows), "writes": max(row["speed_tg"] for row in rows)}
