#!/usr/bin/env python3
"""List the functions that short runs use, which build.rs has the linker put together. It needs valgrind."""

import argparse
import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

# The name of a Rust function, without the part that changes from build to build.
STABLE_NAME = re.compile(r"_ZN[\w$.]+17h(?=[0-9a-f]{16}E)|_R\w+")
# A function that only one program uses is not worth a place.
MIN_PROGRAMS = 2
# What executables add. They have no symbols for valgrind to read.
EXECUTABLES = [f"_ZN13gbc_optimizer{len(name)}{name}" for name in ("aot", "machine", "question", "records")]


def functions(command: list[str | Path], scratch: Path) -> set[str]:
    log = scratch / "callgrind.out"
    tool = ["valgrind", "--tool=callgrind", "--demangle=no", f"--callgrind-out-file={log}"]
    subprocess.run([*tool, *command], capture_output=True, check=True)
    return {name for name in STABLE_NAME.findall(log.read_text()) if "clap" not in name}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gbc_jit", type=Path, help="a release build")
    parser.add_argument("programs", type=Path, nargs="+", help="short programs, such as the cold workloads")
    args = parser.parse_args()
    uses: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        artifact = scratch / "program.gbc"
        for program in args.programs:
            subprocess.run([args.gbc_jit, "bundle", program, "--output", artifact], check=True)
            uses.update(functions([args.gbc_jit, "run", "--tier=interp", artifact], scratch))
    names = sorted([name for name, count in uses.items() if count >= MIN_PROGRAMS] + EXECUTABLES)
    Path(__file__).with_name("hot-functions.txt").write_text("".join(f"{name}\n" for name in names))


if __name__ == "__main__":
    main()
