from typing import Annotated

import typer

from dacli.cli import options
from dacli.cli.console import write
from dacli.core.version import __version__


def overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    debug: options.Debug = False,
) -> None:
    """Label one domain's data from another domain's labels, and give an honest account of it.

    \b
    Example:
      dacli demo
      dacli run ./pictures --source sketch --target painting --method ot
    """
    if context.invoked_subcommand is None:
        write(f"dacli {__version__}\n" if version else context.get_help() + "\n")
