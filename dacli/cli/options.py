"""The options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

DEFAULT_WORKDIR = Path("dacli-work")
DEFAULT_METHOD = "auto"
DEFAULT_NETWORK = "facebook/dinov2-small"
DEFAULT_SIZE = "128x84"

WorkdirPath = Annotated[
    Path,
    Option("--workdir", "-w", envvar="DACLI_WORKDIR", metavar="DIR", help="The work directory."),
]
Format = Annotated[
    Literal["table", "json", "csv", "markdown", "latex"],
    Option("--format", metavar="FORMAT", help="table, json, csv, markdown or latex."),
]
Seed = Annotated[int, Option(min=0, max=2**32 - 1, metavar="N", help="Fixes all randomness.")]
Jobs = Annotated[
    int | None, Option(min=1, metavar="N", help="Threads to use.  [default: all cores]")
]
Debug = Annotated[bool, Option("--debug", help="Show a traceback on failure.")]
Force = Annotated[bool, Option("--force", help="Do the work even if nothing has changed.")]

Sources = Annotated[
    list[str] | None, Option("--source", metavar="NAME", help="A source domain; repeatable.")
]
Target = Annotated[str | None, Option("--target", metavar="NAME", help="The target domain.")]

Paths = Annotated[
    list[str] | None,
    Argument(metavar="PATH", help="Folders of pictures or files of features, or NAME=PATH."),
]
SourceInputs = Annotated[
    list[str] | None,
    Option("--source", metavar="NAME|PATH", help="A source domain; repeatable."),
]
TargetInput = Annotated[
    str | None, Option("--target", metavar="NAME|PATH", help="The target domain.")
]
Size = Annotated[str, Option(metavar="WxH", help="Width and height to resize pictures to.")]
LabelColumn = Annotated[
    str | None,
    Option("--label", metavar="COLUMN", help="The labels' column: a name, a number or `last`."),
]
DomainColumn = Annotated[
    str | None,
    Option("--domain", metavar="COLUMN", help="The column that splits one table into domains."),
]
IdColumn = Annotated[
    str | None, Option("--id", metavar="COLUMN", help="The column that names each row.")
]
Relabel = Annotated[
    list[str] | None, Option(metavar="OLD=NEW", help="Rename or merge labels; repeatable.")
]
SkipUnreadable = Annotated[
    bool, Option("--skip-unreadable", help="Go on without pictures that cannot be read.")
]
Decimal = Annotated[
    str | None, Option(metavar=".|,", help="The decimal mark, if a table leaves it open.")
]
Categorical = Annotated[
    list[str] | None,
    Option(metavar="COLUMN", help="Read this column as categories; repeatable."),
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The encoding of tables that are not Unicode.")
]
SamplesIn = Annotated[
    str | None,
    Option(
        metavar="rows|columns", help="Where a matrix has its samples, if its shape leaves it open."
    ),
]

Variant = Annotated[
    str | None,
    Option(
        metavar="absolute|binary",
        help="Differences to the neighbours, or 0 and 1.  [default: absolute; binary with "
        "--threshold]",
    ),
]
Threshold = Annotated[
    str | None,
    Option(
        metavar="B|auto",
        help="The least difference that is 1 in the binary variant; `auto` chooses it on the "
        "source alone.  [default: 0.1]",
    ),
]

Device = Annotated[
    str,
    Option(metavar="NAME", help="Where a network runs: cpu, cuda, cuda:N, mps; auto takes a GPU."),
]

Features = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="`pixels` goes back to the pixels; lbp, hog or a network's name requires the newest "
        "features to be those.  [default: the newest]",
    ),
]
ClassifierName = Annotated[
    str | None,
    Option(
        "--classifier",
        metavar="NAME",
        help="template, logistic, knn, svm, lda or boosting.  [default: template on LBP features, "
        "else logistic]",
    ),
]
ClassifierParameters = Annotated[
    list[str] | None,
    Option("--classifier-param", "-c", metavar="NAME=VALUE", help="A classifier parameter."),
]
Normalize = Annotated[
    str | None,
    Option(
        metavar="STEPS",
        help="In order, separated by commas: none, l1, l2, zscore, safe-zscore, domain-zscore, "
        "pca:N.  [default: safe-zscore for tables, else none]",
    ),
]
MethodName = Annotated[
    str, Option("--method", metavar="NAME", help="The method; `dacli methods` lists them.")
]
MethodParameters = Annotated[
    list[str] | None, Option("--param", "-p", metavar="NAME=VALUE", help="A method parameter.")
]
RunName = Annotated[
    str | None, Option("--name", metavar="NAME", help="The run's name.  [default: the method's]")
]
LaterLabels = Annotated[
    Path | None,
    Option(
        "--labels", metavar="FILE", help="Target labels that came later: CSV with id and label."
    ),
]
ConfusionPlot = Annotated[
    Path | None, Option("--plot", metavar="FILE", help="Draw each run's confusion matrix.")
]
