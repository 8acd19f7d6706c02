"""The cells of a grid, each with the hash of all that decides its predictions."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache, partial
from itertools import chain, product
from pathlib import Path
from typing import Any, NamedTuple

from dacli.batch.axes import located, setting_text, titled
from dacli.batch.data import GridData
from dacli.batch.features import LBP, PIXELS, TABLE, Features
from dacli.batch.grid import DEFAULT, Grid, build_classifier
from dacli.core.errors import InputError, listing
from dacli.core.version import __version__
from dacli.methods import Method
from dacli.methods.auto.method import Auto
from dacli.methods.none import NoAdaptation
from dacli.pipeline.roles import Roles, RolesUnsettled
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.store.artifact import digest
from dacli.store.index import ModelChoice


@dataclass(frozen=True, eq=False)
class Entry:
    """An entry of `methods`, which is one row of the table."""

    name: str
    given: Mapping[Method, Mapping[str, str]]
    """Each combination of its lists, with the values as they were written."""

    @cached_property
    def _values(self) -> dict[str, list[str]]:
        written = list(self.given.values())
        return {key: list(dict.fromkeys(each[key] for each in written)) for key in written[0]}

    @cached_property
    def title(self) -> str:
        """A text such as `jda (dim=20/40, kernel=linear)`."""
        short = {k: v if len(v) < 5 else [v[0], "...", v[-1]] for k, v in self._values.items()}
        return titled(self.name, {key: "/".join(values) for key, values in short.items()})

    def setting(self, method: Method) -> str:
        """Return the method's values from the lists, such as `dim=20`."""
        given = self.given[method]
        return setting_text({key: given[key] for key in given if len(self._values[key]) > 1})


@dataclass(frozen=True, eq=False)
class Problem:
    """A task with everything but the method and the seed."""

    task: Roles
    setup: Mapping[str, str]
    """The titles of its features, normalize, classifier and per_class."""
    features: Features
    identity: Mapping[str, Any]
    """The features' kind and settings."""
    settings: ModelSettings

    def key(self, method: Method) -> str:
        return digest(self._digests[method.uses_classifier] + _method_digest(method))

    @cached_property
    def _digests(self) -> dict[bool, str]:
        task, model = self.task, self.settings.record()
        samples = [domain["samples"] for domain in (*task.sources, task.target)]
        data = digest(samples, task.label_files, self.identity, __version__)
        own_classifier = {k: v for k, v in model.items() if not k.startswith("classifier")}
        return {True: digest(data, model), False: digest(data, own_classifier)}


class Cell(NamedTuple):
    problem: Problem
    method: Method
    seed: int
    key: str
    """The same for all seeds."""
    entry: Entry | None = None
    """None for a cell that the file does not list and others need."""
    number: int = 0

    @property
    def name(self) -> str:
        return f"{self.key}-{self.seed}"

    @property
    def settings(self) -> ModelSettings:
        return replace(self.problem.settings, seed=self.seed)


@dataclass(frozen=True)
class Plan:
    grid: Grid
    workdir: Path
    data: GridData
    tasks: list[Roles]
    seeds: list[int]
    cells: list[Cell]
    baselines: dict[tuple[Problem, int], Cell]
    """The cell without adaptation of each problem and seed, listed or not."""
    judges: dict[tuple[Problem, int], Cell]
    """Likewise where the target has no labels: that of `auto`, which estimates all accuracies."""


def plan_grid(grid: Grid, workdir: Path, device: str = "auto", save: bool = True) -> Plan:
    """Read the data unless it is up to date, and check what remains to check of the grid."""
    data = GridData(grid, workdir, device, save)
    tasks = _tasks(grid, data)
    seeds = list(dict.fromkeys(chain.from_iterable(grid.seeds)))
    entries, unadapted, judge = _entries(grid), NoAdaptation(), Auto()
    cells: list[Cell] = []
    baselines: dict[tuple[Problem, int], Cell] = {}
    judges: dict[tuple[Problem, int], Cell] = {}
    for problem in _problems(grid, data, tasks):
        key = problem.key(unadapted)
        baselines |= {(problem, seed): Cell(problem, unadapted, seed, key) for seed in seeds}
        if not problem.task.target["labelled"]:
            key = problem.key(judge)
            judges |= {(problem, seed): Cell(problem, judge, seed, key) for seed in seeds}
        for entry in entries:
            for method in entry.given:
                key = problem.key(method)
                for seed in seeds:
                    cells.append(Cell(problem, method, seed, key, entry, len(cells) + 1))
                    if isinstance(method, NoAdaptation):
                        baselines[problem, seed] = cells[-1]
    return Plan(grid, workdir, data, tasks, seeds, cells, baselines, judges)


def _tasks(grid: Grid, data: GridData) -> list[Roles]:
    if not grid.tasks:
        try:
            return [data.declared_task()]
        except RolesUnsettled as error:
            raise InputError(
                f"{grid.path}: tasks is missing, and the domains ({listing(data.domains)}) do not "
                "settle a source and a target; add 'tasks: all-pairs', leave-one-out or a list"
            ) from error
    grid.check_size(sum(rule.count(data.domains) for rule in grid.tasks))
    tasks = (task for rule in grid.tasks for task in rule.tasks(grid.tree, data.domains))
    return list({(*task.label_files, task.target["samples"]): task for task in tasks}.values())


def _entries(grid: Grid) -> list[Entry]:
    entries: dict[frozenset[Method], Entry] = {}
    for family in grid.methods:
        members = family.members(grid.tree, build_method)
        entries.setdefault(frozenset(members), Entry(family.name, members))
    return list(entries.values())


def _problems(grid: Grid, data: GridData, tasks: list[Roles]) -> list[Problem]:
    classifiers: dict[object, tuple[str | None, dict[str, str]]] = {}
    for family in grid.classifiers:
        for classifier, given in family.members(grid.tree, build_classifier).items():
            classifiers.setdefault(classifier, (family.name, given))
    models = list(classifiers.values()) or [(None, {})]
    problems = []
    for (features, title, identity), normalize, (name, given), subsample in product(
        _features(grid, data), grid.normalize, models, grid.subsamples
    ):
        choice = ModelChoice(classifier=name, parameters=given, normalize=normalize)
        settings = ModelSettings.chosen(choice, identity["kind"])
        setup = {
            "features": title,
            "normalize": normalize or DEFAULT,
            "classifier": titled(settings.classifier.name, given),
            "per_class": subsample.title,
        }
        for task in tasks:
            drawn = replace(settings, per_class=subsample.count(grid.tree, task, data.domains))
            problems.append(Problem(task, setup, features, identity, drawn))
    return problems


def _features(grid: Grid, data: GridData) -> list[tuple[Features, str, dict[str, Any]]]:
    """Return each with its title and its identity."""
    build = partial(Features.configured, grid.base)
    if not data.has_pictures:
        for family in grid.features:
            if family.name not in (TABLE, PIXELS):
                problem = f"{family.name} features need pictures, and the data are tables"
                raise grid.tree.error(family.node, f"{problem}; leave features out")
    if not (grid.features and data.has_pictures):
        usual = build(LBP if data.has_pictures else TABLE, {})
        return [(usual, usual.name, usual.identity())]
    found = {}
    for family in grid.features:
        if family.name == TABLE:
            raise grid.tree.error(family.node, "the data are pictures; write pixels, not table")
        for features, given in family.members(grid.tree, build).items():
            with located(grid.tree, family.node):
                identity = features.identity()
            used = {key: text for key, text in given.items() if key in identity}
            found[features] = (features, titled(family.name, used), identity)
    return list(found.values())


@lru_cache(maxsize=1 << 14)
def _method_digest(method: Method) -> str:
    return digest(method.name, method.settings())
