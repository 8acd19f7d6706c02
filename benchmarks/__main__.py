"""Time dacli beside its peers, check the answers, and print one table, the worst ratio first.

Each row is saved as it comes, so a table can be put together from several calls. The exit status
is 1 if an answer differs or a case fails.
"""

import argparse
import os
import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

# Each is a module of `cases`. The first line is what runs when no group is named.
QUICK_GROUPS = "startup", "commands", "methods", "solver", "transport", "pictures", "files", "batch"
GROUPS = *QUICK_GROUPS, "solver_more", "scale", "many_pictures", "networks"


def parse_arguments():
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    add = parser.add_argument
    add("groups", nargs="*", help=f"of {', '.join(GROUPS)} (default: {', '.join(QUICK_GROUPS)})")
    add("--data", type=Path, help="the folder of the public data sets, which adds their cases")
    add("--seed", type=int, default=0, help="draws the problems")
    add("--match", default="", metavar="REGEX", help="run only the cases with this in their title")
    add("--patience", type=float, default=10, metavar="SECONDS", help="when to stop a peer")
    add("--shrink", type=int, default=1, metavar="N", help="divide the sample counts by N")
    add("--cpu", action="store_true", help="count processor time, as on a busy machine")
    add("--results", type=Path, default=Path("benchmark-results"), help="where rows are saved")
    add("--saved", action="store_true", help="run nothing, and print the saved rows")
    add("--page", type=Path, help="write all saved rows into this page, between its two markers")
    options = parser.parse_args()
    if unknown := set(options.groups) - set(GROUPS):
        parser.error(f"there is no group {unknown.pop()!r}")
    if options.data and not options.data.is_dir():
        parser.error(f"{options.data} is not a folder")
    return options


def set_environment(cpu):
    # An installed package comes with its bytecode.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    for name in ("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS"):
        os.environ.pop(name, None)
        if cpu:  # Idle threads spin, which would count against the peers.
            os.environ[name] = "1"


def run_group(group, options):
    """Yield each row with its conditions, or None for a case that failed."""
    from benchmarks import results
    from benchmarks.comparing import Setting, compare

    file = options.results / f"{group}.json"
    saved = results.load(file) if options.match else {}
    data = options.data and options.data.absolute()
    with tempfile.TemporaryDirectory() as folder:
        terms = options.seed, data, options.shrink, options.patience, options.cpu, Path(folder)
        setting = Setting(*terms)
        for case in import_module(f"benchmarks.cases.{group}").cases(setting):
            if not re.search(options.match, case.title):
                continue
            try:
                row = compare(case, setting)
            except (EOFError, MemoryError):
                print(f"FAILED: {case.title}", file=sys.stderr)
                yield None
                continue
            print(*filter(None, results.cells(row)), sep=" | ", file=sys.stderr, flush=True)
            saved[row.title] = row, results.conditions(setting)
            results.save(file, saved)
            yield saved[row.title]


def main():
    options = parse_arguments()
    # Before NumPy is loaded, which reads the environment once.
    set_environment(options.cpu)
    from benchmarks import results

    def saved_rows(groups):
        files = (options.results / f"{group}.json" for group in groups)
        return [each for file in files for each in results.load(file).values()]

    if options.saved:
        outcomes = saved_rows(options.groups or GROUPS)
    else:
        groups = options.groups or QUICK_GROUPS
        outcomes = [each for group in groups for each in run_group(group, options)]
    if not outcomes:
        sys.exit("there are no such cases")
    print(results.report(list(filter(None, outcomes))))
    if options.page:
        results.write_into(options.page, results.report(saved_rows(GROUPS)))
    return not all(each and each[0].agrees for each in outcomes)


if __name__ == "__main__":
    sys.exit(main())
