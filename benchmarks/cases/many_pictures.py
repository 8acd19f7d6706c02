"""How the time and memory of a run grow with the number of pictures."""

from functools import partial

from PIL import Image, ImageChops

from benchmarks.cases.pictures import patterns, rendered
from benchmarks.checks import beats_guessing, of_run
from benchmarks.comparing import Case, Target

MANY = 20_000
COPIES = 10


def cases(setting):
    """Ten times the pictures are copies, each shifted sideways by another number of pixels."""
    (_, few), many = rendered(setting, MANY // COPIES), setting.folder / "copies"
    for file in few.glob("*/*/*"):
        place = many / file.parent.relative_to(few)
        place.mkdir(parents=True, exist_ok=True)
        with Image.open(file) as picture:
            for shift in range(COPIES):
                ImageChops.offset(picture, shift, 0).save(place / f"{shift}_{file.name}")
    tenth, ours = patterns(setting, few), patterns(setting, many)
    title = f"dacli run --features lbp, {setting.size(MANY):,} rendered donuts"
    yield Case(
        title,
        ours,
        partial(of_run, partial(beats_guessing, 2)),
        None,
        Target(megabytes=2000),
        tenth,
    )
