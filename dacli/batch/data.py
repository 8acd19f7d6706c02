"""A grid's domains and features, which the stages keep in a work directory of their own."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from dacli.batch.features import Features
from dacli.batch.grid import Grid
from dacli.core.arrays import Array
from dacli.pipeline.commands import input_text
from dacli.pipeline.features import newest_features, stored_samples
from dacli.pipeline.preprocess import preprocess
from dacli.pipeline.roles import NO_FLAGS, Roles, current_roles
from dacli.store.artifact import UnreadableArtifact, digest
from dacli.store.grids import GridStore
from dacli.store.index import DomainEntry, RoleFlags
from dacli.store.workdir import INDEX_FILE, Workdir


@dataclass(frozen=True)
class MadeFeatures:
    work: Workdir
    """A view of the data in which they are the newest."""

    @property
    def settings(self) -> Mapping[str, Any]:
        return newest_features(self.work)

    @property
    def file(self) -> str | None:
        entry = self.work.index["features"]
        return entry["file"] if entry else None

    def samples(self, domain: DomainEntry) -> Array:
        return stored_samples(self.work, domain["samples"])


class GridData:
    def __init__(self, grid: Grid, workdir: Path, device: str, save: bool = True) -> None:
        self.home = Workdir(workdir)
        # Other reading options share the folder, so that a change of labels embeds nothing again.
        places = [(each.name, self.home.seen_from_here(each.path)) for each in grid.inputs]
        self.key = digest(places, grid.options.size)
        self._folder, self._device = GridStore(workdir).data_folder(self.key), device
        self._work = self._opened()
        done = preprocess(self._work, list(map(input_text, grid.inputs)), grid.options, NO_FLAGS)
        if save:
            with self._work:
                pass
        self.dataset = done.dataset
        self.domains = {domain["name"]: domain for domain in self.dataset["domains"]}
        self.made: dict[object, MadeFeatures] = {}
        self.labels = cache(self._labels)

    @property
    def has_pictures(self) -> bool:
        return len(self.dataset["shape"]) > 1

    def declared_task(self) -> Roles:
        """Return the task that `dacli run` would take without flags."""
        return current_roles(self._view(NO_FLAGS))

    def ids(self, domain: DomainEntry) -> Array:
        return self._work.read(domain["samples"], ["ids"]).arrays["ids"]

    def features(self, wanted: Features, task: Roles) -> MadeFeatures:
        key = (wanted, *(task.label_files if wanted.is_tuned else ()))
        if key not in self.made:
            with self._view(task.flags) as work:
                wanted.make(work, self._device)
                entry = work.index["features"]
            self.made[key] = MadeFeatures(self._view(task.flags))
            self.made[key].work.index["features"] = entry
        return self.made[key]

    def _labels(self, file: str) -> Array:
        return self._work.read(file).arrays["labels"]

    def _view(self, flags: RoleFlags) -> Workdir:
        """Open the folder on this grid's data, whatever another call has left in its index."""
        work = self._opened().with_roles(flags)
        work.index.update({"dataset": self.dataset, "features": None})
        return work

    def _opened(self) -> Workdir:
        try:
            return Workdir(self._folder)
        except UnreadableArtifact:
            (self._folder / INDEX_FILE).unlink(missing_ok=True)
            return Workdir(self._folder)
