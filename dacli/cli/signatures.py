"""Give a command function the flat list of options that Typer reads."""

import sys
from collections.abc import Callable
from contextlib import nullcontext
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, get_args

from typer import Option

from dacli.cli import options as o
from dacli.cli.console import Bars
from dacli.cli.groups import Group
from dacli.core.progress import shown_by


def _common(
    jobs: o.Jobs = None,
    debug: o.Debug = False,
    # Scripts pass these to every command alike, so one with no use for them still takes them.
    workdir: Annotated[str | None, Option("--workdir", "-w", hidden=True)] = None,
    seed: Annotated[int | None, Option(hidden=True)] = None,
) -> None:
    """Holds the options that every command takes."""


def with_all_options(command: Callable[..., None]) -> Callable[..., None]:
    """Spell out the command's groups of options, and add the common ones."""
    own = signature(command).parameters
    groups = {
        name: mark.build
        for name, parameter in own.items()
        for mark in get_args(parameter.annotation)
        if isinstance(mark, Group)
    }
    flat: dict[str, Parameter] = {}
    for name, parameter in own.items():
        flat |= signature(groups[name]).parameters if name in groups else {name: parameter}
    for name, parameter in signature(_common).parameters.items():
        flat.setdefault(name, parameter)

    def call(**given: Any) -> None:
        from dacli.core.parallel import use_jobs

        for name, build in groups.items():
            given[name] = build(*(given[option] for option in signature(build).parameters))
        with use_jobs(given["jobs"]), shown_by(Bars()) if sys.stderr.isatty() else nullcontext():
            command(**{name: given[name] for name in own})

    call.__doc__ = command.__doc__
    by_keyword = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in flat.values()]
    call.__signature__ = Signature(by_keyword)  # type: ignore[attr-defined]
    return call
