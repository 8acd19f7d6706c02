"""Settings as the stage commands that repeat them. Each command is a list of words."""

import re
import shlex
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from dacli.classifiers import CLASSIFIERS
from dacli.core.params import Configurable
from dacli.ingest import Input, ReadOptions
from dacli.methods import METHODS

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")


def preprocess_command(inputs: Sequence[Input], options: ReadOptions) -> list[str]:
    words = ["preprocess", *map(input_text, inputs)]
    for option in fields(options):
        value, flag = getattr(options, option.name), "--" + option.name.replace("_", "-")
        if value == option.default:
            continue
        if value is True:
            words.append(flag)
        elif option.name == "size":
            words += _flags(flag, ["{}x{}".format(*value)])
        elif option.name == "relabel":
            words += _flags(flag, map("=".join, value))
        else:
            words += _flags(flag, value if isinstance(value, tuple | list) else [value])
    return words


def features_command(features: Mapping[str, Any], folder: Path | None = None) -> list[str]:
    """Return no words for tables and pixels. `folder` holds a network that is the user's own."""
    if features["kind"] == "lbp":
        settings = (key for key in features if key != "kind")
        return ["lbp", *(word for key in settings for word in _flags(f"--{key}", [features[key]]))]
    if features["kind"] in ("table", "pixels"):
        return []
    return ["embed", *_flags("--model", [folder or features.get("model", features["kind"])])]


def role_words(sources: Iterable[str], target: str) -> list[str]:
    return [*_flags("--source", sources), *_flags("--target", [target])]


def adapt_command(
    sources: Iterable[str],
    target: str,
    model: Mapping[str, Any],
    method: str,
    parameters: Mapping[str, Any],
) -> list[str]:
    """`model` is a `ModelSettings.record()`; a None in it leaves that choice to the default."""
    words = ["adapt", *role_words(sources, target), "--method", method]
    words += _flags("-p", _changed(METHODS[method], parameters))
    if model["classifier"] in CLASSIFIERS:
        words += ["--classifier", model["classifier"]]
        classifier = CLASSIFIERS[model["classifier"]]
        words += _flags("-c", _changed(classifier, model["classifier_parameters"]))
    for key in ("normalize", "per_class", "seed"):
        if model.get(key):
            words += _flags("--" + key.replace("_", "-"), [model[key]])
    return words


def shell_line(words: Iterable[str]) -> str:
    return " ".join(map(_quoted, ["dacli", *words]))


def input_text(given: Input) -> str:
    """Undo `parse_input`."""
    if given.name is not None:
        return f"{given.name}={given.path}"
    return f"./{given.path}" if str(given.path).startswith("-") else str(given.path)


def _changed(kind: type[Configurable], values: Mapping[str, Any]) -> list[str]:
    defaults = kind().settings()
    return [f"{key}={value}" for key, value in values.items() if value != defaults.get(key, value)]


def _flags(flag: str, values: Iterable[object]) -> list[str]:
    return [word for value in values for word in (flag, str(value))]


def _quoted(word: str) -> str:
    """Quote for a shell, spelling out the characters that would act on a terminal."""
    return _CONTROL.sub(lambda char: f"'$'\\u{ord(char[0]):04x}''", shlex.quote(word))
