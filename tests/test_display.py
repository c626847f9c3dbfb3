"""Results as HTML, LaTeX, bars and plots."""

import json
import pickle
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import matplotlib as mpl
import numpy as np
import pandas as pd
import pytest
from matplotlib import pyplot
from scipy import stats
from typer.testing import CliRunner

import construal
from construal import InputError
from construal.cli import app
from construal.display.terminal import bar
from construal.inference.histogram import estimate_density
from construal.rsa import Game, gallery

mpl.use("agg")
BIRDS = ["Most birds fly.", "Tweety is a bird."]
HOSTILE = [r"$\frac$ & 50% #1", r"[a]_b^c ~{\input x}", '<b>x</b> | -- "', "*α ∧ Ω ≥ −1", "_hidden"]
GAME = Game(["1", "2"], {"some": [1, 1], "all": [0, 1]})
TRIALS = pd.DataFrame(
    [("speaker", "2", "all", 80), ("speaker", "2", "some", 20), ("listener", "1", "some", 8)],
    columns=["role", "world", "utterance", "count"],
)
PEOPLE = pd.DataFrame({"weight": [1.8, 1.9, 1.7, 1.0, 1.5, 1.3], "sex": ["male"] * 3 + ["female"] * 3})
RESULTS = {
    "answer": lambda: construal.infer(BIRDS, "Tweety flies."),
    "answers": lambda: construal.infer(BIRDS, ["Tweety flies.", "No bird flies.", "Tweety flies."]),
    "distribution": lambda: construal.distribution(BIRDS, "How many birds fly?"),
    "a fixed number": lambda: construal.distribution("Al is 180 cm tall.", "How tall is Al?"),
    "interpretation": lambda: construal.interpret("Some students passed.", "All students passed."),
    "mixed": lambda: construal.interpret("Al is tall.", ["How tall is Al?", "Al is very tall."]),
    "a count": lambda: construal.interpret("Three guests left.", "How many guests left?"),
    "world": lambda: construal.sample_world([*BIRDS, "Ann sings."]),
    "listener": lambda: GAME.listener("some"),
    "undefined rows": lambda: GAME.replace(utterances={"some": [1, 0], "none": [0, 0]}).speaker(),
    "logs": lambda: GAME.speaker().log,
    "means": lambda: gallery.five_forms().listener("some", alpha=range(20)).mean(),
    "joint": lambda: gallery.hyperbole().listener(10000),
    "joint rows": lambda: gallery.hyperbole().listener(),
    "explanation": lambda: gallery.adjective_threshold().explain("expensive"),
    "hostile": lambda: Game(HOSTILE, HOSTILE, np.tri(5)).listener(),
    "fit": lambda: construal.fit(GAME, TRIALS),
    "score": lambda: construal.fit(GAME, TRIALS).score(TRIALS),
    "meanings": lambda: construal.learn(PEOPLE, "sex"),
}


@pytest.fixture(scope="module")
def results():
    return {name: build() for name, build in RESULTS.items()}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    pyplot.close("all")


def cells(page):
    return [
        one.text or "" for one in ElementTree.fromstring(f"<p>{page}</p>").iter() if one.tag in ("th", "td")
    ]


def texts(svg):
    return " ".join(re.findall(r"<!-- (.*?) -->", Path(svg).read_text("utf-8")))


@pytest.mark.parametrize("name", RESULTS)
def test_every_result_has_a_table_and_a_labelled_plot(results, name):
    result = results[name]
    assert all(cell.strip() in result.to_bars(400) for cell in cells(result._repr_html_()))
    panels = [ax for ax in result.plot("plot.pdf").axes if ax.get_label() != "<colorbar>"]
    assert all(ax.get_xlabel() and (ax.get_ylabel() or ax.get_yticklabels()) for ax in panels)
    assert b"/Type3" not in Path("plot.pdf").read_bytes()
    assert pyplot.get_fignums() == []


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="pdflatex is not installed.")
def test_every_table_compiles_with_no_package(results):
    tables = "\n\n".join(result.to_latex() for result in results.values())
    Path("paper.tex").write_text(
        rf"\documentclass{{article}}\begin{{document}}{tables}\end{{document}}", "utf-8"
    )
    done = subprocess.run(["pdflatex", "-halt-on-error", "paper.tex"], capture_output=True, input=b"")
    assert done.returncode == 0, done.stdout[-500:]


def test_labels_stay_text(results):
    table = results["hostile"]
    assert cells(table.to_html())[1:6] == HOSTILE
    assert (
        r"\$\textbackslash{}frac\$ \& 50\% \#1 & "
        r"{[}a{]}\_b\textasciicircum{}c \textasciitilde{}\{\textbackslash{}input x\} & "
        r"\textless{}b\textgreater{}x\textless{}/b\textgreater{} \textbar{} -{}- \texttt{\char34} & "
        r"{*}$\alpha$ $\wedge$ $\Omega$ $\geq$ $-$1 & \_hidden \\"
    ) in table.to_latex()
    with mpl.rc_context({"text.usetex": True}):
        table.plot("plot.svg", kind="bars")
    assert texts("plot.svg").count(r"$\frac$") == texts("plot.svg").count("_hidden") == 2
    assert "\x1b" not in Game(["\x1b[2J", "b"], {"u": [1, 1]}).listener().to_bars()


def test_a_large_table_loses_its_middle_only_where_it_is_not_asked_for():
    table = Game(range(100), range(100), np.tri(100)).listener()
    assert len(cells(table._repr_html_())) < 200
    assert len(cells(table.to_html())) == 101**2
    assert table.to_latex().count("&") == 101 * 100


def test_bars():
    assert [bar(p, 4) for p in (0, 1e-9, 0.5, 1 - 1e-9, 1)] == ["····", "▏···", "██··", "███▉", "████"]
    assert GAME.listener().to_bars(33).splitlines()[2] == "some       ███▊· 0.75  █▎··· 0.25"
    assert GAME.listener().to_bars(32).splitlines()[1:3] == ["some", "   1  ███████████████····· 0.75"]


def test_literal_beside_pragmatic(results):
    answer = results["interpretation"]
    (ax,) = answer.plot().axes
    assert [patch.get_width() for patch in ax.patches] == [answer.literal, answer.probability]
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["literal", "pragmatic"]
    (ax,) = GAME.plot(utterance="some").axes
    assert [patch.get_width() for patch in ax.patches] == pytest.approx([0.5] * 4 + [0.75, 0.25])


def test_a_speaker_is_a_heat_map():
    (ax,) = GAME.speaker().plot().axes
    np.testing.assert_allclose(ax.images[0].get_array(), [[1, 0], [1 / 3, 2 / 3]])
    assert (ax.get_ylabel(), ax.get_xlabel()) == ("world", "utterance")


def test_the_prior_posterior_and_threshold_of_a_degree(results):
    degree, threshold = results["mixed"][0].plot().axes
    points, heights = degree.lines[0].get_data()
    np.testing.assert_allclose(heights, stats.norm.pdf(points), atol=0.025)
    assert (len(degree.lines), len(threshold.lines)) == (3, 2)
    means = [
        np.dot(*line.get_data()) for ax in gallery.tall().plot(utterance="tall").axes for line in ax.lines
    ]
    assert [*means[:3], means[5]] == pytest.approx([0, 0.25, 1.798, 1.296], abs=0.002)


def test_a_prior_keeps_the_comparison_class_and_survives_pickling():
    Path("sizes.toml").write_text('[scales.size.classes]\nbaby = { mean = "60 cm", spread = "8 cm" }')
    heard = construal.interpret(
        "Tom is a big baby.", "How big is Tom?", lexicon="sizes.toml", progress=lambda _: 0
    )
    prior = pickle.loads(pickle.dumps(heard)).prior
    assert (prior.mean, prior.standard_deviation) == pytest.approx((60, 8), abs=0.25)


def test_the_sorites_curve():
    (line,) = gallery.sorites().chain("tall", steps=range(1, 300, 20)).plot().axes[0].lines
    assert line.get_ydata()[0] == pytest.approx(0.982, abs=0.001)
    assert line.get_ydata()[-1] < 0.01
    gaps = [3, 0.1]
    answers = construal.interpret(
        "Al is tall.", [f"Anyone {gap} standard deviations shorter than Al would be tall." for gap in gaps]
    )
    points = answers.plot(against={"gap": gaps}).axes[0].lines[1].get_xydata()
    assert points.tolist() == [[0.1, answers[1].probability], [3, answers[0].probability]]


def test_model_against_data(results):
    fit = results["fit"]
    points = np.concatenate([some.get_offsets() for some in fit.plot().axes[0].collections])
    assert sorted(points.tolist()) == sorted(
        fit.correlation_table[["predicted", "observed"]].to_numpy().tolist()
    )
    assert (fit.plot().axes[0].get_legend() is None) == (fit.table["role"].nunique() == 1)


def test_mean_cosines_are_those_of_each_pair(results):
    meanings = results["meanings"]
    assert meanings.cosines().loc["weight", "sex=male"] == pytest.approx(
        meanings.cosine("weight", "male").mean
    )


def test_a_density_keeps_a_hard_bound_and_its_mass():
    samples = np.random.default_rng(0).standard_normal(40_000)
    points, heights, discrete = estimate_density(abs(samples), np.full(len(samples), 1 / len(samples)))
    np.testing.assert_allclose(heights, stats.halfnorm.pdf(points), atol=0.03)
    assert not discrete
    points, heights, discrete = estimate_density(np.array([2.0, 4, 4]), np.array([0.5, 0.25, 0.25]))
    assert (points.tolist(), heights.tolist(), discrete) == ([1, 2, 3, 4, 5], [0, 0.5, 0, 0.5, 0], True)


@pytest.mark.parametrize("theory", ["finite", "bernardy2018"])
@pytest.mark.parametrize("words", [None, "bird"])
def test_everyone_is_drawn_on_the_right_side_of_each_boundary(theory, words):
    world = construal.sample_world([*BIRDS, "Every bird is an animal.", "Rex is not a bird."], theory=theory)
    for ax in world.plot(words=words).axes:
        anonymous, named = (some.get_offsets() for some in ax.collections)
        for region, label in zip(ax.patches, ax.get_legend().get_texts(), strict=True):
            inside = region.get_path().contains_points(np.concatenate([named, anonymous]))
            assert inside.tolist() == world.extension(label.get_text().split()[0]).tolist()


@pytest.mark.parametrize("seed", range(3))
def test_a_sampled_world_makes_the_premises_true(seed):
    premises = [
        "Every ak is a bk.",
        "Every bk is a ck.",
        "No ck is a dk.",
        "Most eks are dks.",
        "Al is an ak.",
    ]
    world = construal.sample_world(premises, seed=seed)
    a, b, c, d, e = (world.extension(f"{letter}k") for letter in "abcde")
    assert (world.names, a[0]) == (("Al",), True)
    assert (a <= b).all() & (b <= c).all() & ~(c & d).any() & ((e & d).sum() > e.sum() / 2)


def test_sampled_worlds_follow_the_posterior():
    worlds = (construal.sample_world("Al sings.", "Bo sings.", seed=seed) for seed in range(250))
    sings = [world.extension("sing")[world.names.index("Bo")] for world in worlds]
    assert np.mean(sings) == pytest.approx(2 / 3, abs=0.09)


def test_a_plot_goes_on_given_axes_and_changes_no_setting():
    before, (figure, axes) = dict(mpl.rcParams), pyplot.subplots(2)
    assert GAME.speaker().plot(ax=axes[1]) is figure
    assert (len(axes[0].images), len(axes[1].images), dict(mpl.rcParams)) == (0, 1, before)


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"file": "plot.pgf"}, "must end in"),
        ({"file": "absent/plot.png"}, "no folder"),
        ({"colour": "red"}, "not colour"),
        ({"kind": "pie"}, "kind must be"),
        ({"kind": "curves"}, "values are numbers"),
        ({"ax": []}, "as many Axes"),
    ],
)
def test_bad_options_are_refused(options, reason):
    with pytest.raises(InputError, match=reason):
        GAME.listener().plot(**options)


COMMANDS = [
    ["infer", *BIRDS, "--ask", "Tweety flies."],
    ["interpret", "Al is tall.", "--ask", "How tall is Al?", "--ask", "Al is very tall."],
    ["rsa", "game.csv", "--depth", "2"],
    ["rsa", "game.csv", "--explain", "--depth", "0"],
    ["fit", "game.csv", "trials.csv", "--explain"],
    ["learn", "people.csv", "--target", "sex", "--predict", "people.csv", "--cosine", "weight,male"],
]


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_every_command_has_bars_latex_and_a_plot(command):
    Path("game.csv").write_text("utterance,1,2\nsome,1,1\nall,0,1\n")
    TRIALS.to_csv("trials.csv", index=False)
    PEOPLE.to_csv("people.csv", index=False)

    def run(*options):
        return CliRunner().invoke(app, [*command, *options])

    assert "█" in run("--bars").stdout
    assert "█" not in run().stdout
    assert re.sub(r"(?s)\\begin{tabular}.*?\\end{tabular}\n+", "table", run("--latex").stdout).startswith(
        "table"
    )
    assert json.loads(run("--json", "--plot", "plot.PNG").stdout)
    assert Path("plot.PNG").read_bytes().startswith(b"\x89PNG")
    for refused in run("--json", "--latex"), run("--plot", "game.csv"):
        assert (refused.exit_code, refused.stdout) == (2, "")


def test_a_long_heat_map_averages_neighbours_and_keeps_its_rows():
    truth = np.tile([[0.2, 1], [0.6, 0], [0, 0], [0, 0]], (250, 1))
    table = Game(["a", "b"], range(1000), truth).listener(depth=0)
    (image,) = table.plot("map.png", kind="heat map").axes[0].images
    cells = image.get_array()
    assert (cells.shape, list(image.get_extent())) == ((500, 2), [-0.5, 1.5, 999.5, -0.5])
    assert cells[0].tolist() == pytest.approx([7 / 12, 5 / 12])
    assert cells.mask[1].all()


@pytest.mark.parametrize(
    ("result", "options"),
    [
        ("answers", {"file": 3}),
        ("answers", {"file": "folder.png"}),
        ("answers", {"against": np.arange(3)}),
        ("answers", {"ax": [[1], [1, 2]]}),
        ("world", {"words": 3}),
    ],
)
def test_an_option_of_the_wrong_kind(result, options):
    Path("folder.png").mkdir()
    with pytest.raises(InputError):
        RESULTS[result]().plot(**options)


def test_the_manual_has_the_figures_that_its_script_draws():
    root = Path(__file__).parent.parent
    runpy.run_path(root / "examples/figures.py")["draw"](Path())
    shown = re.findall(r"images/(\w+\.png)", (root / "docs/plots.md").read_text("utf-8"))
    assert sorted(shown) == sorted(map(str, Path().iterdir()))


def test_the_command_draws_a_world():
    assert CliRunner().invoke(app, [*COMMANDS[0], "--plot-world", "world.svg"]).exit_code == 0
    assert "Tweety" in texts("world.svg")


@pytest.mark.parametrize(
    ("module", "command", "extra"),
    [
        ("matplotlib", [*COMMANDS[0], "--plot", "plot.png"], "plot"),
        ("fastapi", ["serve"], "web"),
        (
            "distributed",
            ["batch", "none.jsonl", "--out", "out", "--scheduler", "tcp://127.0.0.1:1"],
            "cluster",
        ),
    ],
)
def test_a_missing_extra_says_what_to_install(monkeypatch, module, command, extra):
    Path("none.jsonl").touch()
    monkeypatch.setitem(sys.modules, module, None)
    result = CliRunner().invoke(app, command)
    assert result.exit_code == 2
    assert f"pip install 'construal[{extra}]'" in result.stderr
