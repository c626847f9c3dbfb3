"""The examples in the README and the manual. Sampled numbers may differ a little from those shown."""

import doctest
import math
import re
import shlex
from pathlib import Path

import pytest
import typer
from typer.testing import CliRunner

import construal
from construal import ParseError, limits
from construal.cli import app
from construal.english import load_lexicon, read
from construal.rsa import gallery

ROOT = Path(__file__).parent.parent
PAGES = {path.name: path for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}
EXACT = "rsa.md", "rsa-models.md", "truth-tables.md", "gallery.md"
DECIMAL = re.compile(r"-?\d+\.\d+")


def text_of(page):
    return PAGES[page].read_text("utf-8")


def blocks(page, language):
    """Each fenced block's file name, if it has one, and its text."""
    return re.findall(rf"^```{language} ?(\S*)\n(.*?)^```", text_of(page), re.MULTILINE | re.DOTALL)


def agrees(shown, printed, page):
    if page in EXACT:
        return shown == printed
    numbers = zip(DECIMAL.findall(shown), DECIMAL.findall(printed), strict=False)
    same_words = DECIMAL.sub("", shown) == DECIMAL.sub("", printed)
    return same_words and all(
        math.isclose(float(a), float(b), abs_tol=0.021, rel_tol=0.005) for a, b in numbers
    )


class Checker(doctest.OutputChecker):
    def __init__(self, page):
        self.page = page

    def check_output(self, want, got, optionflags):
        return agrees(want, got, self.page)


@pytest.fixture
def files(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in blocks(page, "(?:text|toml|csv)"):
        Path(name).write_text(text, "utf-8")


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "pycon")])
def test_python_examples(page, files):
    source = "\n".join(text for _, text in blocks(page, "pycon"))
    results = doctest.DocTestRunner(Checker(page)).run(
        doctest.DocTestParser().get_doctest(source, {}, page, page, 0)
    )
    assert results.attempted
    assert not results.failed


@pytest.mark.parametrize("page", [page for page in PAGES if blocks(page, "console")])
def test_commands(page, files):
    for _, transcript in blocks(page, "console"):
        for example in re.split(r"^\$ construal ", transcript, flags=re.MULTILINE)[1:]:
            command, _, shown = example.partition("\n")
            result = CliRunner().invoke(app, shlex.split(command))
            assert agrees(shown, result.stderr if result.exit_code else result.stdout, page), result.output


@pytest.mark.parametrize(
    ("sentence", "form"), re.findall(r"\| ([^|\n]+) \| `(.+)` \|$", text_of("english.md"), re.MULTILINE)
)
def test_the_table_of_constructions(sentence, form):
    assert str(read([], [sentence], load_lexicon()).forms[0]) == form


@pytest.mark.parametrize(
    "sentence",
    re.findall(r"\| ([^|\n]+[.?]) \|$", text_of("english.md").partition("not covered")[2], re.MULTILINE),
)
def test_the_table_of_what_is_not_covered(sentence):
    with pytest.raises(ParseError):
        read([], [sentence], load_lexicon())


@pytest.mark.parametrize("name", [name for name in vars(limits) if name.isupper()])
def test_each_limit_is_stated(name):
    value = getattr(limits, name)
    assert f" {value:,}" in text_of("limits.md").replace(" MB", ",000,000")


def test_the_gallery_page_lists_every_model():
    assert sorted(re.findall(r"^\| `(\w+)`", text_of("gallery.md"), re.MULTILINE)) == gallery.__all__


def anchors(path):
    prose = re.sub(r"^```.*?^```", "", path.read_text("utf-8"), flags=re.MULTILINE | re.DOTALL)
    headings = re.findall(r"^#+ (.+)", prose, re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_to_files_and_headings(page):
    def is_broken(target):
        file, _, anchor = target.partition("#")
        path = PAGES[page].parent / file if file else PAGES[page]
        return not path.exists() or (anchor and anchor not in anchors(path))

    targets = re.findall(r'(?:\]\(|src=")([^)"]+)', re.sub(r"`.*?`", "", text_of(page)))
    assert [target for target in targets if "://" not in target and is_broken(target)] == []


def listed_under(heading):
    """The names in the first column of the tables in that section of the API page."""
    section = text_of("api.md").partition(f"\n## {heading}\n")[2].partition("\n## ")[0]
    cells = re.findall(r"^\| (`.*?) \|", section, re.MULTILINE)
    return sorted(name for cell in cells for name in re.findall(r"`(\w+)`", cell))


@pytest.mark.parametrize("module", [construal, construal.logic, construal.rsa])
def test_the_api_page_lists_every_public_name(module):
    assert listed_under(f"`{module.__name__}`") == sorted(module.__all__)


def test_the_api_page_lists_every_command():
    assert listed_under("Commands") == sorted(typer.main.get_command(app).commands)
