from typing import Annotated

import click

from dacli.cli import options
from dacli.cli.console import write
from dacli.cli.parameters import Option
from dacli.core.version import __version__


def overview(
    version: Annotated[bool, Option("--version", help="Show the version.")] = False,
    debug: options.Debug = False,
) -> None:
    """Label one domain's data from another domain's labels, and give an honest account of it.

    \b
    Example:
      dacli demo
      dacli run ./pictures --source sketch --target painting --method ot
    """
    help_without_command(f"dacli {__version__}" if version else None)


def help_without_command(instead: str | None = None) -> None:
    """Print a group's help, unless one of its commands follows."""
    context = click.get_current_context()
    if context.invoked_subcommand is None:
        write(f"{instead or context.get_help()}\n")
