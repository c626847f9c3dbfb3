"""`construal prove`."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated

import typer

import construal
from construal import reports
from construal.cli import options, output
from construal.cli.console import print_notes, reporting


def prove(
    ask: Annotated[list[str], options.repeated("SENTENCE", "A statement or yes/no question to judge.")],
    premises: Annotated[list[str] | None, typer.Argument(metavar="PREMISE", help="What is known.")] = None,
    file: Annotated[list[Path] | None, options.repeated("PATH", "A text file of more premises.")] = None,
    theory: options.Theory = "finite",
    lexicon: options.Lexicon = None,
    latex: output.Latex = False,
    as_json: output.AsJson = False,
) -> None:
    """Say what follows from some premises, without sampling.

    \b
    Example:
      construal prove "Every cat purrs." "Tom is a cat." --ask "Tom purrs."
    """
    with reporting():
        form = output.form(as_json, latex, False)
        proofs = construal.prove(options.premises(premises, file), ask, theory, lexicon=lexicon)
        if form == "json":
            text = json.dumps(reports.serialize_proofs(proofs, include_counter_examples=True))
        elif form == "latex":
            text = proofs.to_latex()
        else:
            text = "\n".join(line for proof in proofs for line in _format_proof(proof))
    print(text, flush=True)
    print_notes(proofs)


def _format_proof(proof: construal.Proof) -> Iterator[str]:
    yield proof.sentence
    yield f"   {proof.verdict}{', by these premises:' if proof.premises_used else ''}"
    yield from (f"      {premise}" for premise in proof.premises_used)
    if proof.verdict == "open" and proof.counter_example:
        yield "   It is false in this world:"
        yield from (f"      {fact}" for fact in proof.counter_example)
