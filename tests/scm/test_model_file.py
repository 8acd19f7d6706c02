import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from dacli.core.errors import InputError
from dacli.pipeline.scm.model_file import model_record, read_model_file
from dacli.scm.random_models import RandomModels

ENDS = "source:\ntarget:\n"
MIXED = {
    "features": ["x1", "x2"],
    "label": "y",
    "B": [[0, 0], [0.001, 0]],
    "b": [0, 0.5],
    "omega": [-2, 0],
    "sources": {"source1": {"shift": [0, 0, 0], "variance": [0.1, 0.1, 1]}},
    "target": {"shift": [3, 3, 0], "variance": [0.1, 4, 1]},
}


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("models") / "model.yaml"

    def read(text):
        path.write_text(text, encoding="utf-8")
        return read_model_file(path)

    return read


@pytest.mark.parametrize(
    "text",
    [
        """
        B: [[0, 0], [1e-3, 0]]
        b: [0, 1/2]
        omega: [\u22122, 0]
        variance: [0.1, .1, 1]
        sources: [[0, 0, 0]]
        target: {shift: [3, +3, 0], variance: [0.1, 4, 1]}
        """,
        """
        Features: 2
        parents:
          x1:
          X2: {x1: 0.001, Y: 0.5}
          y: {x1: -2}
        variance: {X: 0.1}
        sources:
          source1: null
        TARGET:
          shift: {x: 3}
          variance: {x2: 4}
        """,
        """
        features: [x1, x2]
        B:
          - [0, 0]
          - [0.001, 0]
        b: {x2: 0.5}
        omega: {X: 0, x1: -2}
        variance: 0.1
        sources:
          - {shift: {}, variance: &unit {y: 1}}
        target: {shift: {X: [3, 3]}, variance: {y: 1, x2: 4}}
        """,
    ],
    ids=["matrices", "parents", "mappings"],
)
def test_ways_to_write_one_model(read, text):
    assert model_record(read(text)) == MIXED


def test_names_stay_text(read):
    model = read(
        "features: [no, 007, x]\nlabel: 1.10\nb: 1\nsources: {010: {shift: {x: 2}}}\ntarget:"
    )
    assert model.variables == ("no", "007", "x", "1.10")
    assert (model.sources[0].name, model.sources[0].shift.tolist()) == ("010", [0, 0, 2, 0])


@given(st.integers(0, 1000), st.sampled_from(["mean", "variance"]))
def test_a_record_is_a_model_file(read, seed, intervention):
    models = RandomModels(graph="mixed", features=3, sources=2, intervention=intervention)
    record = model_record(models.draw(np.random.default_rng(seed)))
    assert model_record(read(json.dumps(record))) == record


def test_random_settings(read):
    assert read("random:") == RandomModels()
    found = read("random: {Graph: Causal, features: 3.0, edge_variance: 1/2}")
    assert found == RandomModels(graph="causal", features=3, edge_variance=0.5)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "line 1: empty"),
        ("- 1\n", "line 1: the file must hold lines"),
        ("b: [1]\nomgea: [1]\n", "line 2: unknown key 'omgea' (did you mean 'omega'?)"),
        ("b: [1]\nB: 0\nb: [2]\n", "line 3: 'b' is given twice"),
        ("b: 1\n" + ENDS, "line 1: the features are not named"),
        ("features: a, b\n" + ENDS, "line 1: a model has 1 to 1,000 features"),
        ("features: 1001\n" + ENDS, "line 1: a model has 1 to 1,000 features"),
        ("features: [a, Y]\n" + ENDS, "line 1: two variables are called 'y'"),
        ("b: [1]\nsource:\n", "target is missing"),
        ("b: [1]\ntarget:\n", "sources is missing"),
        ("b: [1]\nsources: []\ntarget:\n", "line 2: sources must list 1 to 100"),
        ("b: [1]\nsources: {../up: {}}\ntarget:\n", "line 2: a source cannot be called '../up'"),
        ("b: [1]\nsources: {Target: {}}\ntarget:\n", "line 2: a source cannot be called"),
        ("b: [1]\nsources: {shift: [1, 0]}\ntarget:\n", "line 2: a source cannot be called"),
        ("b: [1]\nsources: {a: {}, A: {}}\ntarget:\n", "line 2: 'A' is given twice"),
        ("b: [1]\nsources: [{}]\n" + ENDS, "line 3: source cannot be beside sources"),
        ("random:\nb: [1]\n", "line 2: b cannot be beside random"),
        ("b: [1]\nparents: {x1: {y: 1}}\n", "line 1: b cannot be beside parents"),
        ("b: [1, 1]\nomega: [1]\n" + ENDS, "line 2: omega needs 2 numbers, for x1, x2; it has 1"),
        ("features: 2\nB: [[0, 0]]\n" + ENDS, "line 2: B needs 2 rows"),
        ("B:\n- [0, 0]\n- [1]\n" + ENDS, "line 3: B row 2 needs 2 numbers"),
        ("B: [0, 0]\n" + ENDS, "line 1: B row 1 needs 2 numbers, for x1, x2; write a list"),
        ("b: [1]\nsource: [1]\ntarget:\n", "line 2: shift of source needs 2 numbers, for x1, y"),
        ("b: [1]\nsource:\ntarget: {shift: {x2: 1}}", "line 3: unknown variable 'x2'"),
        ("b: [1]\nsource:\ntarget: {mean: 1}", "line 3: unknown key 'mean'"),
        ("b: [1, one]\n" + ENDS, "line 1: b for x2 must be a number"),
        ("b: [1/0]\n" + ENDS, "line 1: b for x1 must be a number"),
        ("b: [nan]\n" + ENDS, "line 1: b for x1 must be a number"),
        ("b: [1]\nvariance: 0,5\n" + ENDS, "line 2: variance must be a number"),
        ("b: [1]\nvariance: {y: -1}\n" + ENDS, "line 2: variance for y must be 0 or more"),
        ("features: 1\nparents: {y: [x1]}\n" + ENDS, "line 2: give each parent of y its effect"),
        ("B: [[2]]\n" + ENDS, "cycle x1 -> x1; set one of these to 0: B row 1 for x1 (line 1)"),
        ("b: [0, 1]\nomega: [0, 1]\n" + ENDS, "omega for x2 (line 2), b for x2 (line 1)"),
        (
            "features: [a, b]\nparents:\n  a: {y: 1}\n  b: {a: 1}\n  y: {b: 1}\n" + ENDS,
            "line 4: the graph has the cycle a -> b -> y -> a",
        ),
        ("random:\n  features: 2.5\n", "line 2: features must be a whole number"),
        ("random:\n  graph: cyclic\n", "line 2: graph must be causal or anticausal or mixed"),
        ("random:\n  invariant: 11\n", "line 2: random: invariant must be at most features"),
        ("random: {graph: mixed, features: 1}\n", "line 1: random: a mixed graph needs 2"),
        ("b: &loop [*loop]\n" + ENDS, "line 1: b for x1 must be one number"),
        ("b: [1]\nvariance: &loop {X: *loop}\n" + ENDS, "line 2: variance for X must be one"),
        (f"b: [&a 0.{'1' * 2000}{', *a' * 600}]\n" + ENDS, "line 1: aliases expand past 1 MB"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_name_their_line_and_entry(read, text, message):
    with pytest.raises(InputError, match=r"model\.yaml, line \d+: ") as refusal:
        read(text)
    assert message in str(refusal.value)


def test_any_tree_is_read_or_refused(read):
    keys = st.sampled_from([*MIXED, "parents", "variance", "shift", "random", "X", "x1", "y"])
    trees = st.recursive(
        st.sampled_from([0, 1, -1, 2, "", "x1", None]),
        lambda parts: st.lists(parts, max_size=3) | st.dictionaries(keys, parts, max_size=3),
    )

    @given(st.lists(st.tuples(keys, trees), min_size=20, max_size=20))
    def check(changes):
        for key, tree in changes:
            try:
                assert read(json.dumps(MIXED | {key: tree})).effects.shape == (3, 3)
            except InputError as error:
                assert ", line 1: " in str(error)

    check()


def test_a_missing_file():
    with pytest.raises(InputError, match=r"nowhere\.yaml: no such file"):
        read_model_file(Path("nowhere.yaml"))
