"""The features that `fit` and `adapt` use, and whether they are still true of the data."""

import os
import shlex
from collections.abc import Callable, Mapping
from typing import Any

from dacli.core.arrays import Array
from dacli.core.errors import InputError
from dacli.core.sparse import unpack_samples
from dacli.features.embedding.models import EMBEDDED, model_title
from dacli.features.lbp import LocalPatterns
from dacli.features.pictures import plain_rows
from dacli.pipeline.arrange import Featurize
from dacli.pipeline.roles import Roles, current_roles, require_dataset
from dacli.store.workdir import Workdir


def newest_features(workdir: Workdir) -> dict[str, Any]:
    """Return their `kind` (table, pixels, lbp, hog or network) and settings."""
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
    if wanted not in (None, "pixels") and model_title(wanted) != features_name(features):
        title, command = _making(wanted)
        require_pictures(workdir, title)
        raise InputError(
            f"the features in {workdir.path} are {describe_features(features)}, not {title}; "
            f"run `{command}` first"
        )
    if problem := features_problem(workdir):
        entry = workdir.index["features"]
        own_folder = entry and entry.get("model_folder")
        title, command = _making(
            os.path.relpath(workdir.locate(own_folder)) if own_folder else features_name(features)
        )
        raise InputError(
            f"the {title} features are out of date: {problem}; run `{command}` again, "
            "or pass --features pixels"
        )
    return features


def _making(name: str) -> tuple[str, str]:
    """Return what messages call these features, and the command that makes them."""
    if name == "lbp":
        return "LBP", "dacli lbp"
    return model_title(name), f"dacli embed --model {shlex.quote(name)}"


def require_pictures(workdir: Workdir, features: str) -> None:
    if newest_features(workdir)["kind"] == "table":
        raise InputError(
            f"{features} features need pictures, and {workdir.path} holds tables; `dacli fit` "
            "takes those as they are"
        )


def featurizer(features: Mapping[str, Any]) -> Featurize:
    settings = {key: value for key, value in features.items() if key != "kind"}
    return LocalPatterns(**settings).rows if features["kind"] == "lbp" else plain_rows


def features_name(features: Mapping[str, Any]) -> str:
    """Return `table`, `pixels`, `lbp`, `hog` or the name of a network."""
    return features.get("model", features["kind"])


def describe_features(features: Mapping[str, Any]) -> str:
    """Return a text such as `lbp binary 0.1` or `facebook/dinov2-small`."""
    return features.get("model") or " ".join(map(str, features.values()))


def stored_samples(workdir: Workdir, file: str) -> Array:
    """Return what `featurizer` takes: a domain's table, pictures, or embedded pictures."""
    entry = workdir.index["features"]
    if entry is None or newest_features(workdir)["kind"] not in EMBEDDED:
        return raw_samples(workdir, file)
    name = f"X{entry['samples'].index(file)}"
    return workdir.read(entry["file"], [name]).arrays[name]


def raw_samples(workdir: Workdir, file: str) -> Array:
    """Return a domain's table or grey pictures, whatever the features are."""
    return unpack_samples(workdir.read(file).arrays)


def stored_sources(
    workdir: Workdir, roles: Roles, read: Callable[[Workdir, str], Array] = stored_samples
) -> dict[str, tuple[Array, Array]]:
    """Return each source's samples and labels."""
    return {
        source["name"]: (
            read(workdir, source["samples"]),
            workdir.read(source["labels"]).arrays["labels"],
        )
        for source in roles.sources
    }


def stored_originals(workdir: Workdir) -> list[Array]:
    """Return, for each domain of pictures, the hashes of its pictures as they were given."""
    files = [domain["samples"] for domain in require_dataset(workdir)["domains"]]
    return [workdir.read(file, ["originals"]).arrays["originals"] for file in files]
