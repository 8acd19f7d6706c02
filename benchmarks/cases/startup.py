"""Commands that do little besides starting, beside loading NumPy."""

from functools import partial

from benchmarks.checks import printed
from benchmarks.comparing import Case, Target
from benchmarks.measuring import Side, command, run_dacli, run_python


def cases(setting):
    work = "-w", setting.folder / "work"
    run_dacli("demo", *work)
    peer = Side("import numpy", partial(run_python, "-c", "import numpy"))
    for arguments, word, multiple in (
        (["--help"], "Usage", 2.5),
        (["status", *work], "source-only", 3.5),
        (["evaluate", *work], "source-only", 3.5),
    ):
        title, check = f"dacli {arguments[0]}", partial(printed, word)
        yield Case(title, command(*arguments), check, peer, Target(1 / multiple))
