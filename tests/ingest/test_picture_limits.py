"""Input past a limit is refused by a process that has 500 MB to spare."""

import struct
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.ingest.helpers import png_header

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="caps memory as Linux does")

CAPPED = """
import resource, psutil
from dacli.cli.app import main
cap = psutil.Process().memory_info().vms + 500_000_000
resource.setrlimit(resource.RLIMIT_AS, (cap, cap))
main()
"""


def capped_error(path):
    command = [sys.executable, "-c", CAPPED, "preprocess", path, "--jobs", "1"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1), done.stderr
    return done.stderr


def test_a_picture(write):
    write("d/1.png", png_header(17_501, 10_000))
    assert "over 175 megapixels" in capped_error("d")


def test_nested_aliases(draw, write):
    draw("d/1.png")
    levels = (f"&a{n + 1} [{f'*a{n},' * 9}]" for n in range(30))
    write("d/dataset.yaml", f"source: [&a0 x, {', '.join(levels)}]")
    assert "line 1: aliases expand past 1 MB" in capped_error("d")


@pytest.mark.parametrize(
    ("declared", "message"), [(4_000_000_000, "unpacking d.zip/1.png needs"), (100, "Damaged")]
)
def test_a_member_that_is_large_or_larger_than_it_says(declared, message):
    size = 600_000_000
    with (
        zipfile.ZipFile("d.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("1.png", "w") as member,
    ):
        for _ in range(size // 10_000_000):
            member.write(bytes(10_000_000))
    old, new = (struct.pack("<IH", number, len("1.png")) for number in (size, declared))
    Path("d.zip").write_bytes(Path("d.zip").read_bytes().replace(old, new))
    assert message in capped_error("d.zip")
