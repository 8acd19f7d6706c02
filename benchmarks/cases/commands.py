"""Whole commands on feature files, start-up and storing included, beside plain scripts."""

import shutil
from dataclasses import replace
from functools import partial

from benchmarks.cases.methods import PAIRS
from benchmarks.checks import no_less_accurate, of_run, same_accuracy
from benchmarks.comparing import Case
from benchmarks.measuring import command, run_dacli, script
from benchmarks.problems import Drawn, moved

SIZES = 800, 10_000
CLASSIFIERS = "logistic", "knn", "lda", "svm"
SAME, AS_GOOD = partial(of_run, same_accuracy), partial(of_run, no_less_accurate)


def flags(method, parameters):
    pairs = (f"-p{key}={value}" for key, value in parameters.items())
    return "--normalize", "none", "--method", method, *pairs


def run(work, files, *arguments):
    return command("run", *files, *arguments, "-w", work, "--format", "json", fresh=work)


def restore(original, work):
    shutil.rmtree(work, ignore_errors=True)
    shutil.copytree(original, work)


def evaluated(work, _output):
    return run_dacli("evaluate", "-w", work, "--format", "json")


def cases(setting):
    work, read = setting.folder / "work", setting.folder / "read"
    for count in SIZES:
        problem = Drawn(moved, setting.size(count), 64, setting.seed)
        files = problem.write(setting.folder)
        for name in CLASSIFIERS if count > SIZES[0] else (*CLASSIFIERS, "boosting"):
            yield Case(
                f"dacli run --classifier {name}, {problem}",
                run(work, files, "--classifier", name, *flags("none", {})),
                AS_GOOD if name == "boosting" else SAME,
                script("scikit-learn script", "tables", *files, name),
            )
        shutil.rmtree(read, ignore_errors=True)
        run_dacli("preprocess", *files, "-w", read)
        for reg in (0.01, 0):
            adapt = command("adapt", *flags("ot", {"reg": reg}), "-w", work)
            yield Case(
                f"dacli adapt --method ot -p reg={reg}, {problem}",
                replace(
                    adapt, before=partial(restore, read, work), answer=partial(evaluated, work)
                ),
                SAME,
                script("POT script", "tables", *files, "logistic", reg),
            )

    for name, pair in PAIRS.items():
        problem = Drawn(pair.draw, setting.size(SIZES[0]), 64, setting.seed)
        files = problem.write(setting.folder)
        yield Case(
            f"dacli run --method {name}, {problem}",
            run(work, files, *flags(name.split()[0], pair.parameters)),
            SAME if pair.is_same_estimator else AS_GOOD,
            script(f"{pair.peer} script", "adapt", *files, name),
        )
