import csv
import re
from pathlib import Path

import numpy as np
import pytest

from dacli.cli.scm import SCM_COMMANDS
from tests.cli.test_errors import assert_refused

MODEL = """
features: [fever, "=1+1", "[red]_50%"]
label: illness
b: [1, 1, 1]
variance: {X: 0.1, illness: 0.2}
sources:
  clinic: {}
  ward: {shift: {"=1+1": 2}}
  home: {shift: {"[red]_50%": 2}}
target: {shift: [0, 3, 2, 0.2]}
"""
ESTIMATE = "scm estimate tables --label illness"
MANUAL = (Path(__file__).parents[2] / "docs" / "causal.md").read_text(encoding="utf-8")


@pytest.fixture(autouse=True)
def _model(dacli):
    Path("model.yaml").write_text(MODEL)
    Path("random.yaml").write_text("random: {features: 4, sources: 3, invariant: 2}")
    dacli("scm simulate model.yaml tables --samples 300")


def estimators(outcome):
    return {each["name"]: each for each in outcome.json["estimators"]}


def edit(path, change, **dialect):
    rows = list(csv.reader(Path(path).read_text().splitlines()))
    with Path(path).open("w", newline="") as file:
        csv.writer(file, **dialect).writerows(change(rows))


@pytest.mark.parametrize("name", ["", *(command.__name__ for command in SCM_COMMANDS)])
def test_help_carries_an_example(dacli, name):
    assert f"Example:\n    dacli scm {name}" in dacli(f"scm {name} --help").out


def test_the_model_in_the_help_is_one(dacli):
    text = dacli("scm").out
    Path("shown.yaml").write_text(text[text.index("    features:") : text.index("  Or one")])
    assert dacli("scm risk shown.yaml --format json").json["graph"] == "anticausal"


@pytest.mark.parametrize("form", ["table", "json", "csv", "markdown", "latex"])
@pytest.mark.parametrize(
    ("line", "word"),
    [
        ("scm simulate model.yaml tables", "ward"),
        ("scm risk model.yaml --monte-carlo 100", "CIRMweigh"),
        ("scm risk random.yaml --draws 3", "CIRMweigh"),
        (ESTIMATE, "fever"),
    ],
)
def test_every_format(dacli, line, word, form):
    assert word in dacli(f"{line} --format {form} --seed 1 --jobs 2 -w unused").out
    assert not Path("unused").exists()


def test_names_stay_text(dacli):
    assert "\n[red]_50% " in dacli("scm risk model.yaml").out
    assert r"{[}red]\_50\%" in dacli("scm risk model.yaml --format latex").out
    assert "beta_=1+1" in dacli("scm risk model.yaml --format csv").rows[0]
    assert Path("tables/ward.csv").read_text().startswith("fever,'=1+1,[red]_50%,illness\n")


def test_risk_marks_oracles_and_takes_a_choice(dacli):
    line = "scm risk model.yaml --estimator olstar --estimator 'Marginal CIP' --estimator DIP"
    assert "OLSTar (oracle)" in dacli(line).out
    first, other = (estimators(dacli(f"{line} --format json {x}")) for x in ("", "--base ward"))
    assert {name: each["oracle"] for name, each in first.items()} == {
        "OLSTar": True,
        "DIP": False,
        "marginal-CIP": False,
    }
    assert [name for name in first if first[name] != other[name]] == ["DIP"]


@pytest.mark.parametrize(
    ("text", "note"),
    [
        ("b: [1]\nsource:\ntarget: [1, 0]", "CIRM, CIRMweigh came out equal to OLSSrc"),
        ("b: [1]\nsource:\ntarget: [1, 0]", "DIP, DIPweigh came out constant"),
        ("b: [1]\nsources: [{}, [1, 0]]\ntarget:", "CIRM, CIRMweigh could not be fitted: CIP's"),
    ],
)
def test_notes(dacli, text, note):
    Path("small.yaml").write_text(text)
    assert note in dacli("scm risk small.yaml").err


@pytest.mark.parametrize("line", ["model.yaml --monte-carlo 500", "random.yaml --draws 5"])
def test_the_figure_names_the_estimators_and_has_plain_numbers(dacli, line):
    dacli(f"scm risk {line} --plot risk.svg")
    drawing = Path("risk.svg").read_text()
    assert "OLSTar (oracle)" in drawing
    assert "mathdefault" not in drawing


def test_the_seed_decides_and_threads_do_not(dacli):
    line = "scm risk random.yaml --draws 8 --samples 50 --format json"
    one, same, other = (dacli(f"{line} {x}").out for x in ("--jobs 1", "--jobs 3", "--seed 1"))
    assert one == same != other


def test_simulate_does_no_work_twice_and_loses_no_file(dacli):
    line = "scm simulate model.yaml tables --samples 300"
    before = Path("tables/ward.csv").read_bytes()
    assert "up to date" in dacli(line).err
    assert "Wrote" in dacli(f"{line} --force").err
    assert Path("tables/ward.csv").read_bytes() == before
    dacli("scm simulate random.yaml tables")
    assert not Path("tables/ward.csv").exists()
    Path("tables/target.csv").write_text("mine")
    assert_refused(dacli, line, "target.csv")


def test_binary_tables_go_through_the_stages(dacli):
    dacli("scm simulate model.yaml classes --labels binary --samples 300")
    outcome = dacli("run classes --label illness --method cip --format json")
    plain, cip = outcome.json["runs"]
    assert (cip["source"], cip["target"]) == (["clinic", "ward", "home"], "target")
    assert {row["label"] for row in cip["labels"]} == {"-1", "1"}
    assert cip["accuracy"] > max(plain["accuracy"], 95)


def test_estimate_finds_on_the_tables_what_risk_finds_on_its_samples(dacli):
    found = estimators(dacli(f"{ESTIMATE} --format json"))
    expected = estimators(dacli("scm risk model.yaml --samples 300 --format json"))
    assert set(expected) - set(found) == {"OLSTar", "Causal"}
    for name, each in found.items():
        beta = list(expected[name]["coefficients"].values())
        assert list(each["coefficients"].values()) == pytest.approx(beta, abs=1e-6)
        assert each["target_error"] == pytest.approx(expected[name]["target_risk"], rel=0.25)


def test_estimate_shows_the_invariant_feature(dacli):
    outcome = dacli(f"{ESTIMATE} --format json")
    invariant, *shifted = outcome.json["drift"].values()
    assert invariant < 0.1 < 0.7 < min(shifted)
    invariant, *shifted = estimators(outcome)["CIP"]["coefficients"].values()
    assert invariant > 10 * max(map(abs, shifted))


def test_predictions_are_those_that_were_scored(dacli):
    edit("tables/target.csv", lambda rows: [[f"=n{at}", *row] for at, row in enumerate(rows)])
    for name in ("clinic", "ward", "home"):
        edit(f"tables/{name}.csv", lambda rows: [[f"=n{at}", *row] for at, row in enumerate(rows)])
    found = estimators(dacli(f"{ESTIMATE} --id =n0 --output out/p.csv --format json"))
    written = np.genfromtxt("out/p.csv", None, delimiter=",", names=True, encoding="utf-8")
    assert written["id"][:2].tolist() == ["'=n1", "'=n2"]
    truth = np.loadtxt("tables/target.csv", delimiter=",", skiprows=1, usecols=4)
    assert np.mean((written["CIRM"] - truth) ** 2) == pytest.approx(found["CIRM"]["target_error"])


def test_target_labels_have_no_say(dacli):
    changes = [
        lambda rows: rows,
        lambda rows: [rows[0], *([*row[:3], at % 7 or ""] for at, row in enumerate(rows[1:]))],
        lambda rows: [row[:3] for row in rows],
    ]
    errors, written = [], set()
    for change in changes:
        edit("tables/target.csv", change)
        found = estimators(dacli(f"{ESTIMATE} --ridge auto -o p.csv --format json"))
        errors.append(found["DIP"]["target_error"])
        written.add(Path("p.csv").read_text())
    assert len(written) == 1
    assert errors[0] < errors[1]
    assert errors[2] is None


def test_tables_as_people_save_them(dacli):
    expected = dacli(ESTIMATE).out
    for path in Path("tables").glob("*.csv"):
        edit(path, lambda rows: [[c.replace(".", ",") for c in r] for r in rows], delimiter=";")
    assert dacli(ESTIMATE).out == expected


def test_gaps_are_filled_or_left_out_and_reported(dacli):
    edit("tables/ward.csv", lambda rows: [*rows, ["?", 1, 1, 1], [1, 1, 1, "NA"]])
    notes = dacli(ESTIMATE).err
    assert "ward: only the 301 of 302 rows that have a label" in notes
    assert "missing values (1) were filled" in notes


def test_arrays_and_paths_as_roles(dacli):
    x = np.random.default_rng(0).normal(size=(50, 2))
    np.savez("old", X=x, y=x @ [0.5, -2] + 1)
    np.savez("new", X=x + 1)
    found = estimators(dacli("scm estimate --source old.npz --target new.npz --format json"))
    assert found["OLSSrc"]["coefficients"] == pytest.approx({"x1": 0.5, "x2": -2})


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("scm rsk", "risk"),
        ("scm risk", "MODEL.yaml"),
        ("scm risk nowhere.yaml", "nowhere.yaml"),
        ("scm risk tables", "tables: is a directory"),
        ("scm risk cyclic.yaml", "cyclic.yaml, line 2: the graph has the cycle x1 -> y -> x1"),
        ("scm simulate cyclic.yaml new", "cycle"),
        ("scm risk singular.yaml", "singular system: 'x1', 'x2' are linearly dependent"),
        ("scm risk huge.yaml", "x1 is too large to compute with in 'source'"),
        ("scm risk model.yaml --estimator CPI", "unknown estimator 'CPI'"),
        ("scm risk model.yaml --base wards", "did you mean 'ward'"),
        ("scm risk model.yaml --ridge 1", "add --samples"),
        ("scm risk model.yaml --draws 5", "add --samples"),
        ("scm risk random.yaml --draws 5 --monte-carlo 9", "--monte-carlo checks one model"),
        ("scm risk model.yaml --samples 99 --penalty nan", "penalty must be a number >= 0"),
        ("scm risk model.yaml --samples 9999999999999", "lower --samples"),
        ("scm risk model.yaml --plot risk.doc", "png"),
        ("scm simulate model.yaml .", "not empty"),
        ("scm simulate model.yaml new --samples 9999999999999", "lower --samples"),
        ("scm simulate model.yaml new --labels three", "--labels"),
        ("scm estimate", "nothing to read"),
        ("scm estimate tables", "which column holds the labels?"),
        ("scm estimate tables/ward.csv --label illness", "ward is the only domain"),
        ("scm estimate tables/ward.csv tables/home.csv --label illness", "--target NAME"),
        (f"{ESTIMATE} --ridge -1", "ridge must be a number >= 0, or auto"),
        (f"{ESTIMATE} --estimator OLSTar", "unknown estimator"),
        (f"{ESTIMATE} --output tables", "is a folder"),
        (
            "scm estimate a=words.csv b=words.csv --target b",
            "line 3, column 'label': 'ill' is not a",
        ),
        (
            "scm estimate a=words.npz b=words.npz --target b",
            "a, sample 1: the label 'ill' is not a",
        ),
        ("scm estimate a=pictures.npz b=pictures.npz --target b", "takes tables"),
        ("scm estimate a=huge.npz b=huge.npz --target b", "values as large as 1e+200"),
    ],
)
def test_a_wrong_call_gives_one_line_and_changes_nothing(dacli, line, cause):
    ends = "\nsource:\ntarget:"
    Path("cyclic.yaml").write_text("b: [1]\nomega: [1]" + ends)
    Path("singular.yaml").write_text("b: [1, 2]\nvariance: {X: 0}" + ends)
    Path("huge.yaml").write_text("b: [1e300]" + ends)
    Path("words.csv").write_text("x,label\n1.5,2\n2.5,ill\n")
    np.savez("words", X=np.eye(2), y=["ill", "well"])
    np.savez("pictures", X=np.ones((2, 4, 4)), y=[1, 2])
    np.savez("huge", X=np.eye(3, 2) * 1e200, y=[1, 2, 3])
    assert_refused(dacli, line, cause)


@pytest.mark.parametrize("name", [command.__name__ for command in SCM_COMMANDS])
def test_the_manual_names_every_option(dacli, name):
    options = set(re.findall(r"--[a-z-]+", dacli(f"scm {name} --help").out)) - {"--help"}
    assert options <= set(re.findall(r"--[a-z-]+", MANUAL))


def test_the_model_in_the_manual_is_one(dacli):
    Path("shown.yaml").write_text(MANUAL.split("```yaml")[1].split("```")[0])
    assert dacli("scm risk shown.yaml --format json").json["model"]["b"] == [1, 1, 0]
