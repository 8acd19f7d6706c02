"""Source models, by the names that `--classifier` takes."""

from collections.abc import Mapping

from dacli.classifiers.base import Classifier, Model
from dacli.core.lazy import OnDemand

__all__ = ["CLASSIFIERS", "Classifier", "Model"]

CLASSIFIERS: Mapping[str, type[Classifier]] = OnDemand(
    __name__,
    {
        "template": "template:Template",
        "logistic": "logistic:Logistic",
        "knn": "knn:NearestNeighbours",
        "svm": "svm:SupportVectors",
        "lda": "lda:LinearDiscriminant",
        "boosting": "boosting:Boosting",
    },
)
