"""Running the product's commands as processes of their own."""

import re
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil

PATIENCE = 120


def until(condition):
    """Waits for something that must happen, however slow the machine is."""
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
    return found


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


@contextmanager
def started(*arguments, **options):
    """A Python process, which ends with the block, as do its children."""
    with subprocess.Popen([sys.executable, *map(str, arguments)], text=True, **options) as process:
        try:
            yield process
        finally:
            with suppress(psutil.NoSuchProcess):
                for child in psutil.Process(process.pid).children(recursive=True):
                    with suppress(psutil.NoSuchProcess):
                        child.kill()
            process.kill()


@contextmanager
def served(**limits):
    """The playground's process and port."""
    script = f"from construal import cli, limits; vars(limits).update({limits}); cli.app()"
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with started("-c", script, "serve", "--port", 0, **pipes) as server:
        yield server, int(re.search(r"http://127\.0\.0\.1:(\d+)/", server.stdout.readline())[1])
