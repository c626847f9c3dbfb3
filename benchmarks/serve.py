"""Times the playground's server beside the same call to `infer`."""

import json
import os
import socket
import statistics
import sys

from measuring import header, row, serving, timed

from construal.processes import WORKER_ENVIRONMENT, keep_freed_memory

PREMISES, QUESTION = ["Most birds fly.", "Tweety is a bird."], "Tweety flies."
ROUNDS = 1_000
REQUEST = (
    "POST /api/infer HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
    "Content-Length: {}\r\n\r\n{}"
)


def compare(connection, explain):
    import construal

    def served():
        # A bare socket, so that no client library's time is put down to the server.
        body = json.dumps({"premises": PREMISES, "ask": [QUESTION], "explain": explain})
        connection.sendall(REQUEST.format(len(body), body).encode())
        reply = b""
        while not reply.endswith(b"]}"):
            reply += connection.recv(2**16)
        return json.loads(reply.partition(b"\r\n\r\n")[2])["answers"][0]["probability"]

    def direct():
        return construal.infer(PREMISES, QUESTION, explain=explain).probability

    assert served() == direct()
    pairs = [(timed(served), timed(direct)) for _ in range(ROUNDS)]
    return [statistics.median(side) for side in zip(*pairs, strict=True)]


if __name__ == "__main__":
    if not WORKER_ENVIRONMENT.items() <= os.environ.items():
        # The direct call gets the workers' settings too, so that only the server's part is measured.
        environment = (
            os.environ | WORKER_ENVIRONMENT | {"PYTHONPATH": os.path.dirname(os.path.abspath(__file__))}
        )
        os.execve(sys.executable, [sys.executable, __file__], environment)
    keep_freed_memory()
    with serving() as address, socket.create_connection(address) as connection:
        header("The quick start", "Target", "Result", "Through the server", "construal.infer")
        for name, explain in ("The probability", False), ("With the counter-example", True):
            served, direct = compare(connection, explain)
            times = (f"{seconds * 1e3:.1f} ms" for seconds in (served, direct))
            row(name, "< +20%", f"{served / direct - 1:+.0%}", *times)
