"""`construal fit`."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer

import construal
from construal import InputError
from construal.cli import games, options, output
from construal.cli.console import print_remarks, reporting


def fit(
    table: games.Table,
    trials: Annotated[
        Path,
        typer.Argument(metavar="TRIALS.csv", help="The columns role, world, utterance and perhaps count."),
    ],
    free: Annotated[
        list[str] | None,
        options.repeated(
            "NAME[=LOW:HIGH]",
            "A number to fit: alpha (the default), lapse, cost, prior or truth, or one entry, as in "
            "cost_some.",
        ),
    ] = None,
    alpha: Annotated[
        float | None, typer.Option(metavar="A", help="Its value where it is not free. The default is 1.")
    ] = None,
    depth: Annotated[int, typer.Option(metavar="N", help="The trials are of Ln and Sn.")] = 1,
    prior: games.Prior = None,
    cost: games.Cost = None,
    lapse: Annotated[
        float | None,
        typer.Option(metavar="RATE", help="Fix the lapse rate. By default it is fitted if needed."),
    ] = None,
    column: Annotated[
        list[str] | None,
        options.repeated(
            "NAME=COLUMN", "The column for role, world, utterance, count, rating or participant."
        ),
    ] = None,
    rating: Annotated[
        list[str] | None,
        options.repeated("OPTION=COLUMN", "In a wide table, the column that rates an option."),
    ] = None,
    choice: Annotated[
        list[str] | None,
        options.repeated("GIVEN=COLUMN", "In a wide table, a column of choices for a world or utterance."),
    ] = None,
    label: Annotated[
        list[str] | None,
        options.repeated("NAME.CODE=LABEL", "The label for a code in the table, as in utterance.1=some."),
    ] = None,
    agent: Annotated[
        str | None, typer.Option(metavar="ROLE", help="Whose trials they all are: speaker or listener.")
    ] = None,
    where: Annotated[
        list[str] | None, options.repeated("COLUMN=LABEL", "Use only the rows with this label.")
    ] = None,
    scale: Annotated[
        tuple[float, float], typer.Option(metavar="LOW HIGH", help="The ends of the ratings' slider.")
    ] = (0, 1),
    drop_missing: Annotated[
        bool, typer.Option("--drop-missing", help="Leave out rows with a missing cell.")
    ] = False,
    by: Annotated[
        list[str] | None, options.repeated("NAME=COLUMN", "Fit a number apart for each label of a column.")
    ] = None,
    participants: Annotated[
        list[str] | None,
        options.repeated("NAME[=COLUMN]", "A number that varies from person to person. It implies --nuts."),
    ] = None,
    nuts: Annotated[bool, typer.Option("--nuts", help="Sample the posterior.")] = False,
    draws: Annotated[int, typer.Option(metavar="N", help="The draws in each of four chains.")] = 1000,
    target_accept: Annotated[
        float, typer.Option(metavar="P", help="Raise it towards 1 if steps diverge.")
    ] = 0.85,
    seed: options.Seed = 0,
    explain: Annotated[bool, typer.Option("--explain", help="Show the model beside the data.")] = False,
    plot: output.Plot = None,
    bars: output.Bars = None,
    latex: output.Latex = False,
    as_json: output.AsJson = False,
) -> None:
    """Fit a truth table's game to what people said and understood.

    \b
    Example:
      construal fit objects.csv trials.csv --free alpha --free cost_blue
    """
    with reporting() as progress:
        form = output.form(as_json, latex, bars)
        columns: dict[str, Any] = {}
        for name, own in options.pairs(column, "column", "NAME=COLUMN"):
            role, _, name = name.lower().rpartition(".")
            (columns.setdefault(role, {}) if role else columns)[name] = own or None
        game = games.read_game(table, prior, cost, 1 if alpha is None else alpha)
        labels = [*game.variables["world"], *game.variables["utterance"]]
        result = construal.fit(
            game,
            trials,
            None if not free and alpha is None else _ranges(free or [], labels),
            method="nuts" if nuts else None,
            by=dict(options.pairs(by, "by", "NAME=COLUMN")),
            participants=_parse_participants(participants or []),
            lapse=lapse,
            agent=agent,
            depth=depth,
            columns=columns,
            ratings=_group_pairs(rating, "rating", "OPTION=COLUMN"),
            choices=_group_pairs(choice, "choice", "GIVEN=COLUMN"),
            labels=_parse_labels(label),
            where=_group_pairs(where, "where", "COLUMN=LABEL"),
            scale=scale,
            drop_missing=drop_missing,
            draws=draws,
            target_accept=target_accept,
            seed=seed,
            progress=progress,
        )
        text = _as_json(result, explain) if as_json else _as_text(result, explain, form)
    print(text, flush=True)
    print_remarks(result.notes)
    output.save_plot(result, plot)


def _group_pairs(arguments: list[str] | None, option: str, metavar: str) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for key, value in options.pairs(arguments, option, metavar):
        groups.setdefault(key, []).append(value)
    return groups


def _parse_labels(arguments: list[str] | None) -> dict[str, dict[str, str]]:
    labels: dict[str, dict[str, str]] = {}
    for key, label in options.pairs(arguments, "label", "NAME.CODE=LABEL"):
        name, separator, code = key.partition(".")
        if not separator:
            raise InputError(f"Write --label {key}={label} as NAME.CODE=LABEL, as in utterance.1=some.")
        labels.setdefault(name.lower(), {})[code] = label
    return labels


def _parse_participants(arguments: list[str]) -> dict[str, str]:
    pairs = [
        argument.rsplit("=", 1) if "=" in argument else [argument, "participant"] for argument in arguments
    ]
    return {name.strip(): column.strip() for name, column in pairs}


def _ranges(written: list[str], labels: Collection[str]) -> dict[str, Any]:
    ranges: dict[str, Any] = {}
    for item in written:
        # A label may hold a comma or an equals sign.
        whole = any(label in item and ("," in label or "=" in label) for label in labels)
        for one in [item] if whole or "[" in item else item.split(","):
            name, equals, ends = one.rpartition("=")
            if not equals or (whole and ":" not in ends):
                ranges[one.strip()] = None
                continue
            try:
                low, high = (float(end) if end.strip() else None for end in ends.split(":"))
            except ValueError:
                raise InputError(f"Write --free {one} with a range, as in {name}=0:1 or {name}=0:.") from None
            ranges[name.strip()] = low, high
    return ranges


def _as_text(result: construal.Fit, explain: bool, form: output.Form) -> str:
    parts = [result.to_latex() if form == "latex" else result.to_text(notes=False)]
    if explain:
        parts.append(output.frame(result.table, 2, form, "{:.4g}"))
    if isinstance(result, construal.Posterior) and len(result.participants):
        parts.append(output.frame(result.participants, 0, form, "{:.4g}"))
    return "\n\n".join(parts)


def _as_json(result: construal.Fit, explain: bool) -> str:
    cells = (
        {"table": json.loads(result.table.to_json(orient="records", double_precision=15))} if explain else {}
    )
    return json.dumps(result.to_dict() | cells)
