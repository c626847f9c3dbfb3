"""What the benchmarks share."""

import os
import re
import subprocess
import sys
import time
from contextlib import contextmanager


def process(*arguments, python=sys.executable):
    """A fresh Python process's seconds and peak megabytes."""
    start = time.perf_counter()
    child = subprocess.Popen([python, *arguments], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, child.returncode, usage = os.wait4(child.pid, 0)
    assert child.returncode == 0
    return time.perf_counter() - start, usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


@contextmanager
def serving():
    """The host and port of a playground."""
    command = [sys.executable, "-m", "construal", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            host, port = re.search(r"//(.+):(\d+)", server.stdout.readline()).groups()
            yield host, int(port)
        finally:
            server.terminate()


def timed(function, *arguments):
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def header(*cells):
    print()
    row(*cells)
    row(*["---"] * len(cells))
