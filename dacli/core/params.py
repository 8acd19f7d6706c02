"""Parameters that are declared once, for parsing, checking, help and docs alike."""

import inspect
import math
import operator
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import cache
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

from dacli.core.errors import InputError, unknown_name

Value = TypeVar("Value", bound=bool | int | float | str | None)

AUTO = "auto"

_BOUNDS = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le}
_SWITCH = dict.fromkeys(("true", "yes", "on", "1"), True) | dict.fromkeys(
    ("false", "no", "off", "0"), False
)


class Parameter(NamedTuple):
    """A declared parameter, of its default's type. The default None is a number left to `auto`."""

    default: bool | int | float | str | None
    doc: str
    bounds: Mapping[str, float]
    choices: tuple[str, ...]

    @property
    def allowed(self) -> str:
        """The values it takes, in words."""
        if isinstance(self.default, bool):
            return "true or false"
        if isinstance(self.default, str):
            return " or ".join(self.choices) or "text"
        kind = "a whole number" if isinstance(self.default, int) else "a number"
        limits = " and ".join(f"{sign} {limit:g}" for sign, limit in self.bounds.items())
        return f"{kind} {limits}".strip() + (f", or {AUTO}" if self.default is None else "")

    def convert(self, value: object) -> bool | int | float | str | None:
        """Return `value`, or the text of it, as the declared type; None if it is not allowed."""
        text = str(value).strip()
        if isinstance(self.default, bool):
            return _SWITCH.get(text.lower())
        if isinstance(self.default, str):
            return text if text in self.choices or not self.choices else None
        try:
            number = float(text)
        except ValueError:
            return None
        within = all(_BOUNDS[sign](number, limit) for sign, limit in self.bounds.items())
        if not within or not math.isfinite(number):
            return None
        if isinstance(self.default, int):
            return int(number) if number.is_integer() else None
        return number


def param(
    default: Value,
    doc: str,
    *,
    gt: float | None = None,
    ge: float | None = None,
    lt: float | None = None,
    le: float | None = None,
    choices: tuple[str, ...] = (),
) -> Value:
    """Declare a field of a `Configurable` dataclass with its meaning and range."""
    given = zip(_BOUNDS, (gt, ge, lt, le), strict=True)
    bounds = {sign: limit for sign, limit in given if limit is not None}
    return field(default=default, metadata={"declared": Parameter(default, doc, bounds, choices)})


@dataclass(frozen=True, kw_only=True)
class Configurable:
    """A method or classifier: a name, a docstring for users, and `param` fields."""

    name: ClassVar[str]

    def __post_init__(self) -> None:
        for key, declared in self.parameters().items():
            given = getattr(self, key)
            value = declared.convert(given)
            if value is None and not (declared.default is None and given in (None, AUTO)):
                raise InputError(f"{self.name}: {key} must be {declared.allowed}, got {given!r}")
            object.__setattr__(self, key, value)

    @classmethod
    @cache
    def parameters(cls) -> Mapping[str, Parameter]:
        declared = {each.name: each.metadata["declared"] for each in fields(cls)}
        own_first = (name for kind in cls.__mro__ for name in inspect.get_annotations(kind))
        return {name: declared[name] for name in own_first if name in declared}

    @classmethod
    def configured(cls, values: Mapping[str, Any]) -> Self:
        """Build one from users' values, which may all be text."""
        for key in values:
            if key not in cls.parameters():
                raise unknown_name(f"{cls.name} parameter", key, cls.parameters())
        return cls(**values)

    @classmethod
    def description(cls) -> str:
        return inspect.cleandoc(cls.__doc__ or "")

    def settings(self) -> dict[str, Any]:
        values = {key: getattr(self, key) for key in self.parameters()}
        return {key: AUTO if value is None else value for key, value in values.items()}


Kind = TypeVar("Kind", bound=Configurable)


def look_up(registry: Mapping[str, type[Kind]], what: str, name: str) -> type[Kind]:
    """Return the registered class of that name, or raise the error that lists the names."""
    if name not in registry:
        raise unknown_name(what, name, registry)
    return registry[name]
