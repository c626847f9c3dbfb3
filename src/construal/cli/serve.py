"""`construal serve`."""

from typing import Annotated

import typer

from construal.cli.console import reporting
from construal.extras import require
lazy from construal.web import server


def serve(
    port: Annotated[
        int,
        typer.Option(metavar="N", min=0, max=65535, help="The port to listen on. 0 takes any that is free."),
    ] = 8000,
) -> None:
    """Run the playground, for a browser on this machine.

    \b
    Example:
      construal serve --port 8080
    """
    with reporting():
        require("web", "The playground")

        listener = server.listen(port)
    address = "http://{}:{}/".format(*listener.getsockname())
    server.run(listener, lambda: print(f"The playground is at {address} (Ctrl+C stops it)", flush=True))
