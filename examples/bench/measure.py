"""Clocks, memory and Go benchmarks."""

import os
import select
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TUTTI = ROOT / "bin" / "tutti"

Argument = str | Path


@contextmanager
def cores(count: int) -> Iterator[None]:
    """Hold this process, and all that it starts, to some cores."""
    before = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(before)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, before)


def seconds(work: Callable[[], object], runs: int = 3) -> float:
    """Return the median wall time of some work."""
    times = []
    for _ in range(runs):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return statistics.median(times)


def run(*command: Argument, feed: bytes = b"") -> None:
    """Run a command from start to exit, and drop its output."""
    done = subprocess.run(command, input=feed, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=False)
    if done.returncode != 0:
        raise RuntimeError(f"{command[:4]} failed: {done.stderr.decode()[-500:]}")


def tutti(*arguments: Argument, runs: int = 3, feed: bytes = b"") -> float:
    """Return the median time of a tutti command."""
    return seconds(lambda: run(TUTTI, *arguments, feed=feed), runs)


def key_to_line(command: list[Argument], keys: list[bytes], wanted: bytes) -> list[float]:
    """Write keys to a command 100 ms apart, and return the sorted times until a line with some text comes out."""
    times = []
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        assert process.stdin and process.stdout
        into, out = process.stdin.fileno(), process.stdout.fileno()
        time.sleep(1)  # for the plugins to start
        for key in keys:
            started, text, answered = time.perf_counter(), b"", False
            os.write(into, key)
            while select.select([out], [], [], max(started + 0.1 - time.perf_counter(), 0))[0]:
                text += os.read(out, 1 << 16)
                if not answered and wanted in text.rpartition(b"\n")[0]:
                    times.append(time.perf_counter() - started)
                    answered = True
        process.communicate()
    if len(times) < len(keys):
        raise RuntimeError(f"{command[:3]} answered {len(times)} of {len(keys)} keys")
    return sorted(times)


def family(pid: int) -> list[int]:
    """Return a process and its children."""
    lists = Path(f"/proc/{pid}/task").glob("*/children")
    return [pid] + [int(child) for path in lists for child in path.read_text().split()]


def peak_megabytes(*arguments: Argument) -> tuple[float, float]:
    """Return the highest sum of the resident memory of tutti and its plugins, and the part of it that maps files."""
    host = subprocess.Popen([TUTTI, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    peak = (0, 0)
    while host.poll() is None:
        try:
            pages = [Path(f"/proc/{pid}/statm").read_text().split() for pid in family(host.pid)]
        except OSError:
            continue  # a process or thread has just ended
        peak = max(peak, (sum(int(fields[1]) for fields in pages), sum(int(fields[2]) for fields in pages)))
        time.sleep(0.02)
    if host.returncode != 0:
        raise RuntimeError(f"tutti {arguments[0]} failed")
    page = os.sysconf("SC_PAGE_SIZE") / 2**20
    return peak[0] * page, peak[1] * page


def go_benchmarks(package: str, pattern: str, benchtime: str = "1s", cpus: int = 0) -> dict[str, dict[str, float]]:
    """Run Go benchmarks, and return each one's figures by unit."""
    command = ["go", "test", package, "-run", "^$", "-bench", pattern, "-benchtime", benchtime]
    if cpus:
        command += ["-cpu", str(cpus)]
    output = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True).stdout
    figures = {}
    for fields in map(str.split, output.splitlines()):
        if len(fields) > 3 and fields[0].startswith("Benchmark"):
            name = fields[0].removeprefix("Benchmark").rsplit("-", 1)[0]
            figures[name] = dict(zip(fields[3::2], map(float, fields[2::2]), strict=True))
    return figures
