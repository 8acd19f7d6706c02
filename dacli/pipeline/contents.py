"""The stored samples, for looking at them."""

from dataclasses import dataclass

import numpy as np

from dacli.core.arrays import Array
from dacli.core.labels import NO_CLASS, class_names, encode
from dacli.pipeline.features import raw_samples
from dacli.pipeline.roles import require_dataset
from dacli.store.workdir import Workdir


@dataclass(frozen=True)
class LabelGroup:
    """The pictures of one label in one domain."""

    domain: str
    label: str | None
    ids: list[str]
    positions: Array
    pictures: Array
    """Those of the whole domain."""


def samples_by_domain(workdir: Workdir) -> dict[str, Array]:
    domains = require_dataset(workdir)["domains"]
    return {domain["name"]: raw_samples(workdir, domain["samples"]) for domain in domains}


def label_groups(workdir: Workdir) -> list[LabelGroup]:
    """Return them by domain and label, the unlabelled pictures of a domain last."""
    groups = []
    for domain in require_dataset(workdir)["domains"]:
        stored = workdir.read(domain["samples"], ["samples", "ids"]).arrays
        labels = workdir.read(domain["labels"]).arrays["labels"]
        classes = class_names(set(labels.tolist()))
        codes = encode(labels, classes)
        for code, label in [*enumerate(classes), (NO_CLASS, None)]:
            if len(positions := np.flatnonzero(codes == code)):
                ids = stored["ids"][positions].tolist()
                groups.append(LabelGroup(domain["name"], label, ids, positions, stored["samples"]))
    return groups
