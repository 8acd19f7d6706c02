"""A command's options and arguments, declared by the annotations of its function."""

from inspect import Parameter
from pathlib import Path
from types import UnionType
from typing import Any, Literal, get_args, get_origin

import click

_TYPES = {str: click.STRING, int: click.INT, float: click.FLOAT, Path: click.Path(path_type=Path)}


class Option:
    """Marks an option. Without `flags` it takes the parameter's name."""

    def __init__(
        self,
        *flags: str,
        metavar: str | None = None,
        min: int | None = None,
        max: int | None = None,
        **more: Any,
    ) -> None:
        self.flags, self.metavar, self.range, self.more = flags, metavar, (min, max), more

    def declare(self, parameter: Parameter) -> click.Parameter:
        kind, is_list = _value_type(parameter)
        flags = self.flags or [f"--{parameter.name.replace('_', '-')}"]
        if kind is bool:
            return click.Option([parameter.name, *flags], is_flag=True, **self.more)
        return click.Option(
            [parameter.name, *flags],
            type=_click_type(kind) if self.range == (None, None) else _Whole(*self.range),
            multiple=is_list,
            default=parameter.default,
            metavar=self.metavar,
            show_default=True,
            show_envvar=True,
            callback=_as_declared,
            **self.more,
        )


class Argument:
    """Marks a positional argument."""

    def __init__(self, *, metavar: str, help: str) -> None:
        self.metavar, self.help = metavar, help

    def declare(self, parameter: Parameter) -> click.Parameter:
        kind, is_list = _value_type(parameter)
        required = parameter.default is Parameter.empty
        return click.Argument(
            [parameter.name],
            type=_click_type(kind),
            nargs=-1 if is_list else 1,
            required=required,
            metavar=(self.metavar if required else f"[{self.metavar}]") + "..." * is_list,
            help=self.help,
            callback=_as_declared,
        )


class _Whole(click.IntRange):
    name = "whole number"


def mark_of(parameter: Parameter) -> Option | Argument:
    return get_args(parameter.annotation)[1]


def _value_type(parameter: Parameter) -> tuple[Any, bool]:
    """Return the type of one value, and whether the parameter takes a list of them."""
    kind = get_args(parameter.annotation)[0]
    if isinstance(kind, UnionType):
        kind, _none = get_args(kind)
    return (get_args(kind)[0], True) if get_origin(kind) is list else (kind, False)


def _click_type(kind: Any) -> Any:
    return click.Choice(get_args(kind)) if get_origin(kind) is Literal else _TYPES[kind]


def _as_declared(_context: click.Context, _parameter: click.Parameter, value: object) -> object:
    return (list(value) or None) if isinstance(value, tuple) else value
