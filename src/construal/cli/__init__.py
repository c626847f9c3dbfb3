"""The command line."""

from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from construal import __version__
from construal.cli.batch import batch
from construal.cli.fit import fit
from construal.cli.infer import infer
from construal.cli.interpret import interpret
from construal.cli.learn import learn
from construal.cli.prove import prove
from construal.cli.rsa import rsa
from construal.cli.serve import serve
from construal.cli.streams import escape_output


class _EscapingGroup(TyperGroup):
    def main(self, *args: Any, **kwargs: Any) -> Any:
        with escape_output():
            return super().main(*args, **kwargs)


app = typer.Typer(
    cls=_EscapingGroup,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(infer)
app.command()(prove)
app.command()(interpret)
app.command()(rsa)
app.command()(fit)
app.command()(learn)
app.command()(batch)
app.command()(serve)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"construal {__version__}")
        raise typer.Exit


@app.callback()
def main(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """What English sentences should lead someone to believe, as probabilities."""
