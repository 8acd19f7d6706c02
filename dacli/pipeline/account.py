"""What a run keeps of how its method worked."""

from collections.abc import Mapping
from typing import Any, NamedTuple, cast

from dacli.core.arrays import Array
from dacli.pipeline.solve import Solution
from dacli.pipeline.view import View
from dacli.store.index import RunEntry
from dacli.store.workdir import Workdir

_CURVE = "curve."


def account_arrays(solution: Solution) -> dict[str, Array]:
    adapted = solution.adapted
    arrays = {_CURVE + title: values for title, values in adapted.curves.items()}
    if adapted.weights is not None:
        arrays["weights"] = adapted.weights
    return arrays | (solution.view.pack("view") if solution.view else {})


class Account(NamedTuple):
    name: str
    classes: list[str]
    details: Mapping[str, Any]
    view: View
    weights: Array | None
    curves: Mapping[str, Array]

    @staticmethod
    def stored(workdir: Workdir, run: RunEntry) -> "Account | None":
        """Return None for a run that was stored without its view."""
        stored = workdir.read(run["file"])
        arrays = stored.arrays
        if "view.kind" not in arrays:
            return None
        curves = sorted(key for key in arrays if key.startswith(_CURVE))
        return Account(
            run["name"],
            arrays["classes"].tolist(),
            stored.meta["details"],
            cast(View, View.unpack(arrays, "view")),
            arrays.get("weights"),
            {key.removeprefix(_CURVE): arrays[key] for key in curves},
        )
