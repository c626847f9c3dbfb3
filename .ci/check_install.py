"""Checks an installation with no extras: its files, each main job, and each missing extra's message."""

import json
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import construal
from construal.rsa import gallery

WORKBOOK = Path(__file__).resolve().parent.parent / "tests" / "data" / "tables" / "game.xlsx"
BIRDS = ["Most birds fly.", "Tweety is a bird."]
FILES = {
    "table.csv": ",1,2\nsome,1,1\nall,0,1\n",
    "trials.csv": "role,world,utterance,count\nspeaker,2,all,8\nspeaker,2,some,2\n",
    "people.csv": "sex,weight\nm,180\nm,190\nm,170\nf,100\nf,150\nf,130\n",
    "new.csv": "weight\n195\n",
    "problems.jsonl": json.dumps({"id": 1, "premises": BIRDS, "ask": "Tweety flies."}),
}
INFER = ["infer", *BIRDS, "--ask", "Tweety flies."]
FIT = ["fit", "table.csv", "trials.csv"]
BATCH = ["batch", "problems.jsonl", "--out", "results.jsonl"]
NEEDS = [
    ("plot", [*INFER, "--plot", "answer.png"]),
    ("plot", [*INFER, "--plot-world", "world.png"]),
    ("fit", [*FIT, "--nuts"]),
    ("web", ["serve", "--port", "0"]),
    ("cluster", [*BATCH, "--scheduler", "tcp://127.0.0.1:0"]),
]


def run(*arguments, status=0):
    command = Path(sys.executable).with_name("construal")
    done = subprocess.run([command, *arguments], capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done
    return done


def report(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def check_main_jobs():
    assert run("--version").stdout.split() == ["construal", construal.__version__]
    assert "--ask" in run("infer", "--help").stdout
    assert abs(report(*INFER)["answers"][0]["probability"] - 0.77) < 0.03
    heights = "Ann is 6 feet tall.", "Bob is 180 cm tall.", "--ask", "Ann is taller than Bob."
    assert report("infer", *heights)["answers"][0]["verdict"] == "entailed"  # units, and the solver
    (heard,) = report("interpret", "Some students passed.", "--ask", "Most students passed.")["answers"]
    assert heard["probability"] < heard["literal"] - 0.1
    assert abs(report("rsa", "table.csv")["listener"]["some"]["1"] - 0.75) < 1e-9
    assert abs(report("rsa", WORKBOOK)["listener"]["some"]["all"] - 0.25) < 1e-9
    assert abs(report(*FIT)["parameters"]["alpha"] - 2) < 1e-3
    assert (
        report("learn", "people.csv", "--target", "sex", "--predict", "new.csv")["predictions"][0]["m"] > 0.6
    )
    run(*BATCH, "--workers", "1")
    assert json.loads(Path("results.jsonl").read_text("utf-8"))["answers"][0]["verdict"] == "open"
    assert gallery.five_forms().listener().to_xarray().shape == (3, 6)


def check_missing_extras():
    for extra, arguments in NEEDS:
        refused = run(*arguments, status=2)
        assert not refused.stdout, refused
        assert f"pip install 'construal[{extra}]'" in refused.stderr, refused


def check_files():
    package = Path(construal.__file__).parent
    assert package.is_relative_to(sys.prefix), f"{package} is not an installed copy"
    source = Path(__file__).parent.parent / "src" / "construal"
    wanted = [path.relative_to(source) for path in source.rglob("*") if "__pycache__" not in path.parts]
    missing = [path for path in wanted if not (package / path).exists()]
    assert not missing, missing


if __name__ == "__main__":
    check_files()
    with TemporaryDirectory() as folder, chdir(folder):
        for name, text in FILES.items():
            Path(name).write_text(text, "utf-8")
        check_missing_extras()
        check_main_jobs()
    print("The installation works.")
