"""`construal rsa`."""

import json
import sys
from typing import Annotated, Any

import typer

from construal import reports
from construal.cli import games, output
from construal.cli.console import reporting
from construal.display.tables import COLUMNS_SHOWN, ROWS_SHOWN
lazy from construal.rsa import Labelled


def rsa(
    table: games.Table,
    alpha: Annotated[float, typer.Option(metavar="A", help="The speakers' rationality, from 0 to inf.")] = 1,
    depth: Annotated[
        int, typer.Option(metavar="N", help="Show Ln and Sn. At 0, show the literal listener.")
    ] = 1,
    prior: games.Prior = None,
    cost: games.Cost = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show every table, from truth upwards.")] = False,
    plot: output.Plot = None,
    bars: output.Bars = None,
    latex: output.Latex = False,
    as_json: output.AsJson = False,
) -> None:
    """Compute the pragmatic listener and speaker for a truth table.

    \b
    Example:
      construal rsa scalar.csv --alpha 2 --prior 1,2,1 --cost all=0.5
    """
    with reporting():
        form = output.form(as_json, latex, bars)
        game = games.read_game(table, prior, cost, alpha)
        results = {"listener": game.listener(depth=depth)}
        if depth:
            results["speaker"] = game.speaker(depth=depth)
        tables = game.explain(depth=depth) if explain else results
        if form == "json":
            report: dict[str, Any] = {"speaker": {}} | {role: one.to_dict() for role, one in results.items()}
            if explain:
                report["explanation"] = {title: reports.table(part) for title, part in tables.items()}
            print(json.dumps(dict(sorted(report.items()))), flush=True)
        else:
            print("\n\n".join(_as_text(part, form) for part in tables.values()), flush=True)
        for result in results.values():
            for reason in reports.undefined_rows(result):
                print(f"Warning: {reason}", file=sys.stderr)
    if explain:
        output.save_plot(tables, plot)
    else:
        output.save_plot(game, plot, depth=depth)


def _as_text(table: Labelled, form: output.Form) -> str:
    if form == "latex":
        return table.to_latex()
    # Bars would cost a large table its middle.
    small = len(table.array) <= ROWS_SHOWN and table.array[0].size <= COLUMNS_SHOWN
    return table.to_bars() if form == "bars" and small else table.to_text()
