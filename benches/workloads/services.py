#!/usr/bin/env python3
"""Load the HTTP services of a built workload set with wrk, on the loopback address. See README.md."""

import argparse
import os
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

HOST = "127.0.0.1"
BUN = ["bun"]
MEMORY_REQUESTS = 10_000_000
# Peak memory may grow by this much between the first tenth of the requests and the last.
MEMORY_TOLERANCE = 1.1
MILLISECONDS = {"us": 0.001, "ms": 1.0, "s": 1000.0}
NGINX = """
daemon off;
pid nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path body;
  proxy_temp_path proxy;
  upstream app {{
    server {host}:{ports[0]} max_fails=0;
    server {host}:{ports[1]} max_fails=0;
    keepalive 32;
  }}
  server {{
    listen {host}:{front};
    location / {{
      proxy_pass http://app;
      proxy_http_version 1.1;
      proxy_set_header Connection "";
      proxy_set_header Host $http_host;
    }}
  }}
}}
"""


@dataclass(frozen=True)
class Load:
    service: str
    path: str
    script: str | None = None


LOADS = {
    "hello": Load("hello", "/"),
    "api": Load("api", "/products?category=books&limit=20"),
    "api-post": Load("api", "/quotes", "http/quote.lua"),
    "ssr": Load("ssr", "/?page=3"),
}


@dataclass(frozen=True)
class Measurement:
    requests: int
    rate: float
    p99: float


def free_port() -> int:
    with socket.create_server((HOST, 0)) as probe:
        return int(probe.getsockname()[1])


def pinned(index: int) -> list[str]:
    cores = sorted(os.sched_getaffinity(0))
    return ["taskset", "-c", str(cores[index % len(cores)])]


@contextmanager
def running(command: list[str], port: int) -> Iterator[int]:
    """Gives the id of a process once it listens, and ends it with SIGTERM."""
    environment = {**os.environ, "NODE_ENV": "production"}
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=environment, stdout=quiet, stderr=quiet) as process:
        try:
            while not is_listening(port):
                if process.poll() is not None:
                    sys.exit(f"failed to start: {' '.join(command)}")
                time.sleep(0.05)
            yield process.pid
        finally:
            process.terminate()


def is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def server(engine: list[str], load: Load, port: int) -> list[str]:
    extension = "mjs" if engine == BUN else "gbc"
    return [*pinned(0), *engine, "--port", str(port), f"services/{load.service}.{extension}"]


def start_wrk(load: Load, port: int, seconds: int) -> subprocess.Popen[str]:
    script = ["-s", load.script] if load.script else []
    options = ["-t1", "-c32", f"-d{seconds}s", "--latency", *script]
    command = [*pinned(1), "wrk", *options, f"http://{HOST}:{port}{load.path}"]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True)


def finish_wrk(wrk: subprocess.Popen[str]) -> Measurement:
    report = wrk.communicate()[0]
    found = re.search(r"99%\s+([\d.]+)(\w+)\s+(\d+) requests.*Requests/sec:\s+([\d.]+)", report, re.DOTALL)
    if not found or "Socket errors" in report or "Non-2xx" in report:
        sys.exit(f"{report}\nsome requests failed")
    return Measurement(int(found[3]), float(found[4]), float(found[1]) * MILLISECONDS[found[2]])


def peak_megabytes(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def cpu_seconds(pid: int) -> float:
    fields = Path(f"/proc/{pid}/stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def body_of(load: Load, port: int) -> bytes:
    posted = Path(load.script).read_bytes().split(b"wrk.body = '")[1].split(b"'")[0] if load.script else None
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(f"http://{HOST}:{port}{load.path}", posted) as response:
        return bytes(response.read())


def compare(ours: list[str], seconds: int) -> None:
    print(f"{'load':10}{'engine':9}{'requests/s':>11}{'p99 ms':>9}{'CPU us':>9}{'peak MB':>9}")
    for name, load in LOADS.items():
        bodies = set()
        for label, engine in {"gbc-jit": ours, "bun": BUN}.items():
            port = free_port()
            with running(server(engine, load, port), port) as pid:
                bodies.add(body_of(load, port))
                finish_wrk(start_wrk(load, port, seconds))
                before = cpu_seconds(pid)
                result = finish_wrk(start_wrk(load, port, seconds))
                cpu = (cpu_seconds(pid) - before) / result.requests * 1e6
                figures = f"{result.rate:11.0f}{result.p99:9.2f}{cpu:9.1f}{peak_megabytes(pid):9.1f}"
                print(f"{name:10}{label:9}{figures}", flush=True)
        if len(bodies) > 1:
            sys.exit(f"the engines' responses to {name} differ")


def check_memory(ours: list[str], seconds: int, load: Load) -> None:
    port, total, early = free_port(), 0, 0.0
    with running(server(ours, load, port), port) as pid:
        while total < MEMORY_REQUESTS:
            total += finish_wrk(start_wrk(load, port, seconds)).requests
            print(f"{total:>11,} requests: peak {peak_megabytes(pid):.1f} MB", flush=True)
            if not early and total >= MEMORY_REQUESTS // 10:
                early = peak_megabytes(pid)
        if peak_megabytes(pid) > early * MEMORY_TOLERANCE:
            sys.exit("memory has grown")


def check_restart(ours: list[str], seconds: int, load: Load) -> None:
    ports, front, restarts = [free_port(), free_port()], free_port(), 0
    with tempfile.TemporaryDirectory() as folder, ExitStack() as everything:
        slots = [everything.enter_context(ExitStack()) for _ in ports]
        for slot, port in zip(slots, ports, strict=True):
            slot.enter_context(running(server(ours, load, port), port))
        Path(folder, "nginx.conf").write_text(NGINX.format(host=HOST, ports=ports, front=front))
        everything.enter_context(running(["nginx", "-p", folder, "-c", "nginx.conf", "-e", "stderr"], front))
        wrk = start_wrk(load, front, seconds)
        while wrk.poll() is None:
            time.sleep(1)
            slot, port = slots[restarts % 2], ports[restarts % 2]
            slot.close()
            slot.enter_context(running(server(ours, load, port), port))
            restarts += 1
        print(f"{finish_wrk(wrk).requests:,} requests and {restarts} restarts, with no failure")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=["compare", "memory", "restart"])
    parser.add_argument("gbc", type=Path, help="the gbc-jit executable")
    parser.add_argument("directory", type=Path, help="an OUT_DIR of build.mjs")
    parser.add_argument("--seconds", type=int, default=10, help="the length of each run of wrk")
    parser.add_argument("--load", choices=LOADS, default="hello", help="for memory and restart")
    arguments = parser.parse_args()
    ours = [str(arguments.gbc.resolve()), "serve", "--no-config"]
    os.chdir(arguments.directory)
    subprocess.run([ours[0], "bundle", "--no-config", "services"], check=True)
    if arguments.check == "compare":
        compare(ours, arguments.seconds)
    else:
        check = check_memory if arguments.check == "memory" else check_restart
        check(ours, arguments.seconds, LOADS[arguments.load])


if __name__ == "__main__":
    main()
