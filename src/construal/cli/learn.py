"""`construal learn`."""

import json
from pathlib import Path
from typing import Annotated, Any

import typer

import construal
from construal import InputError
from construal.cli import options, output
from construal.cli.console import print_remarks, reporting


def learn(
    table: Annotated[
        Path, typer.Argument(metavar="TABLE.csv", help="A header, then a row for each individual.")
    ],
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="The column of classes to predict.")
    ] = None,
    predict: Annotated[
        Path | None, typer.Option(metavar="NEW.csv", help="More individuals, to classify.")
    ] = None,
    cosine: Annotated[
        list[str] | None,
        options.repeated("WORD,WORD", "Show the cosine between two columns or classes."),
    ] = None,
    categorical: Annotated[
        list[str] | None, options.repeated("COLUMN", "A column of numbers that stand for classes.")
    ] = None,
    ignore: Annotated[list[str] | None, options.repeated("COLUMN", "A column to leave out.")] = None,
    seed: options.Seed = 0,
    plot: output.Plot = None,
    bars: output.Bars = None,
    latex: output.Latex = False,
    as_json: output.AsJson = False,
) -> None:
    """Learn words from a table of individuals, and classify others.

    With nothing to predict or compare, it shows the cosine of each class of the target with each other word.

    \b
    Example:
      construal learn people.csv --target sex --predict new.csv
    """
    with reporting() as progress:
        form = output.form(as_json, latex, bars)
        meanings = construal.learn(
            table, target, categorical=categorical or (), ignore=ignore or (), seed=seed, progress=progress
        )
        notes, lines, report, shown = list(meanings.notes), [], dict[str, Any](), list[Any]()
        if predict:
            chances = meanings.predict(predict, progress=progress)
            notes += chances.attrs["notes"]
            chances.index += 1
            shown.append(chances)
            if as_json:
                labels, rows = list(map(str, chances.columns)), chances.to_numpy().tolist()
                report["predictions"] = [dict(zip(labels, row, strict=True)) for row in rows]
            else:
                lines.append(output.frame(chances, chances.shape[1], form, "{:.3f}", index="row"))
        pairs = list(map(_pair, cosine or [])) or ([] if predict else _pairs_with_target(meanings))
        cosines = {pair: meanings.cosine(*pair) for pair in pairs}
        for pair, found in cosines.items():
            low, high = found.interval()
            report.setdefault("cosines", []).append(
                {"words": pair, "mean": found.mean, "interval": [low, high]}
            )
            line = f"cosine({', '.join(pair)}) = {found.mean:z.2f}, 95% between {low:z.2f} and {high:z.2f}"
            lines += [line] * (not latex)
        lines += [construal.Results(cosines.values()).to_latex()] if latex and cosines else []
    print(json.dumps(report) if as_json else "\n".join(lines), flush=True)
    print_remarks(notes)
    output.save_plot([*shown, *cosines.values()] if predict or cosine else meanings, plot)


def _pair(written: str) -> tuple[str, str]:
    first, comma, second = written.partition(",")
    if not comma:
        raise InputError(f"Write --cosine as two words with a comma between, not {written!r}.")
    return first.strip(), second.strip()


def _pairs_with_target(meanings: construal.Meanings) -> list[tuple[str, str]]:
    if meanings.target is None:
        raise InputError("Say what to show, with --target, --predict or --cosine.")
    own = [title for title in meanings.words if meanings.target in (title, title.rpartition("=")[0])]
    return [(one, other) for one in own for other in meanings.words if other not in own]
