"""`construal batch`, on this machine's cores and on a Dask cluster."""

import json
import random
import signal
import socket
import subprocess
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from pathlib import Path

import psutil
import pytest
from processes import PATIENCE, alive, started, until
from typer.testing import CliRunner

import construal
from construal import InputError, limits
from construal.batching import problems, scheduling, solving
from construal.batching.pools import Pool
from construal.cli import app

FORMS = [
    (["Most w{0}ks fly.", "P{0} is a w{0}k."], "P{0} flies."),
    (["Every w{0}k sings.", "P{0} is a w{0}k."], ["P{0} sings.", "Most w{0}ks dance."]),
    (["P{0} is taller than Bob."], "P{0} is tall."),
    (["P{0} sings.", "P{0} does not sing."], "Bob sings."),
]
BIRDS = {"id": "birds", "premises": ["Most birds fly.", "Tweety is a bird."], "ask": "Tweety flies."}


def problem_lines(count):
    return [
        json.dumps({"id": number, "premises": premises, "ask": ask}).replace("{0}", str(number)) + "\n"
        for number in range(count)
        for premises, ask in [FORMS[number % len(FORMS)]]
    ]


def records(path="results.jsonl"):
    return [json.loads(line) for line in Path(path).read_text().splitlines()]


def written():
    return Path("results.jsonl").read_text().count("\n") if Path("results.jsonl").exists() else 0


def run(*options, source="problems.jsonl"):
    return CliRunner().invoke(app, ["batch", source, "--out", "results.jsonl", *options])


def command(*options):
    arguments = "-m", "construal", "batch", "problems.jsonl", "--out", "results.jsonl", *options
    return started(*arguments, stderr=subprocess.PIPE)


def workers_of(batch):
    return [child for child in psutil.Process(batch.pid).children() if "popen_loky" in str(child.cmdline())]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def reference(tmp_path_factory):
    """The lines of some problems, their results from one undisturbed worker, and the manifest."""
    source, out = (tmp_path_factory.mktemp("reference") / name for name in ("problems", "results"))
    source.write_text("".join(lines := problem_lines(400)))
    assert construal.batch(source, out, workers=1) == (300, 100, 0, ())
    return lines, out.read_text(), Path(f"{out}.manifest").read_text()


@pytest.fixture
def expected(reference):
    Path("problems.jsonl").write_text("".join(reference[0]))
    return reference[1]


@pytest.fixture
def finished(expected, reference):
    Path("results.jsonl").write_text(expected)
    Path("results.jsonl.manifest").write_text(reference[2])
    return expected


def test_answers_are_those_of_infer_with_the_same_settings():
    Path("words.toml").write_text("[thresholds]\nmost = 0.9\n")
    own = BIRDS | {"id": 2.5, "seed": 9, "theory": "bernardy2018", "label": "neutral"}
    Path("problems.jsonl").write_text(f"{json.dumps(BIRDS)}\n{json.dumps(own)}")
    result = run("--seed", "3", "--tolerance", "0.01", "--lexicon", "words.toml")
    assert (result.exit_code, result.stdout) == (0, "")
    assert "2 answered and 0 failed" in result.stderr
    for record, (seed, theory) in zip(records(), [(3, "finite"), (9, "bernardy2018")], strict=True):
        answer = construal.infer(BIRDS["premises"], BIRDS["ask"], theory, 0.01, seed, lexicon="words.toml")
        assert record.keys() == {"id", "answers"}
        assert record["answers"][0]["probability"] == answer.probability > 0.9


def test_the_pragmatic_listener_hears_the_last_premise():
    premises = ["Ann is a student.", "Some students passed."]
    Path("problems.jsonl").write_text(json.dumps({"id": 1, "premises": premises, "ask": "Ann passed."}))
    assert run("--pragmatic").exit_code == 0
    (answer,), direct = records()[0]["answers"], construal.interpret(premises[1], "Ann passed.", premises[0])
    assert (answer["literal"], answer["probability"]) == (direct.literal, direct.probability)


def test_neither_order_nor_workers_change_an_answer(reference):
    lines = random.Random(0).sample(reference[0], 120)
    Path("problems.jsonl").write_text("".join(lines))
    assert run("--workers", "3").exit_code == 0
    by_id = reference[1].splitlines()
    assert Path("results.jsonl").read_text().splitlines() == [by_id[json.loads(one)["id"]] for one in lines]


BAD_LINES = {
    b"not json": (None, "Line 1 is not JSON"),
    b"[1, 2]": (None, "one whole object"),
    b"[" * 100_000: (None, "nested too deeply"),
    b'{"id": 1, "premises": ["Zo\xeb sings."], "ask": "Al sings."}': (None, "not UTF-8"),
    b'{"premises": [], "ask": "Al sings."}': (None, 'needs an "id"'),
    b'{"id": NaN, "premises": [], "ask": "Al sings."}': (None, 'needs an "id"'),
    b" " * (limits.PROBLEM_CHARACTERS + 5) + b"{}": (None, "too long"),
    b'{"id": 2, "premise": ["Al sings."], "ask": "Al sings."}': (2, 'no "premises"'),
    b'{"id": 3, "premises": [1], "ask": "Al sings."}': (3, "a list of sentences"),
    b'{"id": 4, "premises": [], "ask": []}': (4, "no question"),
    b'{"id": 5, "premises": [], "ask": "Sings Al the."}': (5, "Cannot parse"),
    b'{"id": 6, "premises": [], "ask": "Al sings.", "seed": -1}': (6, "The seed must"),
    b'{"id": 7, "premises": [], "ask": "Al sings.", "lexicon": "x"}': (7, "its own lexicon"),
    b'{"id": "", "premises": ["Al sings.", "Al does not sing."], "ask": "Al sings."}': ("", "conflict"),
}


def test_a_bad_line_gets_a_failure_and_the_rest_go_on():
    Path("problems.jsonl").write_bytes(b"\n".join([*BAD_LINES, json.dumps(BIRDS).encode()]))
    assert run().exit_code == 0
    *failures, last = records()
    for record, (name, reason) in zip(failures, BAD_LINES.values(), strict=True):
        assert record["id"] == name
        assert reason in record["failure"]
    assert last["answers"][0]["verdict"] == "open"
    assert f"of which {len(BAD_LINES) + 1} were there" in run().stderr


def test_a_fault_in_construal_fails_only_its_problem(monkeypatch):
    monkeypatch.setattr(construal, "infer", lambda *_, **__: 1 / 0)
    job = solving.Job(construal.FINITE, 0.005, 0, None, False)
    (record,) = solving.solve(job, [problems.Line(1, json.dumps(BIRDS))])
    assert json.loads(record.text)["kind"] == "InternalError"
    with pytest.raises(InputError, match="A worker has construal"):
        solving.solve(job._replace(version="0.0"), [])


def test_files_as_people_save_them(reference):
    lines = [line.replace('"ask"', '"Ask"').replace('"id"', '"ID"') for line in reference[0][:4]]
    Path("problems.jsonl").write_bytes(("\ufeff" + " \r\n\r\n".join(map(str.strip, lines))).encode())
    assert run().exit_code == 0
    assert Path("results.jsonl").read_text().splitlines() == reference[1].splitlines()[:4]


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (json.dumps([BIRDS], indent=1).encode(), "is not JSON"),
        (json.dumps([BIRDS]).encode(), "one whole object"),
        (json.dumps(BIRDS).encode("utf-16"), "not UTF-8"),
    ],
)
def test_a_file_of_another_kind_is_refused_whole(content, reason):
    Path("problems.jsonl").write_bytes(content)
    result = run()
    assert (result.exit_code, Path("results.jsonl").exists()) == (2, False)
    assert reason in result.stderr


@pytest.mark.parametrize(
    "options",
    [["--seed", "-1"], ["--theory", "x"], ["--workers", "0"], ["--tolerance", "0"], ["--scheduler", ""]],
)
def test_a_bad_setting_is_refused_before_any_work(expected, options):
    assert (run(*options).exit_code, Path("results.jsonl").exists()) == (2, False)


@pytest.mark.parametrize(("cut", "debris"), [(0, ""), (1, ""), (40, ""), (3000, ""), (3000, "\0\0\0")])
def test_a_half_written_line_is_written_again(finished, cut, debris):
    Path("results.jsonl").write_text(finished[: len(finished) - cut] + debris)
    assert run().exit_code == 0
    assert Path("results.jsonl").read_text() == finished


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_batch_leaves_no_workers_and_resumes(expected, stop):
    with command("--workers", 2) as batch:
        until(written)
        workers = workers_of(batch)
        batch.send_signal(stop)
        assert batch.wait(PATIENCE) == (130 if stop == signal.SIGINT else -stop)
        assert workers
        until(lambda: not any(map(alive, workers)))
    assert 0 < written() < 400
    assert run().exit_code == 0
    assert Path("results.jsonl").read_text() == expected


def test_a_local_worker_that_dies_loses_nothing(expected):
    with command("--workers", 2) as batch:
        until(written)
        workers_of(batch)[0].kill()
        assert batch.wait(PATIENCE) == 0
    assert Path("results.jsonl").read_text() == expected


def test_two_batches_cannot_share_a_file(expected):
    with command("--workers", 1) as batch:
        until(written)
        batch.send_signal(signal.SIGSTOP)
        assert "Another batch" in run().stderr


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        (["--seed", "1"], "seed 0"),
        (["--tolerance", "0.01"], "tolerance 0.005"),
        (["--theory", "bernardy2018"], "another theory"),
        (["--pragmatic"], "pragmatic false"),
        (["--lexicon", "words.toml"], "another lexicon"),
    ],
)
def test_other_settings_cannot_resume(finished, options, reason):
    Path("words.toml").write_text("")
    Path("results.jsonl").write_text(finished[:5000])
    result = run(*options)
    assert (result.exit_code, Path("results.jsonl").read_text()) == (2, finished[:5000])
    assert reason in result.stderr


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("problems.jsonl", lambda text: text.replace("P399", "Q399")),
        ("problems.jsonl", lambda text: text + json.dumps(BIRDS)),
        ("results.jsonl", lambda text: text.partition("\n")[2]),
        ("results.jsonl", lambda text: text + text),
        ("results.jsonl", lambda text: "my notes"),
        ("results.jsonl", lambda text: "{my notes"),
        ("results.jsonl", lambda text: '{"id": "other", "answers": []}'),
        ("results.jsonl.manifest", lambda text: "a file of my own"),
    ],
)
def test_nothing_else_is_overwritten(finished, name, change):
    Path(name).write_text(change(Path(name).read_text()))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert run().exit_code == 2
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("kept", [1, 3, 6])
def test_results_of_other_settings_cannot_be_swapped_in(reference, kept):
    Path("problems.jsonl").write_text("".join(reference[0][:6]))
    construal.batch("problems.jsonl", "results.jsonl", seed=1, workers=1)
    Path("results.jsonl").write_text(others := "".join(reference[1].splitlines(keepends=True)[:kept]))
    with pytest.raises(InputError, match="edited or replaced"):
        construal.batch("problems.jsonl", "results.jsonl", seed=1)
    assert Path("results.jsonl").read_text() == others


def test_results_that_were_saved_again_on_windows_are_the_same(finished):
    Path("results.jsonl").write_text(finished, "utf-8-sig", newline="\r\n")
    assert construal.batch("problems.jsonl", "results.jsonl").resumed == 400


def test_results_without_a_manifest_are_kept_and_a_manifest_without_results_is_not(finished):
    with pytest.raises(InputError, match="not empty"):
        construal.batch("problems.jsonl", "problems.jsonl")
    Path("results.jsonl").unlink()
    Path("problems.jsonl").write_text(json.dumps(BIRDS))
    assert construal.batch("problems.jsonl", "results.jsonl").answered == 1


def test_a_batch_begun_by_an_earlier_release_resumes():
    Path("problems.jsonl").write_text(f"{json.dumps(BIRDS)}\n" * 2)
    Path("results.jsonl").write_text('{"id": "birds", "answers": []}\n')
    Path("results.jsonl.manifest").write_text(
        '{"construal_batch": 1, "versions": ["0.0"], "settings": {"problems": '
        '"0b7ad59f9a308595de387bba5433b96aec715b29d21237451ddc4ec731184f8b", "theory": "finite", '
        '"tolerance": 0.005, "seed": 0, "lexicon": null, "pragmatic": false}}'
    )
    tally = construal.batch("problems.jsonl", "results.jsonl")
    assert tally == (2, 0, 1, ("This batch was begun with construal 0.0.",))


def mock_pool(fatal):
    def submit(lines):
        future = Future()
        if fatal(lines):
            future.set_exception(EOFError())
        else:
            future.set_result([solving.Record(line.text, False) for line in lines])
        return future

    return Pool(submit, lambda: 2, EOFError)


def test_only_a_problem_that_always_kills_its_worker_fails():
    lines = [problems.Line(number, json.dumps({"id": number})) for number in range(500)]
    pool = mock_pool(lambda some: lines[7] in some)
    results = [record for some in scheduling.in_order(pool, iter(lines), 500) for record in some]
    assert [json.loads(record.text)["id"] for record in results] == list(range(500))
    assert [place for place, record in enumerate(results) if record.failed] == [7]
    with pytest.raises(InputError, match="keep dying"):
        list(scheduling.in_order(mock_pool(lambda _: True), iter(lines), 500))


def test_problems_are_read_only_as_they_are_needed():
    lines = (problems.Line(number, "") for number in range(10**9))
    next(scheduling.in_order(mock_pool(lambda _: False), lines, 10**9))
    assert next(lines).number < 1000


@contextmanager
def cluster():
    """A scheduler's process and address, and two workers, all on loopback."""
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    local = "--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"
    with ExitStack() as stack:
        arguments = "--port", 0, "--scheduler-file", "scheduler.json", *local
        scheduler = stack.enter_context(started("-m", "dask", "scheduler", *arguments, **quiet))
        file = Path("scheduler.json")
        until(lambda: file.exists() and file.read_text().rstrip().endswith("}"))
        address = json.loads(file.read_text())["address"]
        workers = [
            stack.enter_context(
                started("-m", "dask", "worker", address, "--nthreads", threads, "--no-nanny", *local, **quiet)
            )
            for threads in (1, 2)
        ]
        yield scheduler, address, workers


def test_a_cluster_gives_the_same_results_though_a_worker_dies(expected):
    with cluster() as (_, address, workers), command("--scheduler", address) as batch:
        until(lambda: written() > 50)
        workers[0].kill()
        assert written() < 400
        assert batch.wait(PATIENCE) == 0
    assert Path("results.jsonl").read_text() == expected


def test_a_lost_scheduler_is_an_error_and_the_batch_resumes_elsewhere(expected):
    with cluster() as (scheduler, address, _), command("--scheduler", address) as batch:
        until(written)
        scheduler.kill()
        assert batch.wait(PATIENCE) == 2
        assert "the same command resumes" in batch.stderr.read()
    assert run().exit_code == 0
    assert Path("results.jsonl").read_text() == expected


def test_an_absent_scheduler_is_an_error(expected):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with command("--scheduler", f"tcp://127.0.0.1:{closed.getsockname()[1]}") as batch:
            assert batch.wait(PATIENCE) == 2
            assert "Cannot reach a Dask scheduler" in batch.stderr.read()
    assert not Path("results.jsonl").exists()
