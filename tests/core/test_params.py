from dataclasses import dataclass

import pytest

from dacli.core.errors import InputError
from dacli.core.params import Configurable, param


@dataclass(frozen=True, kw_only=True)
class Example(Configurable):
    name = "example"
    share: float = param(0.5, "", gt=0, le=1)
    count: int = param(3, "", ge=1)
    switch: bool = param(True, "")
    mode: str = param("a", "", choices=("a", "b"))
    width: float | None = param(None, "", gt=0)


def test_text_takes_the_declared_type():
    values = {"share": "1e-3", "count": "1e2", "switch": "Off", "mode": "b", "width": "2"}
    settings = Example.configured(values).settings()
    assert settings == {"share": 0.001, "count": 100, "switch": False, "mode": "b", "width": 2.0}
    assert type(settings["count"]) is int


def test_auto_goes_round():
    assert Example().settings()["width"] == "auto"
    assert Example.configured(Example().settings()) == Example()


@pytest.mark.parametrize(
    ("key", "value", "allowed"),
    [
        ("share", "0", "a number > 0 and <= 1"),
        ("share", "nan", "a number > 0 and <= 1"),
        ("share", "auto", "a number > 0 and <= 1"),
        ("count", "2.5", "a whole number >= 1"),
        ("count", "inf", "a whole number >= 1"),
        ("switch", "maybe", "true or false"),
        ("mode", "c", "a or b"),
        ("width", "", "a number > 0, or auto"),
    ],
)
def test_errors_name_the_parameter_its_range_and_the_value(key, value, allowed):
    with pytest.raises(InputError) as caught:
        Example.configured({key: value})
    assert str(caught.value) == f"example: {key} must be {allowed}, got {value!r}"


def test_an_unknown_name_points_to_the_nearest():
    with pytest.raises(InputError, match="did you mean 'count'"):
        Example.configured({"cuont": 1})
