"""`construal infer`."""

import json
import math
from pathlib import Path
from typing import Annotated

import typer

import construal
from construal import reports
from construal.cli import options, output
from construal.cli.console import print_notes, reporting
from construal.display.terminal import bar
lazy from construal.logic.terms import Ambiguous


def infer(
    ask: Annotated[list[str], options.repeated("SENTENCE", "A statement or yes/no question to judge.")],
    premises: Annotated[list[str] | None, typer.Argument(metavar="PREMISE", help="What is known.")] = None,
    file: Annotated[list[Path] | None, options.repeated("PATH", "A text file of more premises.")] = None,
    theory: options.Theory = "finite",
    lexicon: options.Lexicon = None,
    learn: options.Learn = None,
    tolerance: options.Tolerance = 0.005,
    seed: options.Seed = 0,
    explain: Annotated[
        bool, typer.Option("--explain", help="Show the logical forms, and a counter-example.")
    ] = False,
    plot_world: Annotated[Path | None, output.plot_option("Save a picture of one sampled world")] = None,
    plot: output.Plot = None,
    bars: output.Bars = None,
    latex: output.Latex = False,
    as_json: output.AsJson = False,
) -> None:
    """Say how likely a sentence is, given some premises.

    \b
    Example:
      construal infer "Most birds fly." "Tweety is a bird." --ask "Tweety flies."
    """
    with reporting() as progress:
        form = output.form(as_json, latex, bars)
        given = options.premises(premises, file)
        words = options.words(lexicon, learn, seed, progress)
        answers = construal.infer(
            given, ask, theory, tolerance, seed, lexicon=words, progress=progress, explain=explain
        )
    if form == "json":
        print(json.dumps(reports.inferred(answers, given if explain else None)), flush=True)
    else:
        print(answers.to_latex() if latex else _as_text(given, answers, explain, form == "bars"), flush=True)
    print_notes(answers)
    output.save_plot(answers, plot)
    if plot_world:
        with reporting() as progress:
            world = construal.sample_world(given, ask, theory, seed, lexicon=words, progress=progress)
        output.save_plot(world, plot_world)


def _as_text(premises: list[str], answers: list[construal.Answer], explain: bool, bars: bool) -> str:
    lines = []
    for number, (text, form) in enumerate(zip(premises, answers[0].premises, strict=True), 1):
        if shown := _forms(text, form, answers[0], explain):
            lines += [f"{number}. {text}", *shown]
    for answer in answers:
        lines += [answer.sentence, *_forms(answer.sentence, answer.logical_form, answer, explain)]
        size = f", with {answer.population} anonymous individuals" if answer.population else ""
        lines.append(f"   probability {answer}{size}")
        lines += [f"   {bar(answer.probability, 40)}"] * bars
        if answer.counter_example:
            lines += ["   It is false in this world:", *(f"      {fact}" for fact in answer.counter_example)]
    return "\n".join(lines)


def _forms(sentence: str, form: object, answer: construal.Answer, explain: bool) -> list[str]:
    """An ambiguous sentence's readings are shown whether or not an explanation is wanted."""
    if not isinstance(form, Ambiguous):
        return [f"   {form}"] if explain else []
    chances = {r.logical_form: r.probability for r in answer.readings if r.sentence == sentence}
    shown = {
        reading: "?" if math.isnan(chances[reading]) else f"{chances[reading]:.2f}"
        for reading in form.readings
    }
    return [
        f"   reading {number} ({chance}): {reading}"
        for number, (reading, chance) in enumerate(shown.items(), 1)
    ]
