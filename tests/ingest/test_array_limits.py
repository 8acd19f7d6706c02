"""Small files that would fill the memory are refused before they are unpacked."""

import gzip
import io
import subprocess
import sys
import zipfile
from pathlib import Path

import h5py
import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from openpyxl import Workbook
from scipy import sparse
from scipy.io import savemat

# The process may take 500 MB, and is told of as much.
CAPPED = """
import resource, psutil
resource.setrlimit(resource.RLIMIT_DATA, (500_000_000, 500_000_000))
state = psutil.virtual_memory()._replace(available=500_000_000)
psutil.virtual_memory = lambda: state
from dacli.cli.app import main
main()
"""


def gzipped(name):
    Path(name).write_bytes(gzip.compress(b"0,0,0,1\n" * 2**17) * 1000)


def plain(name):
    Path(name).write_bytes(b"0,0,0,1\n" * 2**23)


def npy_header():
    header = io.BytesIO()
    layout = {"descr": "|u1", "fortran_order": False, "shape": (10_000, 10_000)}
    np.lib.format.write_array_header_1_0(header, layout)
    return header.getvalue()


def npy(name):
    Path(name).write_bytes(npy_header())


def npz(name):
    with zipfile.ZipFile(name, "w") as archive:
        archive.writestr("X.npy", npy_header())


def classic(name):
    savemat(name, {"X": np.zeros((8000, 8000), np.uint8)}, do_compression=True)


def tall_sparse(name):
    savemat(name, {"X": sparse.csc_array((2**31 - 1, 2))})


def hdf5(name):
    with h5py.File(name, "w") as file:
        file.create_dataset("X", (10**6, 10**6), "f8", chunks=True)


def far_cell(name):
    book = Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(name)


def long_xml(name):
    Workbook().save(name)
    with (
        zipfile.ZipFile(name, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("xl/sharedStrings2.xml", "w") as member,
    ):
        member.writelines([b" " * 2**20] * 200)


def parquet(name):
    pq.write_table(pa.table({"x": pa.nulls(30_000_000, pa.int8())}), name)


def svmlight(name):
    Path(name).write_text("a 1:1 99999999999:1\n")


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the cap")
@pytest.mark.parametrize(
    ("make", "name"),
    [
        (gzipped, "a.csv.gz"),
        (plain, "a.csv"),
        (npy, "a.npy"),
        (npz, "a.npz"),
        (classic, "a.mat"),
        (tall_sparse, "a.mat"),
        (hdf5, "a.mat"),
        (far_cell, "a.xlsx"),
        (long_xml, "a.xlsx"),
        (parquet, "a.parquet"),
        (svmlight, "a.svm"),
    ],
)
def test_refused_under_a_cap(make, name):
    make(name)
    command = [sys.executable, "-c", CAPPED, "preprocess", name]
    done = subprocess.run(command, capture_output=True, text=True, check=False, timeout=120)
    assert done.returncode == 2, done.stderr
    assert name in done.stderr
    assert "GB of memory" in done.stderr
