"""Options that belong together, and reach a command as one value."""

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Annotated, NamedTuple

from typer import Option

from dacli.cli import options as o
from dacli.core.errors import InputError
from dacli.store.index import ModelChoice, RoleFlags

if TYPE_CHECKING:
    from dacli.ingest import ReadOptions
    from dacli.methods import Method
    from dacli.pipeline.lbp import PatternChoice

Exclude = Annotated[
    str | None, Option(metavar="FILE", help="Leave out the samples whose ids this file lists.")
]
Drop = Annotated[
    list[str] | None, Option(metavar="COLUMN", help="Do not use this column; repeatable.")
]
Sheet = Annotated[str | None, Option(metavar="NAME", help="The sheet of a workbook to read.")]


class Group(NamedTuple):
    """Marks a parameter that stands for the options of `build`, and gets its result."""

    build: Callable[..., object]


def role_names(sources: o.Sources = None, target: o.Target = None) -> RoleFlags:
    return RoleFlags(sources=sources or [], target=target)


def role_inputs(sources: o.SourceInputs = None, target: o.TargetInput = None) -> RoleFlags:
    return role_names(sources, target)


def read_options(
    size: o.Size = o.DEFAULT_SIZE,
    label: o.LabelColumn = None,
    domain: o.DomainColumn = None,
    id_column: o.IdColumn = None,
    drop: Drop = None,
    relabel: o.Relabel = None,
    exclude: Exclude = None,
    skip_unreadable: o.SkipUnreadable = False,
    sheet: Sheet = None,
    decimal: o.Decimal = None,
    encoding: o.Encoding = None,
    categorical: o.Categorical = None,
    samples_in: o.SamplesIn = None,
) -> "ReadOptions":
    from dacli.ingest.options import ReadOptions, parse_size

    return ReadOptions(
        size=parse_size(size),
        label=label,
        domain=domain,
        id=id_column,
        relabel=tuple(_pairs(relabel, "--relabel", "OLD=NEW")),
        skip_unreadable=skip_unreadable,
        decimal=decimal,
        encoding=encoding,
        categorical=tuple(categorical or ()),
        samples_in=samples_in,
        sheet=sheet,
        exclude=exclude,
        drop=tuple(drop or ()),
    )


def pattern_choice(variant: o.Variant = None, threshold: o.Threshold = None) -> "PatternChoice":
    from dacli.pipeline.lbp import PatternChoice

    return PatternChoice.of(variant, threshold)


def model_choice(
    classifier: o.ClassifierName = None,
    classifier_parameters: o.ClassifierParameters = None,
    normalize: o.Normalize = None,
) -> ModelChoice:
    parameters = dict(_pairs(classifier_parameters, "-c"))
    return ModelChoice(classifier=classifier, parameters=parameters, normalize=normalize)


def chosen_method(
    method_name: o.MethodName = o.DEFAULT_METHOD, parameters: o.MethodParameters = None
) -> "Method":
    from dacli.pipeline.settings import build_method

    return build_method(method_name, dict(_pairs(parameters, "-p")))


def _pairs(
    texts: Iterable[str] | None, flag: str, form: str = "NAME=VALUE"
) -> list[tuple[str, str]]:
    parsed = []
    for text in texts or ():
        name, equals, value = text.partition("=")
        if not (equals and name.strip()):
            raise InputError(f"{flag} {text}: write it as {form}")
        parsed.append((name.strip(), value.strip()))
    return parsed


RoleNames = Annotated[RoleFlags, Group(role_names)]
RoleInputs = Annotated[RoleFlags, Group(role_inputs)]
Reading = Annotated["ReadOptions", Group(read_options)]
Patterns = Annotated["PatternChoice", Group(pattern_choice)]
Model = Annotated[ModelChoice, Group(model_choice)]
ChosenMethod = Annotated["Method", Group(chosen_method)]
