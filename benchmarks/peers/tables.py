"""Features to accuracy with scikit-learn and POT: tables.py SOURCE TARGET CLASSIFIER [REG]."""

import sys

import numpy as np

source, target = map(np.load, sys.argv[1:3])
x, y, new = source["X"], source["y"], target["X"]

if sys.argv[3] == "logistic":
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(C=0.1, max_iter=2000)
elif sys.argv[3] == "knn":
    from sklearn.neighbors import KNeighborsClassifier

    model = KNeighborsClassifier(1)
elif sys.argv[3] == "lda":
    from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

    model = LinearDiscriminantAnalysis("lsqr", 0.3)
elif sys.argv[3] == "boosting":
    from sklearn.ensemble import HistGradientBoostingClassifier

    model = HistGradientBoostingClassifier(l2_regularization=1, early_stopping=False)
else:
    from sklearn.svm import SVC

    model = SVC(break_ties=True)

model.fit(x, y)
if len(sys.argv) == 4:
    predictions = model.predict(new)
else:
    import ot

    cost = ot.dist(x, new)
    weights = [ot.unif(count).astype(cost.dtype) for count in cost.shape]
    if reg := float(sys.argv[4]):
        # POT stops on the L2 error of one marginal.
        plan = ot.sinkhorn(*weights, cost / cost.mean(), reg, stopThr=1e-4 / len(new) ** 0.5)
    else:
        plan = ot.emd(*weights, cost, numItermax=10**9)
    predictions = (plan.T @ model.predict_proba(x)).argmax(axis=1)
print(100 * np.mean(predictions == target["y"]))
