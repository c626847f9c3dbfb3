"""Times `construal batch` on one core and two, and measures its memory. It needs Linux, and psutil."""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Event

import psutil
from measuring import header, row

FIRST, SECOND, *_ = map(str, sorted(os.sched_getaffinity(0)))
FORMS = [
    (["Most {a}s are {b}s.", "{X} is a {a}."], "{X} is a {b}."),
    (["{Q} {a}s are {b}s.", "{R} {b}s are {c}s."], "{S} {a}s are {c}s."),
    (["{X} is taller than {Y}.", "{Y} is a {a}."], "{X} is tall."),
    (["{X} is a {a} or a {b}.", "{X} is not a {c}."], "{X} is a {a}."),
    (["At least {n} {a}s are {b}s.", "{X} is a {a}."], "{X} is a {b}."),
    (["{X} likes every {a}.", "{Y} is a {a}."], "{X} likes {Y}."),
]


def write_problems(path, count):
    """Each has its own words and names, so that no cache can hold the answer."""
    rng = random.Random(0)

    def word():
        return "".join(rng.choice("bdfgklmnprtvz") + rng.choice("aiou") for _ in range(3)) + "k"

    with path.open("w", encoding="utf-8") as file:
        for number in range(count):
            slots = {key: word() for key in "abc"} | {key: word().title() for key in "XY"}
            slots |= {key: rng.choice(["All", "Some", "Most", "No"]) for key in "QRS"}
            slots["n"] = rng.randint(2, 9)
            premises, ask = rng.choice(FORMS)
            problem = {"premises": [one.format(**slots) for one in premises], "ask": ask.format(**slots)}
            print(json.dumps({"id": number} | problem), file=file)


def peak_memory(pid, finished):
    """In megabytes, summed over a process and its children. It looks seldom, to leave them the cores."""
    peaks = {}
    while not finished.wait(1):
        with suppress(psutil.Error, OSError, IndexError):
            for process in [parent := psutil.Process(pid), *parent.children()]:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peaks[process.pid] = int(status.split("VmHWM:")[1].split()[0]) / 1024
    return sum(peaks.values())


def run(count, cores):
    """The whole command's problems a second, and its peak memory."""
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor() as watcher:
        problems, out = Path(folder, "problems.jsonl"), Path(folder, "results.jsonl")
        write_problems(problems, count)
        command = [sys.executable, "-m", "construal", "batch", problems, "--out", out]
        start, finished = time.perf_counter(), Event()
        with subprocess.Popen(["taskset", "-c", cores, *command], stderr=subprocess.DEVNULL) as child:
            memory = watcher.submit(peak_memory, child.pid, finished)
        seconds = time.perf_counter() - start
        finished.set()
        assert out.read_text().count('"answers"') == count
    return count / seconds, memory.result()


def side_by_side(count):
    """What the machine allows: the problems a second of two batches, with a core each."""
    with ThreadPoolExecutor() as threads:
        return sum(rate for rate, _ in threads.map(run, [count] * 2, [FIRST, SECOND]))


if __name__ == "__main__":
    both = f"{FIRST},{SECOND}"
    rounds = [(run(2_000, FIRST)[0], *run(2_000, both), side_by_side(2_000)) for _ in range(3)]
    one, two, small, apart = map(statistics.median, zip(*rounds, strict=True))
    header("Problems a second", "Target", "Result", "Two cores", "One core", "Two batches, a core each")
    row("2,000 problems", "≥ 1.7×", f"{two / one:.2f}×", f"{two:.0f}", f"{one:.0f}", f"{apart:.0f}")
    rate, large = run(20_000, both)
    header("Peak memory", "Target", "Result", "20,000 problems", "2,000")
    at_length = f"{large:.0f} MB, at {rate:.0f} a second"
    row("All processes", "≤ +10%", f"{large / small - 1:+.1%}", at_length, f"{small:.0f} MB")
