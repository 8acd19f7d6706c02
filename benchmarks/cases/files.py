"""Reading tables, and labelling new rows with a saved model, beside pandas."""

import json

import joblib
import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from sklearn.linear_model import LogisticRegression

from benchmarks.checks import Verdict, same_values
from benchmarks.comparing import Case, Target
from benchmarks.measuring import command, run_dacli, script
from benchmarks.problems import Drawn, label_shift

WIDTH = 20
READ_ROWS = {"csv": 500_000, "parquet": 500_000, "xlsx": 10_000}
NEW_ROWS = 10, 300_000


def frame(count, seed):
    task = Drawn(label_shift, count, WIDTH, seed, target_share=0).task()
    return pd.DataFrame(task.x.round(6)).add_prefix("x").assign(label=task.y)


def written(table, path):
    if path.suffix == ".csv":
        csv.write_csv(pa.table(table), path, csv.WriteOptions(quoting_style="none"))
    else:
        (table.to_excel if path.suffix == ".xlsx" else table.to_parquet)(path, index=False)
    return path


def same_shape(output, theirs):
    found = json.loads(output)
    ours = found["domains"][0]["samples"], found["shape"][0]
    return Verdict(list(ours) == json.loads(theirs), "{:,} rows of {} features".format(*ours))


def reading(setting, form, count):
    def preprocess(path):
        return command("preprocess", path, "-w", work, "--format", "json", fresh=work)

    work = setting.folder / "work"
    table = frame(count, setting.seed)
    table["colour"] = np.random.default_rng(setting.seed).choice(["red", "green", "blue"], count)
    path = written(table, setting.folder / f"table.{form}")
    return Case(
        f"dacli preprocess, {count:,} rows of {form}",
        preprocess(path),
        same_shape,
        script("pandas script", "reading", path),
        Target(),
        preprocess(written(table[: count // 10], setting.folder / f"tenth.{form}")),
    )


def predicting(setting):
    folder, source = setting.folder, frame(2000, setting.seed)
    model = LogisticRegression(C=0.1, tol=1e-8).fit(source.drop(columns="label"), source["label"])
    joblib.dump(model, folder / "peer.joblib")
    target = frame(2000, setting.seed + 1)
    files = written(source, folder / "source.csv"), written(target, folder / "target.csv")
    run_dacli("run", *files, "--method", "none", "--normalize", "none", "-w", folder / "trained")
    run_dacli("export", folder / "model.npz", "-w", folder / "trained")
    outputs = folder / "ours.csv", folder / "theirs.csv"

    def check(*_):
        return same_values(0.01, *(pd.read_csv(f).filter(like="p_").to_numpy() for f in outputs))

    for count in (max(setting.size(count), 1) for count in NEW_ROWS):
        new = written(frame(count, setting.seed + 2).drop(columns="label"), folder / "new.csv")
        yield Case(
            f"dacli predict --model, {count:,} rows of csv",
            command("predict", new, "--model", folder / "model.npz", "--output", outputs[0]),
            check,
            script("scikit-learn script", "predict", folder / "peer.joblib", new, outputs[1]),
        )


def cases(setting):
    for form, count in READ_ROWS.items():
        yield reading(setting, form, setting.size(count))
    yield from predicting(setting)
