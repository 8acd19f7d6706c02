"""Store samples of all that this release writes: `python -m tests.store.add_release`.

They go into releases/VERSION.zip, which is never written again, with what the reading commands
printed at the time. test_releases.py has every later release print the same.
"""

import io
import json
import shlex
import tempfile
import zipfile
from contextlib import chdir, redirect_stderr, redirect_stdout
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from PIL import Image

from dacli import __version__
from dacli.classifiers import CLASSIFIERS
from dacli.cli.app import execute
from dacli.methods import METHODS

RELEASES = Path(__file__).absolute().parent / "releases"
ANSWERS = "answers.json"
READING = {"tables": "--target c --label label", "pictures": "--target b --size 26x26"}

_STEPS = "l1,l2,zscore,safe-zscore,domain-zscore,pca:2"
_SMALL = {"boosting": "-c rounds=2"}
_GRID = "data: [tables]\ntasks: [{source: [a, b], target: c}]\nmethods: [none, coral]\n"


def dacli(line):
    with redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        status = execute(shlex.split(line))
    if status:
        raise SystemExit(f"dacli {line}: {err.getvalue()}")
    return out.getvalue()


def has_command(name):
    return find_spec(f"dacli.cli.{name}") is not None


def write_inputs():
    random = np.random.default_rng(0)
    Path("tables").mkdir()
    for shift, name in enumerate(["tables/a", "tables/b", "tables/c", "new"]):
        lines = ["x,y,site,label"]
        for row in range(8 if name == "new" else 30):
            x, y = random.normal(size=2) + np.array([5 + 3 * (row % 2), 5 + shift])
            # A missing value and a typing error, each of which brings a step of its own.
            shown = "" if row == 5 else "99999" if (shift, row) == (0, 7) else f"{x:.3f}"
            lines.append(f"{shown},{y:.3f},{random.choice(['n', 's'])},{('-1', 'ünï')[row % 2]}")
        Path(f"{name}.csv").write_text("\n".join(lines) + "\n", encoding="utf-8")
    for domain, label, number in np.ndindex(2, 2, 2):
        path = Path(f"pictures/{'ab'[domain]}/{'xy'[label]}/{number}.png")
        path.parent.mkdir(parents=True, exist_ok=True)
        grey = (200 + domain) * (np.indices((8, 8))[label] < 3 + number)
        Image.fromarray(grey.astype(np.uint8)).save(path)


def table_questions():
    """Make a run of each method, classifier and step; return the commands that read them."""
    at = "-w of-tables"
    dacli(f"preprocess tables {READING['tables']} {at}")
    dacli(f"fit {at}")
    runs = {name: f"--method {name}" for name in METHODS}
    runs |= {c: f"--method none --classifier {c} {_SMALL.get(c, '')}" for c in CLASSIFIERS}
    runs["steps"] = f"--method none --normalize {_STEPS}"
    runs["kernel"] = "--method tca -p kernel=rbf"
    runs["given"] = "--method label-shift -p priors=-1:0.3,ünï:0.7"
    runs["drawn"] = "--method coral --plot figure.png"
    for name, flags in runs.items():
        dacli(f"adapt {flags} --name {name} {at}")
    Path("figure.png").unlink()
    questions = [f"status {at}", f"evaluate {at}", *(f"predict --run {run} {at}" for run in runs)]
    if has_command("audit"):
        dacli(f"audit --budget 9 -o audit.csv {at}")
        questions.append(f"audit --budget 9 {at}")
    if has_command("export"):
        for run in sorted(runs.keys() & {"auto", "ot", "steps", "svm"}):
            dacli(f"export {run}.npz --run {run} {at}")
            questions.append(f"predict new.csv --model {run}.npz")
    if has_command("batch"):
        Path("grid.yaml").write_text(_GRID)
        dacli(f"batch grid.yaml --jobs 1 {at}")
    return questions


def picture_questions():
    """Make runs on each kind of features, all but the last out of date."""
    at = "-w of-pictures"
    dacli(f"preprocess pictures {READING['pictures']} {at}")
    questions = []
    for name, stage in {"pixels": "fit", "lbp": "lbp --threshold auto", "hog": "embed"}.items():
        dacli(f"{stage} {'--model hog' * (name == 'hog')} {at}")
        dacli(f"adapt --method none --classifier template --name {name} {at}")
        questions += [f"evaluate {name} {at}", f"predict --run {name} {at}"]
        if has_command("export"):
            # `ot` has no model of its own, so its file holds a stand-in.
            dacli(f"adapt --method {'ot' if name == 'lbp' else 'none'} --name exported {at}")
            dacli(f"export {name}.npz {at}")
            questions.append(f"predict pictures/a --model {name}.npz")
    return [f"status {at}", *questions]


def main():
    path = RELEASES / f"{__version__}.zip"
    if path.exists():
        raise SystemExit(f"{path} exists, and a release's samples are never written again")
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_inputs()
        lines = [f"{line} --format json" for line in (*table_questions(), *picture_questions())]
        Path(ANSWERS).write_text(json.dumps({line: json.loads(dacli(line)) for line in lines}))
        RELEASES.mkdir(exist_ok=True)
        with zipfile.ZipFile(path, "x", zipfile.ZIP_DEFLATED, compresslevel=9) as archive:
            for file in sorted(filter(Path.is_file, Path().rglob("*"))):
                archive.write(file)


if __name__ == "__main__":
    main()
