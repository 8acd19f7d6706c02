"""The donut set: its domains, its views and its files."""

from collections.abc import Callable
from dataclasses import dataclass
from io import BytesIO

import numpy as np
from PIL import Image

from dacli.core.memory import require_memory
from dacli.core.parallel import thread_map
from dacli.samples.donuts.cartoon import cartoon
from dacli.samples.donuts.chalk import chalk
from dacli.samples.donuts.halftone import halftone
from dacli.samples.donuts.painting import paint
from dacli.samples.donuts.scene import Scene, random_scene
from dacli.samples.donuts.sketch import sketch
from dacli.samples.sample_set import Counts, Request, SampleSet


@dataclass(frozen=True)
class Style:
    """How the pictures of one domain are made and stored."""

    draw: Callable[[Scene, np.random.Generator], Image.Image]
    suffix: str
    encoding: dict[str, int]


_PNG = ".png", {"compress_level": 1}
_JPEG = ".jpg", {"quality": 90, "subsampling": 0}

STYLES = {
    "sketch": Style(sketch, *_PNG),
    "painting": Style(paint, *_JPEG),
    "cartoon": Style(cartoon, *_PNG),
    "chalk": Style(chalk, *_JPEG),
    "halftone": Style(halftone, *_JPEG),
}
"""A style's place here seeds its pictures, so a new one goes last."""

_TARGET = "painting"
_SOURCES = [domain for domain in STYLES if domain != _TARGET]

ELEVATIONS = {"top": (58.0, 90.0), "side": (14.0, 40.0)}
"""The camera's angle above the table, in degrees: all that depends on the label."""

_MOST_BYTES_PER_PICTURE = 50_000

_DATASET_YAML = """\
# A rendered sample set, not real artwork: dacli data donuts DIR {options}
source: {source}
target: {target}
labels:
  top: -1
  side: 1
"""


def render_picture(domain: str, view: str, number: int, seed: int) -> Image.Image:
    """Return one picture. It has its own generator, so no other picture can affect it."""
    key = (list(STYLES).index(domain), list(ELEVATIONS).index(view), number)
    rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))
    elevation = np.radians(rng.uniform(*ELEVATIONS[view]))
    return STYLES[domain].draw(random_scene(rng, float(elevation)), rng)


def _count(request: Request) -> Counts:
    size, domains = request.size, [*_SOURCES[: request.sources], _TARGET]
    return {domain: {"top": size - size // 2, "side": size // 2} for domain in domains}


def _dataset_yaml(request: Request) -> bytes:
    options = f"--seed {request.seed} --size {request.size}"
    source = ", ".join(_SOURCES[: request.sources])
    if request.sources > 1:
        options, source = f"{options} --sources {request.sources}", f"[{source}]"
    return _DATASET_YAML.format(options=options, source=source, target=_TARGET).encode()


def _render(request: Request) -> dict[str, bytes]:
    seed, size = request.seed, request.size
    counts = _count(request)
    require_memory(
        size * len(counts) * _MOST_BYTES_PER_PICTURE,
        f"rendering {size:,} pictures per domain",
        "lower --size",
    )
    digits = max(3, len(str(counts["sketch"]["top"])))

    def encode(picture: tuple[str, str, int]) -> tuple[str, bytes]:
        domain, view, number = picture
        style = STYLES[domain]
        content = BytesIO()
        content.name = f"{domain}/{view}/{number:0{digits}}{style.suffix}"
        render_picture(domain, view, number, seed).save(content, None, **style.encoding)
        return content.name, content.getvalue()

    pictures = [
        (domain, view, number)
        for domain, views in counts.items()
        for view, count in views.items()
        for number in range(1, count + 1)
    ]
    files = dict(thread_map(encode, pictures, "Rendering donuts"))
    files["dataset.yaml"] = _dataset_yaml(request)
    return files


DONUTS = SampleSet(
    default_size=160,
    least_size=4,
    most_sources=len(_SOURCES),
    revision=3,
    count=_count,
    render=_render,
)
