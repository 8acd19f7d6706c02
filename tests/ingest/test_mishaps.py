"""What goes wrong with files on their way: cut, joined, or saved by different programs."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy.io import savemat
from sklearn.datasets import dump_svmlight_file

X, Y = np.random.default_rng(0).normal(size=(50, 2)), np.arange(50) % 2
FRAME = pd.DataFrame({"a": X[:, 0], "b": X[:, 1], "label": Y})
WRITERS = {
    "a.csv.gz": FRAME.to_csv,
    "a.zip": FRAME.to_csv,
    "a.xlsx": FRAME.to_excel,
    "a.parquet": FRAME.to_parquet,
    "a.npy": lambda name: np.save(name, X),
    "a.npz": lambda name: np.savez(name, X=X, y=Y),
    "a.mat": lambda name: savemat(name, {"X": X, "y": Y}),
    "packed.mat": lambda name: savemat(name, {"X": X, "y": Y}, do_compression=True),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_download_that_broke_off_is_refused_by_name(write, refusal, name):
    WRITERS[name](name)
    whole = Path(name).read_bytes()
    for length in np.linspace(0, len(whole) - 1, 8, dtype=int):
        assert name in refusal(write(name, whole[:length]))


@pytest.mark.parametrize("name", ["a.csv", "a.mat", "a.xls"])
def test_what_a_download_gave_instead_of_the_file_is_named(write, refusal, name):
    assert "a web page" in refusal(write(name, "\n<!DOCTYPE html>\n<html><p>Not found</p></html>"))
    pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n"
    assert "git lfs pull" in refusal(write(name, pointer))


@pytest.mark.parametrize("rows", ["red,spam\nblue,ham\n", "1.5,spam\n2.5,ham\n"])
def test_the_header_of_a_second_file_is_no_sample(write, read, refusal, rows):
    text = f"kind,spam\n{rows * 2}"
    assert len(read(write("a.csv", text), label="spam").domains[0].ids) == 4
    message = refusal(write("a.csv", text * 2), label="spam")
    assert "line 6" in message
    assert "second header" in message


def test_true_in_one_file_is_1_in_another(write, read, refusal):
    numbers = write("a.csv", "x,ok,label\n1,0,a\n2,1,b\n")
    words = write("b.csv", "x,ok,label\n1,TRUE,a\n2,FALSE,b\n3,NA,b\n")
    np.testing.assert_array_equal(read(numbers, words).domains[1].samples[:, 1], [1, 0, np.nan])
    assert "line 3" in refusal(numbers, write("b.csv", "x,ok,label\n1,5,a\n2,true,b\n"))


def test_svmlight_files_counted_from_0_and_from_1_are_refused(read, refusal):
    dump_svmlight_file(X, Y, "zero.svm", zero_based=True)
    dump_svmlight_file(X, Y, "one.svm", zero_based=False)
    assert refusal("zero.svm", "one.svm").startswith("one.svm: counts features from 1")
    dump_svmlight_file(X * [0, 1], Y, "gap.svm", zero_based=True)
    assert read("zero.svm", "gap.svm").domains[1].samples.shape == (50, 2)


def test_predictions_are_what_the_name_of_their_file_says(dacli, tables):
    dacli("preprocess a.npz b.npz --target b")
    dacli("fit")
    assert ".csv" in dacli("predict --output out.xlsx", status=2).err
    assert not Path("out.xlsx").exists()
    assert ".html" in dacli("report --output out.pdf", status=2).err
    dacli("predict --output out.csv")
    assert "not accuracy" in dacli("evaluate --labels out.csv").err
    dacli("predict --output out.json")
    assert Path("out.json").read_text() == dacli("predict --format json").out


@pytest.mark.parametrize(
    "header",
    ["400,402,404,406,kind", "0,1,2", "0,1,2,3,4,5", "9.5,8.1,7,6.2,5,4.4,3.1,2,1"],
)
def test_numbers_in_order_are_a_header(write, read, header):
    values = np.random.default_rng(0).integers(0, 256, (30, header.count(",") + 1))
    values[:, -1] %= 2
    values[:, :3] = values[:, :3] if header.count(",") < 3 else [9, 1, 5]
    rows = "".join(",".join(map(str, row)) + "\n" for row in values)
    for text in (f"{header}\n{rows}", rows):
        (domain,) = read(write("a.csv", text), label="last").domains
        np.testing.assert_array_equal(domain.samples, values[:, :-1])


def test_samples_whose_values_are_in_order_are_no_header(write, read):
    values = np.random.default_rng(0).random((30, 10)).cumsum(axis=1).round(4)
    rows = "".join(",".join(map(str, row)) + ",a\n" for row in values)
    assert len(read(write("a.csv", rows), label="last").domains[0].ids) == 30


def test_points_beside_a_file_with_decimal_commas_need_the_flag(write, read, refusal):
    files = write("a.csv", "x;label\n750;a\n2.500;b\n"), write("b.csv", "x;label\n1,5;a\n")
    assert "line 3" in refusal(*files)
    assert read(*files, decimal=",").domains[0].samples.tolist() == [[750], [2500]]
