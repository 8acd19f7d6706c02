"""The least that a script would do with a table: reading.py TABLE saves it and prints its shape."""

import sys
from functools import partial

import numpy as np
import pandas as pd

READERS = {
    "csv": partial(pd.read_csv, engine="pyarrow"),
    "parquet": pd.read_parquet,
    "xlsx": partial(pd.read_excel, engine="calamine"),
}

path = sys.argv[1]
frame = READERS[path.rpartition(".")[2]](path)
y = frame.pop("label").to_numpy()
x = pd.get_dummies(frame).to_numpy(float)
np.savez(path + ".npz", X=x, y=y)
print(list(x.shape))
