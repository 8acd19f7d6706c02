"""Write the parts of the docs that come from the code: python docs/regenerate.py."""

import tempfile
from pathlib import Path

from PIL import Image

from dacli.cli.app import execute
from dacli.report.catalogue import reference_page
from dacli.samples.donuts.dataset import render_picture

DOCS = Path(__file__).parent

(DOCS / "reference.md").write_text(reference_page(), encoding="utf-8")

strip = Image.new("RGB", (6 * 160, 2 * 105), "white")
for row, domain in enumerate(("sketch", "painting")):
    for column in range(6):
        picture = render_picture(domain, ("top", "side")[column // 3], 1 + column % 3, seed=0)
        strip.paste(picture.resize((156, 102)), (160 * column, 105 * row))
strip.save(DOCS / "donuts.jpg", quality=88)

with tempfile.TemporaryDirectory() as work:
    execute(["demo", "-w", work])
    execute(["lbp", "--plot", str(DOCS / "patterns.png"), "-w", work])
