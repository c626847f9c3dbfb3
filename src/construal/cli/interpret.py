"""`construal interpret`."""

import json
from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import Annotated

import typer

import construal
from construal import reports
from construal.cli import options, output
from construal.cli.console import print_notes, reporting
from construal.cli.options import repeated
from construal.display.shown import tables_of
from construal.display.tables import aligned
from construal.display.terminal import listing
lazy from construal.interpretation.results import Result


def interpret(
    utterance: Annotated[str, typer.Argument(metavar="UTTERANCE", help="What the speaker said.")],
    ask: Annotated[list[str], repeated("SENTENCE", "A sentence to judge, or a question of degree.")],
    given: Annotated[list[str] | None, repeated("SENTENCE", "What both already know.")] = None,
    file: Annotated[list[Path] | None, repeated("PATH", "A text file of more that both know.")] = None,
    alternative: Annotated[
        list[str] | None, repeated("SENTENCE", "What else she could say, in place of the scale-mates.")
    ] = None,
    question: Annotated[list[str] | None, repeated("QUESTION", "The question under discussion.")] = None,
    seen: Annotated[
        list[str] | None, repeated("QUESTION", "A yes/no question whose answer is all she has seen.")
    ] = None,
    informed: Annotated[
        float | None,
        typer.Option(metavar="P", help="The chance that she has seen everything: 1, or 0 with --seen."),
    ] = None,
    alpha: Annotated[float, typer.Option(metavar="A", help="How strongly she prefers what is useful.")] = 4,
    cost: Annotated[
        list[str] | None, repeated("[SENTENCE=]C", "The utterance's cost, by default 0.5, or another's.")
    ] = None,
    depth: Annotated[int, typer.Option(metavar="N", help="The number of speakers below the listener.")] = 1,
    resolved_at_l0: Annotated[
        list[str] | None,
        repeated(
            "LATENT", "Not passed up: adjectives, quantifiers, senses, scope or a word.", "--resolved-at-l0"
        ),
    ] = None,
    theory: options.Theory = "finite",
    lexicon: options.Lexicon = None,
    learn: options.Learn = None,
    tolerance: options.Tolerance = 0.005,
    seed: options.Seed = 0,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the alternatives, and why some worlds lost probability.")
    ] = False,
    plot: output.Plot = None,
    bars: output.Bars = None,
    latex: output.Latex = False,
    as_json: output.AsJson = False,
) -> None:
    """Say what a listener should believe on hearing a sentence.

    \b
    Example:
      construal interpret "Some students passed." --ask "All students passed."
    """
    with reporting() as progress:
        form = output.form(as_json, latex, bars)
        answers = construal.interpret(
            utterance,
            ask,
            options.premises(given, file),
            seed,
            alternatives=alternative or None,
            question=question or (),
            seen=seen or (),
            informed=informed,
            alpha=alpha,
            cost=dict(_cost(entry, utterance) for entry in cost or []),
            depth=depth,
            resolved_at_l0=resolved_at_l0 or (),
            theory=theory,
            tolerance=tolerance,
            lexicon=options.words(lexicon, learn, seed, progress),
            progress=progress,
            explain=explain,
        )
    if form == "json":
        print(json.dumps(reports.interpreted(answers)), flush=True)
    else:
        print(answers.to_latex() if latex else _as_text(utterance, answers, form == "bars"), flush=True)
    print_notes(answers)
    output.save_plot(answers, plot)


def _cost(entry: str, utterance: str) -> tuple[str, float]:
    sentence, _, number = entry.rpartition("=")
    try:
        return sentence or utterance, float(number)
    except ValueError:
        raise construal.InputError(
            f"--cost takes a number, or a sentence, “=” and a number, not “{entry}”."
        ) from None


def _as_text(utterance: str, answers: Sequence[Result], bars: bool) -> str:
    first = answers[0]
    lines = [utterance] * bool(first.readings) + [
        f"   reading {place} (literal {one.literal:.2f}, pragmatic {one.probability:.2f}): {one.logical_form}"
        for place, one in enumerate(first.readings, 1)
    ]
    for answer in answers:
        heading = answer.title if isinstance(answer, construal.DegreeInterpretation) else answer.sentence
        lines += [heading, _as_bars(answer) if bars else indent(str(answer), "   ")]
    return "\n".join([*lines, *(["", str(first.explanation)] if first.explanation else [])])


def _as_bars(answer: Result) -> str:
    (table,) = tables_of(answer)
    if isinstance(answer, construal.Interpretation):
        return listing(table, table.rows[0])
    return indent(aligned([table.header, *([cell.text for cell in row] for row in table.rows)]), "   ")
