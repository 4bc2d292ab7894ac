#!/usr/bin/env python3
"""List the functions that each kind of run uses, which build.rs has the linker put together. It needs valgrind."""

import argparse
import re
import subprocess
import tempfile
import urllib.request
from collections import Counter
from pathlib import Path

SYMBOL = re.compile(r"_ZN[\w$.]+17h[0-9a-f]{16}(?=E)|_R\w+")
# The part of a name that changes with the compiler and the dependencies.
HASH = re.compile(r"(?<=17h)[0-9a-f]{16}$")
# A generic function with more instances than this is listed by those that are used.
MAX_INSTANCES = 6
# A function that only one program uses is not worth a place among those of every short run.
MIN_PROGRAMS = 2
# What executables add. They have no symbols for valgrind to read.
EXECUTABLES = {f"_ZN13gbc_optimizer{len(name)}{name}" for name in ("aot", "machine", "question", "records")}
# These few show what the compilers use, in far less time than all would.
COMPILED = ["csv-pipeline", "react-ssr", "zod-orders"]
LOG = "callgrind.out"
VALGRIND = ["valgrind", "--tool=callgrind", "--demangle=no", f"--callgrind-out-file={LOG}"]


def logged(scratch: Path) -> set[str]:
    return set(SYMBOL.findall((scratch / LOG).read_text()))


def used_by(command: list[str | Path], scratch: Path) -> set[str]:
    subprocess.run([*VALGRIND, *command], capture_output=True, check=True, cwd=scratch)
    return logged(scratch)


def used_by_server(gbc_jit: Path, service: Path, scratch: Path) -> set[str]:
    command: list[str | Path] = [*VALGRIND, "--quiet", gbc_jit, "serve", "--port=0", "--timeout=600000", service]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, cwd=scratch) as server:
        assert server.stderr is not None
        try:
            address = next(line for line in server.stderr if line.startswith("Listening")).split()[-1]
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            basket = b'{"email":"a@example.com","country":"DE","items":[{"id":1,"quantity":2}]}'
            for _ in range(10):
                opener.open(f"{address}products?category=books&limit=20").close()
                opener.open(f"{address}quotes", basket).close()
        finally:
            server.terminate()
    return logged(scratch)


def bundle(gbc_jit: Path, source: Path, scratch: Path) -> Path:
    artifact = scratch / f"{source.stem}.gbc"
    subprocess.run([gbc_jit, "bundle", source, "--output", artifact], check=True, capture_output=True)
    return artifact


def groups(gbc_jit: Path, built: Path, scratch: Path) -> list[set[str]]:
    """Short runs, the optimising compiler, the server, the front end, and what only one program uses."""
    programs = [bundle(gbc_jit, source, scratch) for source in sorted(built.glob("cold/*.mjs"))]
    uses = Counter(name for it in programs for name in used_by([gbc_jit, "run", "--tier=interp", it], scratch))
    options = {name for name in uses if "clap" in name}
    front_end = used_by([gbc_jit, "disasm", built / "services/api.mjs"], scratch)
    front_end = {name for name in front_end if re.search("oxc_(?!regular)|gbc_frontend", name)}
    (scratch / "line.js").write_text("console.log('a', 1);")
    usual = {name for name, count in uses.items() if count >= MIN_PROGRAMS} - options
    usual = (usual | used_by([gbc_jit, "run", "line.js"], scratch)) - front_end
    compiling = [used_by([gbc_jit, "run", "--tier=jit", scratch / f"{name}.gbc"], scratch) for name in COMPILED]
    compiler = set().union(*compiling) - set(uses)
    server = used_by_server(gbc_jit, bundle(gbc_jit, built / "services/api.mjs", scratch), scratch)
    return [usual | EXECUTABLES, compiler, (server - front_end) | options, front_end, set(uses)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("gbc_jit", type=Path, help="a release build")
    parser.add_argument("built", type=Path, help="an OUT_DIR of workloads/build.mjs")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        found = groups(args.gbc_jit.resolve(), args.built.resolve(), Path(folder))
    symbols = subprocess.run(["nm", args.gbc_jit], capture_output=True, check=True, text=True).stdout
    instances = Counter(HASH.sub("", name) for name in SYMBOL.findall(symbols))
    generic = {stem for stem, count in instances.items() if count > MAX_INSTANCES}
    stems = [{name: HASH.sub("", name) for name in group} for group in found]
    listed = [{name if stem in generic else stem for name, stem in group.items()} for group in stems]
    # Where the hashes differ, the instances are at least kept together.
    listed.append(generic.intersection(stems[0].values()))
    own = [group.difference(*listed[:index]) for index, group in enumerate(listed)]
    text = "\n".join("".join(f"{name}\n" for name in sorted(group)) for group in own)
    Path(__file__).with_name("hot-functions.txt").write_text(text)


if __name__ == "__main__":
    main()
