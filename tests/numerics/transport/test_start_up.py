"""What a fresh process loads, and where numba keeps its work."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import dacli

HEAVY = ("numba", "ot", "scipy")
COMPILED_SOLVE = """
from dacli.numerics.transport import couple, pivoting
pivoting._affordable_pivots = 0
print(couple([[0], [2]], [[3], [4]], reg=0).distance ** 2)
"""


def run(code, **options):
    command = [sys.executable, "-c", code]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, **options).stdout


def test_small_problems_load_only_numpy():
    code = f"""
import sys
import numpy as np
from dacli.numerics.transport import couple
source, target = np.random.default_rng(0).normal(size=(2, 1000, 20))
for reg in (0.02, 0):
    couple(source, target, reg).carry(source)
print(*[name for name in {HEAVY} if name in sys.modules])
"""
    assert run(code).split() == []


@pytest.mark.parametrize("home_is_writable", [True, False])
def test_numba_works_in_a_read_only_package(tmp_path, home_is_writable):
    package = tmp_path / "dacli"
    shutil.copytree(
        Path(dacli.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__")
    )
    # A file in a folder's place stops even root, which permissions would not.
    (package / "numerics" / "transport" / "__pycache__").touch()
    home = tmp_path / "home"
    if not home_is_writable:
        home.touch()
    environment = {name: value for name, value in os.environ.items() if "NUMBA" not in name}
    environment |= {"HOME": str(home), "XDG_CACHE_HOME": str(home / "cache")}

    assert float(run(COMPILED_SOLVE, cwd=tmp_path, env=environment)) == pytest.approx(6.5)
    assert bool(list(home.rglob("simplex.*.nbi"))) == home_is_writable
