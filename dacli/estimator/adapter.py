"""The estimator itself."""

import warnings
from collections.abc import Iterable, Mapping
from contextlib import AbstractContextManager
from copy import deepcopy
from dataclasses import dataclass
from functools import cached_property
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from dacli.core.arrays import Array
from dacli.core.errors import InputError, Note
from dacli.core.parallel import use_jobs
from dacli.estimator.labels import Coded, class_labels, refuse_label_column, split_sources
from dacli.estimator.samples import Reader, read_domains
from dacli.methods.none import NoAdaptation
from dacli.pipeline.features import featurizer
from dacli.pipeline.labeller import Labeller
from dacli.pipeline.settings import ModelSettings, build_method
from dacli.pipeline.solve import solve
from dacli.store.index import ModelChoice


@dataclass(frozen=True)
class _Solved:
    labeller: Labeller
    target: tuple[Array, Array] | None
    """Its samples and probabilities, if the method has no model."""

    @cached_property
    def complete(self) -> Labeller:
        return self.labeller.with_stand_in(*self.target) if self.target else self.labeller


class Adapter(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Label a target domain from labelled sources, as `dacli adapt` does.

    Parameters
    ----------
    method : a name from `dacli methods`.
    params : the method's parameters, as for `-p`.
    classifier : template, logistic, knn, svm, lda or boosting; None is the command's default.
    classifier_params : the classifier's parameters, as for `-c`.
    normalize : steps as for `--normalize`, such as "l1,domain-zscore".
    features : for pictures: "lbp" (the default), "pixels" or "hog".
    threshold : makes the patterns of "lbp" binary.
    size : the width and height that pictures are resized to for "lbp" and "pixels".
    seed : fixes all randomness.
    jobs : the number of threads, which changes no result; None or -1 is all cores.

    Attributes
    ----------
    classes_ : the labels, sorted, in the order of the columns of all probabilities.
    target_labels_, target_probabilities_ : the result for `X_target`, row by row.
    details_ : what the method found, as in `dacli adapt --format json`.
    params_ : all of the method's parameters, with the values it chose itself.
    notes_ : what the user should know of the result; each was also a `dacli.Note` warning.
    n_features_in_, feature_names_in_ : as in scikit-learn; pictures have neither.
    """

    # With scikit-learn's metadata routing, these reach `fit` without being asked for.
    __metadata_request__fit: ClassVar = {"X_target": True, "source_domains": True}

    def __init__(
        self,
        method: str = "auto",
        params: Mapping[str, Any] | None = None,
        *,
        classifier: str | None = None,
        classifier_params: Mapping[str, Any] | None = None,
        normalize: str | None = None,
        features: str | None = None,
        threshold: float | None = None,
        size: tuple[int, int] = (128, 84),
        seed: int = 0,
        jobs: int | None = None,
    ) -> None:
        self.method = method
        self.params = params
        self.classifier = classifier
        self.classifier_params = classifier_params
        self.normalize = normalize
        self.features = features
        self.threshold = threshold
        self.size = size
        self.seed = seed
        self.jobs = jobs

    def fit(self, X: Any, y: Any, X_target: Any = None, source_domains: Any = None) -> Self:
        """Adapt from the labelled samples `X` to the unlabelled `X_target`.

        Samples are a matrix, a sparse matrix, a data frame or an array of pictures. In `y`, None,
        NaN and blank text mean no label. `source_domains` names each row's domain, if there are
        several. Only the method "none" does without `X_target`.
        """
        method = build_method(self.method, _parameters(self.params, "params"))
        if X_target is None and not isinstance(method, NoAdaptation):
            raise InputError(f"{method.name} needs a target: call fit(X, y, X_target)")
        if not (isinstance(self.seed, Integral) and 0 <= self.seed < 2**32):
            raise InputError(f"seed must be a whole number from 0 to 2**32 - 1, got {self.seed!r}")
        if not isinstance(self.normalize, str | None):
            raise InputError(f"normalize must be a text such as 'l1,zscore', got {self.normalize}")
        parameters = _parameters(self.classifier_params, "classifier_params")
        choice = ModelChoice(
            classifier=self.classifier, parameters=parameters, normalize=self.normalize
        )
        given = {"X": X} if X_target is None else {"X": X, "X_target": X_target}
        with self._threads():
            reader, samples, notes = read_domains(given, self.features, self.threshold, self.size)
            source, target, features = samples[0], samples[-1], reader.features
            labels = class_labels(y, len(source))
            refuse_label_column(X, y)
            sources = split_sources(source, labels.texts(), source_domains)
            settings = ModelSettings.chosen(choice, features["kind"], int(self.seed))
            solution = solve(sources, target, settings, method, featurizer(features))
            labeller = Labeller(solution.classes, features, solution.predictor)
            if labeller.lacks_filling:
                labeller = labeller.with_filling([x for x, _ in sources.values()], target)

        adapted = solution.adapted
        kept = (deepcopy(target), adapted.probabilities) if labeller.lacks_model else None
        self._reader: Reader = reader
        self._solved: _Solved = _Solved(labeller, kept)
        place = {name: code for code, name in enumerate(labels.names())}
        self._codes: Array = np.array([place[name] for name in solution.classes])
        self.classes_: Array = labels.values
        self.target_labels_: Array = self._labels(adapted.probabilities)
        self.target_probabilities_: Array = self._in_order(adapted.probabilities)
        self.details_: dict[str, Any] = dict(adapted.details)
        self.params_: dict[str, Any] = method.settings() | dict(adapted.chosen)
        if unlabelled := np.count_nonzero(labels.codes < 0):
            notes.append(f"{unlabelled:,} source samples have no label and were left out")
        self.notes_: list[str] = [*notes, *solution.notes]
        _warn(self.notes_)
        return self

    def predict(self, X: Any) -> Array:
        """Return a label for each new sample of the target's kind."""
        probabilities = self._probabilities(X)
        return self._labels(probabilities)

    def predict_proba(self, X: Any) -> Array:
        """Return (samples, classes), in the order of `classes_`."""
        probabilities = self._probabilities(X)
        return self._in_order(probabilities)

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Return the share of the labelled samples that `predict` gets right, from 0 to 1."""
        predicted = self.predict(X)
        truth = Coded.of(y, "y", len(predicted))
        known = truth.codes >= 0
        if not known.any():
            raise InputError("y holds no label to score against")
        right = predicted[known].astype(object) == truth.values[truth.codes[known]].astype(object)
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(np.average(right, weights=weights))

    @property
    def n_features_in_(self) -> int:
        columns, shape = self._reader.columns, self._reader.recipe["shape"]
        if len(shape) > 1:
            raise AttributeError("pictures have no n_features_in_")
        return shape[0] if columns is None else len(columns)

    @property
    def feature_names_in_(self) -> Array:
        columns = self._reader.columns
        if columns is None or not all(isinstance(column, str) for column in columns):
            raise AttributeError("X had no column names")
        return np.array(columns, dtype=object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _probabilities(self, X: Any) -> Array:
        """Return them in the run's order of classes, which also breaks ties."""
        check_is_fitted(self)
        with self._threads():
            samples, notes = self._reader.read(X, "X")
            probabilities = self._solved.complete.probabilities(samples)
        _warn(notes, depth=4)
        return probabilities

    def _labels(self, probabilities: Array) -> Array:
        return self.classes_[self._codes[probabilities.argmax(axis=1)]]

    def _in_order(self, probabilities: Array) -> Array:
        return probabilities[:, self._codes.argsort()]

    def _threads(self) -> AbstractContextManager[None]:
        if self.jobs in (None, -1):
            return use_jobs(None)
        if not (isinstance(self.jobs, Integral) and self.jobs > 0):
            raise InputError(f"jobs must be a whole number from 1, -1 or None, got {self.jobs!r}")
        return use_jobs(int(self.jobs))


def _parameters(given: Any, name: str) -> dict[str, Any]:
    """Write a value that is a mapping, such as `priors`, as on the command line."""
    if not isinstance(given, Mapping | None):
        raise InputError(f"{name} must be a dictionary of names and values, got {given!r}")
    return {
        key: ",".join(f"{k}:{v}" for k, v in value.items()) if isinstance(value, Mapping) else value
        for key, value in (given or {}).items()
    }


def _warn(notes: Iterable[str], depth: int = 3) -> None:
    for note in notes:
        warnings.warn(note, Note, stacklevel=depth)
