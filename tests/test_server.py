"""The playground's server, over real sockets."""

import json
import signal
import socket
from contextlib import closing
from http.client import HTTPConnection
from select import select

import psutil
import pytest
from processes import PATIENCE, alive, served, until
from typer.testing import CliRunner

import construal
from construal import limits
from construal.cli import app

BIRDS = {"premises": ["Most birds fly.", "Tweety is a bird."], "ask": ["Tweety flies."]}
GAME = {"worlds": ["1", "2"], "utterances": ["some", "all"], "meaning": [[1, 1], [0, 1]]}
SLOW = {
    "premises": [f"Every w{n}k loves exactly one v{n}k." for n in range(100)],
    "ask": [f"Most v{n}ks are w{n}ks." for n in range(100)],
}


def send(port, body, route="/api/infer", method="POST", **headers):
    connection = HTTPConnection("127.0.0.1", port, timeout=PATIENCE)
    text = body if isinstance(body, bytes) else json.dumps(body).encode()
    connection.request(method, route, text, {"Content-Type": "application/json"} | headers)
    return connection


def reply(connection):
    with closing(connection), connection.getresponse() as response:
        text = response.read()
        is_json = response.headers["Content-Type"] == "application/json"
        return response.status, json.loads(text) if is_json else response.headers


def ask(*arguments, **headers):
    return reply(send(*arguments, **headers))


def busy_worker(server):
    def busy():
        return [one for one in psutil.Process(server.pid).children() if one.cpu_percent(0.2) > 20]

    return until(busy)[0]


@pytest.fixture(scope="module")
def playground():
    with served() as running:
        yield running


@pytest.fixture
def port(playground):
    return playground[1]


def test_answers_are_those_of_the_library(port):
    (answer,) = ask(port, BIRDS)[1]["answers"]
    assert answer["probability"] == construal.infer(*BIRDS.values())[0].probability
    said = {"premises": ["Ann is a student. Some students passed."], "ask": ["Ann passed."], "alpha": 2}
    (answer,) = ask(port, said | {"explain": True}, "/api/interpret")[1]["answers"]
    direct = construal.interpret(
        "Some students passed.", ["Ann passed."], "Ann is a student.", alpha=2, explain=True
    )
    assert (answer["probability"], answer["logical_form"]) == (direct[0].probability, "did_pass(Ann)")
    assert ask(port, GAME, "/api/rsa")[1]["listener"]["some"] == pytest.approx({"1": 0.75, "2": 0.25})


def test_questions_of_degree_keep_their_places(port):
    questions = ["How tall is Al?", "Al is tall.", "How many birds fly?"]
    answers = ask(port, {"premises": ["Al is taller than 180 cm."], "ask": questions})[1]["answers"]
    assert [(one["sentence"], "curves" in one) for one in answers] == list(
        zip(questions, [1, 0, 1], strict=True)
    )
    assert answers[0]["interval"][0] > 180


@pytest.mark.parametrize(
    ("premises", "questions", "marked"),
    [
        (["", "Al sings.   Ann   is  taller Bob."], ["Al sings."], ["Bob"]),
        (["“Zoe\u0308 isn’t taller Bob.”"], ["Al sings."], ["Bob"]),
        (["Al sings."], ["Al dances.", "  Birds most fly the."], ["most"]),
        (["Facts:", "1. Al sings.", " (2) Ann is taller Bob. # tall"], ["Al sings."], ["Bob"]),
        (
            ["1. Al sings.", "# no", "2. Bo hums. Al does not sing."],
            ["Al hums."],
            ["Al sings.", "Al does not sing."],
        ),
        (["Al sings."], ["Conclusion:", "C1: Ann is taller Bob."], ["Bob"]),
        (["Ann is taller than"], ["Al sings."], ["than"]),
        (["Al sings. Bob hums.", "", "Al does not sing."], ["Al hums."], ["Al sings.", "Al does not sing."]),
    ],
)
def test_errors_are_marked_in_the_text_as_typed(port, premises, questions, marked):
    status, error = ask(port, fields := {"premises": premises, "ask": questions})
    assert status == (409 if marked[1:] else 422)
    assert [fields[m["field"]][m["line"]][m["start"] : m["end"]] for m in error["marks"]] == marked


@pytest.mark.parametrize(
    ("route", "body"),
    [
        ("infer", b"{"),
        ("infer", b"\xff"),
        ("infer", b"[" * 50_000),
        ("infer", b'{"ask": ["\\ud800"]}'),
        ("infer", []),
        ("infer", {"ask": [" "]}),
        ("infer", BIRDS | {"lexicon": "pyproject.toml"}),
        ("infer", BIRDS | {"theory": "print(1)"}),
        ("interpret", {"ask": ["Al sings."]}),
        ("interpret", BIRDS | {"alpha": -1}),
        ("rsa", GAME | {"meaning": [["lambda: 1", 1], [0, 1]]}),
        ("rsa", GAME | {"meaning": [[1], [0, 1]]}),
        ("rsa", GAME | {"meaning": [[2, 1], [0, 1]]}),
        ("rsa", GAME | {"meaning": []}),
        ("rsa", GAME | {"worlds": ["1", "1"]}),
        ("rsa", GAME | {"prior": [0, 0]}),
        ("rsa", GAME | {"cost": [1]}),
        ("rsa", GAME | {"alpha": float("nan")}),
        ("rsa", GAME | {"depth": limits.PLAYGROUND_DEPTH + 1}),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_a_message(port, route, body):
    status, error = ask(port, body, f"/api/{route}")
    assert status == 422
    assert error["error"]


def test_it_listens_on_loopback_only(playground):
    listening = [one.laddr for one in psutil.Process(playground[0].pid).net_connections() if not one.raddr]
    assert listening == [("127.0.0.1", playground[1])]


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "LOCALHOST:9"}, 200),
        ({"Host": "localhost", "Origin": "http://localhost"}, 200),
        ({"Host": "site.invalid"}, 400),
        ({"Host": "localhost.site.invalid"}, 400),
        ({"Host": "127.0.0.1:80@site.invalid"}, 400),
        ({"Host": ""}, 400),
        ({"Origin": "http://site.invalid"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_other_sites_are_refused(port, headers, status):
    assert ask(port, BIRDS, **headers)[0] == status
    assert ask(port, b"", "/", "GET", **headers)[0] == status


def test_a_form_cannot_post(port):
    assert ask(port, BIRDS, **{"Content-Type": "text/plain"})[0] == 415


def test_only_the_page_is_served(port):
    assert "default-src 'self'" in ask(port, b"", "/", "GET")[1]["Content-Security-Policy"]
    assert {ask(port, b"", route, "GET")[0] for route in ("/docs", "/../app.py", "/%2e%2e/app.py")} == {404}


def test_a_large_request_is_refused(port):
    assert ask(port, {"ask": [" " * limits.REQUEST_BYTES]})[0] == 413


def test_a_slow_request_blocks_no_other_and_ends_when_abandoned(playground):
    server, port = playground
    with closing(send(port, SLOW)) as slow:
        worker = busy_worker(server)
        assert ask(port, BIRDS)[0] == 200
        assert not select([slow.sock], [], [], 0)[0]
    until(lambda: not alive(worker))


def test_a_worker_that_dies_fails_only_its_request(playground):
    server, port = playground
    slow = send(port, SLOW)
    busy_worker(server).kill()
    assert reply(slow)[0] == 500
    assert ask(port, BIRDS)[0] == 200


def test_the_limits_on_time_and_on_requests_at_once():
    with served(REQUEST_SECONDS=4, REQUESTS_AT_ONCE=1) as (server, port):
        slow, stalled = send(port, SLOW), send(port, b"{", **{"Content-Length": "9"})
        worker = busy_worker(server)
        assert ask(port, BIRDS)[0] == 503
        assert (reply(slow)[0], reply(stalled)[0], alive(worker)) == (504, 504, False)
        assert ask(port, BIRDS)[0] == 200


def test_an_interrupt_ends_the_server_and_its_workers():
    with served() as (server, port), closing(send(port, SLOW)):
        busy_worker(server)
        workers = psutil.Process(server.pid).children()
        server.send_signal(signal.SIGINT)
        assert (server.wait(PATIENCE), server.stderr.read()) == (0, "")
        until(lambda: not any(map(alive, workers)))


def test_a_port_in_use_is_an_error():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = CliRunner().invoke(app, ["serve", "--port", str(taken.getsockname()[1])])
    assert result.exit_code == 2
    assert "--port" in result.stderr


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("/api/infer", BIRDS | {"theory": "finite", "explain": False}),
        ("/api/interpret", {"premises": ["Al sings."], "ask": ["Bo sings."], "alpha": 4}),
        ("/api/rsa", GAME | {"prior": [1, 1], "cost": [0, 0], "alpha": 1, "depth": 1}),
    ],
)
def test_junk_in_any_field_gets_an_answer_or_a_refusal(port, route, fields):
    junk = [None, -1, 1e308, float("nan"), "\ud800", {}, [], [""], ["1", "1"], ["How"], [0, 0], [[1], [1, 1]]]
    junk += [[[0, 0], [0, 0]], [-1e308, 1e308], ["\u2028 Al \x85 sings the"]]
    for name in fields:
        for value in junk:
            status, body = ask(port, fields | {name: value}, route)
            assert status == 200 or (status in (409, 422) and body["error"]), (name, value)


def test_a_name_that_starts_like_a_question_word_asks_for_no_number(port):
    (answer,) = ask(port, {"premises": ["Whatley sings."], "ask": ["Whatley sings."]})[1]["answers"]
    assert answer["verdict"] == "entailed"


@pytest.mark.parametrize(
    ("changes", "expected_path", "expected_message"),
    [
        ({"prior": ["1", "1,000"]}, ["prior", 1], "could be 1000"),
        ({"prior": ["", "1"]}, ["prior", 0], "empty"),
        ({"prior": ["1", "−1"]}, ["prior", 1], "negative"),
        ({"prior": ["0", "0%"]}, ["prior", 0], "every prior is 0"),
        ({"cost": ["1/0", "0"]}, ["cost", 0], "not a number"),
        ({"cost": ["0", "1e999"]}, ["cost", 1], "too large"),
        ({"meaning": [["1", "yes"], ["1,5", "1/2"]]}, ["meaning", 1, 0], "not a truth value"),
        ({"worlds": ["a", "a"]}, ["worlds", 1], "already used"),
    ],
)
def test_an_invalid_cell_is_identified(port, changes, expected_path, expected_message):
    status, body = ask(port, GAME | changes, "/api/rsa")
    (error,) = body["cell_errors"]
    assert (status, error["path"]) == (422, expected_path)
    assert expected_message in error["message"]
