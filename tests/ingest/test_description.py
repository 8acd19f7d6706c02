import pytest


@pytest.fixture(autouse=True)
def _domains(write):
    write("r/007.csv", "x,label\n1,no\n2,010\n4,Top\n")
    write("r/no.csv", "x,label\n1,no\n")


def test_values_stay_text_and_relabel_comes_after(write, read):
    write("r/dataset.yaml", "source: [007]\ntarget: no\nlabels:\n  no: 1.10\n  010: no\n  top: 1\n")
    dataset = read("r")
    assert (dataset.sources, dataset.target) == (("007",), "no")
    assert dataset.domains[0].labels.tolist() == ["1.10", "no", "1"]
    again = read("r/dataset.yaml", relabel=(("1.0", "up"),))
    assert again.domains[0].labels.tolist() == ["1.10", "no", "up"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "line 1: empty"),
        ("target: no\ntarget: 007\n", "line 2: 'target' is given twice"),
        ("labels:\n  1: a\n  1.0: b\n", "line 3: '1.0' is given twice"),
        ("target: no\nsources: 007\n", "line 2: unknown key 'sources' (did you mean 'source'?)"),
        ("target: [no, 007]\n", "line 1: target must be one name"),
        ("labels: [a, b]\n", "line 1: labels must hold"),
        ("labels:\n\ta: b\n", "line 2"),
        ("target: yes\n", "unknown domain 'yes'"),
        ("source: &loop [*loop]\n", "line 1: each source must be one name"),
        (f"source: [&a {'x' * 2000}{', *a' * 600}]\n", "line 1: aliases expand past 1 MB"),
        ("#" * 1_000_001, "larger than 1 MB"),
        ("[" * 600, "YAML"),
        ("[" * 900_000 + "*a", "write"),
    ],
    ids=lambda value: value[:24],
)
def test_mistakes_name_their_line(write, refusal, text, message):
    write("r/dataset.yaml", text)
    found = refusal("r")
    assert found.startswith("r/dataset.yaml")
    assert message in found


def test_relabel_swaps_reports_unused_names_and_refuses_conflicts(read, refusal):
    dataset = read("r", relabel=(("no", "top"), ("top", "no"), ("010", ""), ("9", "1")))
    assert dataset.domains[0].labels.tolist() == ["top", "", "no"]
    assert "--relabel renames '9', which no sample has." in dataset.notes
    assert "keep one" in refusal("r", relabel=(("no", "a"), ("NO", "b")))
