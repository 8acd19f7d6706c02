"""Source models, by the names that `--classifier` takes."""

from dacli.classifiers.base import Classifier, Model
from dacli.classifiers.boosting import Boosting
from dacli.classifiers.knn import NearestNeighbours
from dacli.classifiers.lda import LinearDiscriminant
from dacli.classifiers.logistic import Logistic
from dacli.classifiers.svm import SupportVectors
from dacli.classifiers.template import Template

__all__ = ["CLASSIFIERS", "Classifier", "Model"]

_ALL: tuple[type[Classifier], ...] = (
    Template,
    Logistic,
    NearestNeighbours,
    SupportVectors,
    LinearDiscriminant,
    Boosting,
)
CLASSIFIERS = {classifier.name: classifier for classifier in _ALL}
