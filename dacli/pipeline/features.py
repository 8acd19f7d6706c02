"""The features that `fit` and `adapt` use, and whether they are still true of the data."""

from collections.abc import Mapping
from typing import Any

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import plain_rows
from dacli.pipeline.arrange import Featurize
from dacli.pipeline.roles import Roles, current_roles, require_dataset
from dacli.store.workdir import Workdir


def newest_features(workdir: Workdir) -> dict[str, Any]:
    """Return their `kind` (table, pixels or lbp) and settings."""
    if len(require_dataset(workdir)["shape"]) == 1:
        return {"kind": "table"}
    entry = workdir.index["features"]
    return entry["settings"] if entry else {"kind": "pixels"}


def features_problem(workdir: Workdir) -> str | None:
    """Say why the newest features are out of date, if they are."""
    entry = workdir.index["features"]
    if entry is None or newest_features(workdir)["kind"] == "table":
        return None
    if entry["samples"] != [domain["samples"] for domain in require_dataset(workdir)["domains"]]:
        return "the pictures have changed"
    if not entry["tuned_on"]:
        return None
    # With other roles, the labels that chose the threshold could be the target's.
    try:
        same_labels = entry["tuned_on"] == current_roles(workdir).label_files
    except InputError:
        same_labels = False
    return None if same_labels else "the threshold was chosen on other source labels"


def usable_features(workdir: Workdir, wanted: str | None) -> dict[str, Any]:
    """Return the newest features, after going back to the pixels if those are `wanted`."""
    if wanted == "pixels":
        workdir.change(lambda index: index.update({"features": None}))
    features = newest_features(workdir)
    if wanted == "lbp" and features["kind"] != "lbp":
        require_pictures(workdir)
        raise InputError(f"{workdir.path} holds no LBP features; run `dacli lbp` first")
    if problem := features_problem(workdir):
        raise InputError(
            f"the LBP features are out of date: {problem}; run `dacli lbp` again, "
            "or pass --features pixels"
        )
    return features


def require_pictures(workdir: Workdir) -> None:
    if newest_features(workdir)["kind"] == "table":
        raise InputError(
            f"LBP features need pictures, and {workdir.path} holds tables; `dacli fit` takes "
            "those as they are"
        )


def featurizer(features: Mapping[str, Any]) -> Featurize:
    settings = {key: value for key, value in features.items() if key != "kind"}
    return LocalPatterns(**settings).rows if features["kind"] == "lbp" else plain_rows


def describe_features(features: Mapping[str, Any]) -> str:
    """Return a text such as `lbp binary 0.1`."""
    return " ".join(map(str, features.values()))


def stored_samples(workdir: Workdir, file: str) -> Array:
    return workdir.read(file, ["samples"]).arrays["samples"]


def stored_sources(workdir: Workdir, roles: Roles) -> dict[str, tuple[Array, Array]]:
    """Return each source's samples and labels."""
    return {
        source["name"]: (
            stored_samples(workdir, source["samples"]),
            workdir.read(source["labels"]).arrays["labels"],
        )
        for source in roles.sources
    }
