import subprocess
import sys

from dacli.methods import METHODS

EVERY_KIND = """
from dacli.core.fitted import Fitted
import dacli.pipeline.labeller
known = set(Fitted._kinds)
from dacli.methods import METHODS
list(METHODS.values())
print(sorted(set(Fitted._kinds) - known))
"""
LOADED = """
import sys
from dacli.methods import METHODS
METHODS["coral"]
print([name for name in sys.modules if name.endswith((".coral", ".jdot", ".kmm"))])
"""


def printed(program):
    return subprocess.check_output([sys.executable, "-c", program], text=True).strip()


def test_each_method_is_listed_under_its_own_name():
    assert [kind.name for kind in METHODS.values()] == list(METHODS)


def test_a_method_loads_no_other():
    assert printed(LOADED) == "['dacli.methods.alignment.coral']"


def test_whatever_predicts_knows_the_models_of_all_methods():
    assert printed(EVERY_KIND) == "[]"
