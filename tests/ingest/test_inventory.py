import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from dacli.ingest import ReadOptions, parse_input, survey


def digest(*paths, **options):
    return survey([parse_input(path) for path in paths], ReadOptions(**options)).digest


@pytest.fixture
def before(draw):
    draw("r/a/top/1.png", "r/a/side/2.png", "r/b/1.png")
    return digest("r")


def test_digest_ignores_place_time_and_files_that_are_not_read(before, write):
    shutil.copytree("r", "moved/elsewhere")
    os.utime("moved/elsewhere/b/1.png", (0, 0))
    write("moved/elsewhere/b/notes.txt", "x")
    assert digest(str(Path("moved/elsewhere").resolve())) == before


def test_digest_sees_bytes_behind_an_unchanged_size_and_time(before):
    path = Path("r/b/1.png")
    stat = path.stat()
    path.write_bytes(path.read_bytes()[::-1])
    os.utime(path, ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert digest("r") != before


def test_digest_sees_options_names_labels_and_roles(before, write):
    digests = [before, digest("r", size=(9, 9)), digest("r/a", "x=r/b")]
    Path("r/a/top").rename("r/a/up")
    digests.append(digest("r"))
    write("r/dataset.yaml", "target: b")
    digests.append(digest("r"))
    assert len(set(digests)) == 5


def test_survey_and_label_table_import_nothing_heavy(before, write):
    write("l.csv", "id,label\n1,a\n")
    code = (
        "import sys, pathlib, dacli.ingest as i;"
        "i.survey([i.parse_input('r'), i.parse_input('l.csv')], i.ReadOptions());"
        "i.read_label_table(pathlib.Path('l.csv'));"
        "print([name for name in ('pandas', 'scipy', 'PIL') if name in sys.modules])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
