"""New rows to labels as one would script it: predict.py MODEL TABLE OUTPUT."""

import sys

import joblib
import pandas as pd

model, table, output = joblib.load(sys.argv[1]), pd.read_csv(sys.argv[2]), sys.argv[3]
shares = model.predict_proba(table)
labels = pd.DataFrame({"label": model.classes_[shares.argmax(1)], "confidence": shares.max(1)})
labels[[f"p_{label}" for label in model.classes_]] = shares
labels.index += 1
labels.to_csv(output, index_label="id")
