"""Give a command function the flat list of options that Typer reads, and the common guards."""

import re
import sys
from collections.abc import Callable
from contextlib import ExitStack
from inspect import Parameter, Signature, signature
from typing import Annotated, Any, get_args

from typer import Option

from dacli.cli import options as o
from dacli.cli.console import Bars
from dacli.cli.groups import Group
from dacli.core.progress import shown_by

_OUTPUTS = ("output", "plot")
"""The parameters that name a file to write."""
_NAMES_A_PATH = re.compile(r"PATH|FILE|FOLDER|\.yaml")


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

        read = [text for name in flat for text in _paths_read(flat[name], given[name])]
        for name, build in groups.items():
            given[name] = build(*(given[option] for option in signature(build).parameters))
        workdir = given["workdir"] if "workdir" in own else None
        with ExitStack() as stack:
            stack.enter_context(use_jobs(given["jobs"]))
            if sys.stderr.isatty():
                stack.enter_context(shown_by(Bars()))
            # `clean` is what this keeps waiting.
            if workdir and command.__name__ != "clean":
                from dacli.store.locks import using

                stack.enter_context(using(workdir))
            for output in filter(None, map(given.get, _OUTPUTS)):
                from dacli.pipeline.outputs import require_harmless

                require_harmless(output, read, given.get("reading"), workdir)
            command(**{name: given[name] for name in own})

    call.__doc__ = command.__doc__
    by_keyword = [parameter.replace(kind=Parameter.KEYWORD_ONLY) for parameter in flat.values()]
    call.__signature__ = Signature(by_keyword)  # type: ignore[attr-defined]
    return call


def _paths_read(parameter: Parameter, value: object) -> list[str]:
    """Return the values of a parameter whose placeholder in the help shows that it takes paths."""
    metavars = (getattr(mark, "metavar", None) or "" for mark in get_args(parameter.annotation))
    if parameter.name in _OUTPUTS or not value or not any(map(_NAMES_A_PATH.search, metavars)):
        return []
    return list(map(str, value if isinstance(value, list | tuple) else [value]))
