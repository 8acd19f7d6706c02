from typing import Annotated

from typer import Argument

from dacli.cli import options as o
from dacli.cli.console import show


def methods(
    name: Annotated[
        str | None, Argument(metavar="NAME", help="A method or classifier to describe in full.")
    ] = None,
    form: o.Format = "table",
) -> None:
    """List the methods and classifiers, with their parameters.

    \b
    Example:
      dacli methods
      dacli methods ot
    """
    from dacli.report.catalogue import catalogue_result, entry_result

    show(catalogue_result() if name is None else entry_result(name), form)
