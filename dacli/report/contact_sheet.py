"""The pictures as the features see them, by domain and label, each above its id."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from dacli.core.arrays import Array
from dacli.core.parallel import spans
from dacli.core.progress import progress
from dacli.features.pictures import unit_pictures
from dacli.pipeline.contents import LabelGroup
from dacli.report.canvas import canvas, figure_format, plain_text
from dacli.report.fonts import choose_fonts, drawable
from dacli.report.tables import printable
from dacli.store.files import output_file

_COLUMNS = 10
_ROWS_IN_IMAGE, _ROWS_IN_PDF = 50, 1000
_MOST_PIXELS = 256
"""On a side; larger pictures are thinned out."""
_LETTERS, _CAPTION_LINES = 23, 4
# In inches. At the canvas's 130 dots an inch, a picture of the default size is shown dot for dot.
_SIDE, _GAP, _MARGIN, _HEADING, _LINE = 128 / 130, 0.2, 0.2, 0.32, 0.11
_WIDTH = _COLUMNS * (_SIDE + _GAP) - _GAP + 2 * _MARGIN
_PAGE_HEIGHT = _WIDTH * math.sqrt(2)


@dataclass(frozen=True)
class _Row:
    heading: str
    is_first: bool
    pictures: Array
    captions: list[list[str]]

    @property
    def picture_size(self) -> Array:
        """Width and height."""
        sides = np.array(self.pictures.shape[:0:-1])
        return _SIDE * sides / sides.max()

    @property
    def is_ascii(self) -> bool:
        return all(map(str.isascii, chain([self.heading], *self.captions)))

    def height(self, starts_page: bool) -> float:
        heading = _HEADING if self.is_first or starts_page else 0
        return heading + self.picture_size[1] + _LINE * (max(map(len, self.captions)) + 1)


def draw_contact_sheet(path: Path, groups: Sequence[LabelGroup]) -> list[str]:
    """Write pages of a PDF, or one image, and return a note on what did not fit."""
    is_paged = figure_format(path) == "pdf"
    counts = _shown_counts(groups, _ROWS_IN_PDF if is_paged else _ROWS_IN_IMAGE)
    rows = [row for group, count in zip(groups, counts, strict=True) for row in _rows(group, count)]
    total = sum(len(group.ids) for group in groups)
    summary = f"shows {sum(counts):,} of {total:,} pictures"
    if lacking := counts.count(0):
        summary += f", and nothing of {lacking:,} of the {len(groups):,} labels of all domains"
    footer = f"This sheet {summary}." if sum(counts) < total else ""
    if is_paged:
        _write_pages(path, list(_pages(rows)), footer)
    else:
        with canvas(path, _WIDTH, 2 * _MARGIN + sum(row.height(False) for row in rows)) as figure:
            _draw(figure, rows, footer)
    remedy = "plot fewer domains at a time" if is_paged else "a .pdf holds more"
    return [f"{path} {summary}; {remedy}"] if footer else []


def _shown_counts(groups: Sequence[LabelGroup], most_rows: int) -> list[int]:
    """Deal out rows of pictures in turn, so that every domain and then every label gets some."""
    labels_so_far: Counter[str] = Counter()
    turns = []
    for index, group in enumerate(groups):
        labels_so_far[group.domain] += 1
        for row in range(math.ceil(len(group.ids) / _COLUMNS)):
            turns.append((row, labels_so_far[group.domain], index))
    dealt = Counter(index for _, _, index in sorted(turns)[:most_rows])
    return [min(len(group.ids), _COLUMNS * dealt[index]) for index, group in enumerate(groups)]


def _rows(group: LabelGroup, count: int) -> Iterator[_Row]:
    folders = {id_[: id_.rfind("/") + 1] for id_ in group.ids}
    folder = folders.pop() if len(folders) == 1 else ""
    label = "unlabelled" if group.label is None else f"label {group.label}"
    total = len(group.ids)
    amount = f"the first {count:,} of {total:,}" if count < total else f"{total:,}"
    heading = f"{group.domain}, {label}: {amount} in {group.domain}/{folder}"
    step = math.ceil(max(group.pictures.shape[1:]) / _MOST_PIXELS)
    for span in spans(count, _COLUMNS):
        captions = [_caption(id_.removeprefix(folder)) for id_ in group.ids[span]]
        pictures = group.pictures[group.positions[span], ::step, ::step]
        yield _Row(printable(heading), span.start == 0, pictures, captions)


def _caption(name: str) -> list[str]:
    text, most = drawable(printable(name)), _LETTERS * _CAPTION_LINES
    text = text if len(text) <= most else "…" + text[1 - most :]
    return [text[span] for span in spans(len(text), _LETTERS)]


def _pages(rows: Sequence[_Row]) -> Iterator[list[_Row]]:
    page: list[_Row] = []
    used = 0.0
    for row in rows:
        if page and used + row.height(False) > _PAGE_HEIGHT - 2 * _MARGIN:
            yield page
            page, used = [], 0.0
        used += row.height(starts_page=not page)
        page.append(row)
    yield page


def _write_pages(path: Path, pages: Sequence[Sequence[_Row]], footer: str) -> None:
    import matplotlib
    from matplotlib.backends.backend_pdf import PdfPages

    # The fonts that every viewer has are quicker to set, but have few other letters.
    is_ascii = all(row.is_ascii for rows in pages for row in rows)
    with (
        plain_text(),
        # In TrueType, ids can be searched and copied.
        matplotlib.rc_context({"pdf.fonttype": 42, "pdf.use14corefonts": is_ascii}),
        output_file(path) as file,
        PdfPages(file) as pdf,
        progress("Drawing", len(pages)) as advance,
    ):
        for number, rows in enumerate(pages, 1):
            figure = Figure((_WIDTH, _PAGE_HEIGHT))
            _draw(figure, rows, f"Page {number} of {len(pages)}. {footer}")
            choose_fonts(figure)
            pdf.savefig(figure)
            advance()


def _draw(figure: Figure, rows: Sequence[_Row], footer: str) -> None:
    page_height = figure.get_figheight()
    figure.set_layout_engine(None)
    axes = figure.add_axes((0, 0, 1, 1))
    axes.set(xlim=(0, _WIDTH), ylim=(page_height, 0))
    axes.set_axis_off()
    top = _MARGIN
    for row in rows:
        starts_page = row is rows[0]
        below = top + row.height(starts_page)
        if row.is_first or starts_page:
            heading = row.heading if row.is_first else f"{row.heading} (continued)"
            axes.text(_MARGIN, top + 0.7 * _HEADING, heading, size=10, weight="bold")
            top += _HEADING
        width, height = row.picture_size
        strip, step = _strip(row)
        right = _MARGIN + step * (len(row.captions) - 1) + width
        axes.imshow(
            strip, extent=(_MARGIN, right, top + height, top), aspect="auto", interpolation="none"
        )
        for column, lines in enumerate(row.captions):
            for number, line in enumerate(lines, 1):
                place = _MARGIN + column * step, top + height + number * _LINE
                axes.text(*place, line, size=5.9, family="monospace")
        top = below
    axes.text(_MARGIN, page_height - _MARGIN / 2, footer, size=8)


def _strip(row: _Row) -> tuple[Array, float]:
    """Return the pictures side by side, and the inches from one to the next."""
    count, height, width = row.pictures.shape
    dots_per_inch = width / row.picture_size[0]
    cell = round((_SIDE + _GAP) * dots_per_inch)
    # Grey between them shows where a white picture ends.
    strip = np.full((height, count, cell), 215, np.uint8)
    strip[:, :, :width] = np.rint(255 * unit_pictures(row.pictures)).swapaxes(0, 1)
    levels = strip.reshape(height, -1)[:, : (count - 1) * cell + width]
    return np.dstack([levels] * 3), cell / dots_per_inch
