"""Kills, Ctrl-C, a full disk and commands at once, with real processes."""

import itertools
import os
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from dacli.cli.app import execute
from dacli.store import locks
from tests.embedded import draw_domains
from tests.problems import blobs

resource = pytest.importorskip("resource", reason="needs POSIX signals and limits")
pytestmark = pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")

WORK = Path("dacli-work")
RUN = "run a.npz b.npz --target b --method coral"
PICTURES = "pictures --target b --size 16x12"
STAGES = [
    *(f"preprocess {PICTURES}", "embed --model hog", "lbp", "fit", "adapt --method ot"),
    *("adapt --method ot -p reg=0.5", "clean", "predict -o labels.csv", "export model.npz"),
]


def in_child(line, prepare):
    """Run a command in a copy of this process, after `prepare`; return how that ended."""
    if (child := os.fork()) == 0:
        try:
            prepare()
            os._exit(execute(shlex.split(line)))
        finally:
            os._exit(99)
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


def die_at(step):
    """Have this process killed just before its n-th change to a file or folder."""
    steps = itertools.count()

    def watch(event, arguments):
        creates = event == "open" and arguments[2] & os.O_CREAT
        if (creates or event in ("os.rename", "os.remove", "os.mkdir")) and next(steps) == step:
            os.kill(os.getpid(), signal.SIGKILL)

    sys.dont_write_bytecode = True
    sys.addaudithook(watch)


def start(*arguments, **more):
    call = [sys.executable, *arguments]
    return subprocess.Popen(call, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **more)


def files():
    return {path: path.read_bytes() for path in WORK.rglob("*") if path.is_file()}


def predictions(dacli):
    """Return what each run predicts, whatever it is called by now."""
    items = dacli("status --format json").json["items"]
    assert not [item for item in items if ".npz" in (item["problem"] or "")]
    runs = [item["name"] for item in items if item["kind"] == "run"]
    return {dacli("predict --run", name).out for name in runs}


def restore(saved):
    shutil.rmtree(WORK, ignore_errors=True)
    if Path(saved).exists():
        shutil.copytree(saved, WORK)


@pytest.mark.parametrize(
    ("earlier", "stage"),
    [
        *((STAGES[:number], stage) for number, stage in enumerate(STAGES)),
        (STAGES[:4], f"run {PICTURES} --size 20x14 --method coral"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_kill_at_any_step_loses_nothing_and_the_same_command_finishes(dacli, earlier, stage):
    def outcome():
        if not predictions(dacli):
            dacli("fit")
        return dacli("predict").out

    draw_domains(count=3)
    for line in earlier:
        dacli(line)
    if earlier:
        shutil.copytree(WORK, "before")
    before = predictions(dacli)
    dacli(stage)
    kept, expected = before & predictions(dacli), outcome()

    for step in itertools.count():
        restore("before")
        Path("labels.csv").write_text("old")
        ending = in_child(stage, lambda step=step: die_at(step))
        if ending == 0:
            break
        assert ending == -signal.SIGKILL
        assert Path("labels.csv").read_text() in ("old", expected)
        assert predictions(dacli) >= kept
        dacli(stage)
        assert outcome() == expected
    assert step > 2


@pytest.mark.parametrize("line", ["adapt --method ot", "run a.npz c.npz --target c --method none"])
def test_a_full_disk_is_named_and_changes_nothing(dacli, tables, line):
    dacli(RUN)
    before = files()
    limit = (resource.RLIMIT_FSIZE, (6000, resource.RLIM_INFINITY))
    with start("-m", "dacli", *line.split(), preexec_fn=lambda: resource.setrlimit(*limit)) as full:
        out, err = full.communicate()
    assert (full.returncode, out, err.count("\n")) == (1, "", 1)
    assert ".npz: File too large" in err
    assert files() == before
    dacli(line)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_results_sent_to_a_full_disk_give_one_error(monkeypatch):
    monkeypatch.delenv("PYTHONUNBUFFERED", raising=False)
    with Path("/dev/full").open("w") as full:
        call = [sys.executable, "-m", "dacli", "--version"]
        done = subprocess.run(call, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    assert (done.returncode, done.stderr) == (1, "Error: No space left on device\n")


BUSY = """
import hashlib, time
from dacli.cli import app, status
from dacli.core.parallel import thread_map

def compiled(_=None):
    hashlib.pbkdf2_hmac("sha256", b"", b"", 2**31 - 1)

def disguised():
    try:
        time.sleep(600)
    except KeyboardInterrupt:
        raise ImportError from None

def work():
    print("working", flush=True)
    {}

status.status = work
work.__name__ = "status"
app.main()
"""


@pytest.mark.parametrize(
    "work", ["time.sleep(600)", "disguised()", "compiled()", "thread_map(compiled, [1, 2])"]
)
def test_ctrl_c_ends_any_work_quietly(work):
    with start("-c", BUSY.format(work), "status", "--jobs=2") as busy:
        try:
            assert busy.stdout.readline() == "working\n"
            with pytest.raises(subprocess.TimeoutExpired):
                busy.wait(0.2)
            busy.send_signal(signal.SIGINT)
            assert busy.communicate(timeout=60) == ("", "")
        finally:
            busy.kill()
    assert busy.returncode in ((-signal.SIGINT, 130) if "compiled" in work else (-signal.SIGINT,))


def test_a_work_directory_among_the_data_is_never_read_as_data(dacli):
    draw_domains(count=2)
    line = f"run {PICTURES} --features hog --method none -w pictures/work"
    for step in itertools.count():
        shutil.rmtree("pictures/work", ignore_errors=True)
        in_child(line, lambda step=step: die_at(step))
        if Path("pictures/work/samples").exists():
            break
        assert "work" not in dacli(f"preprocess {PICTURES} --force -w elsewhere").out


def test_commands_at_once_all_keep_their_runs(dacli, tables):
    dacli(RUN)
    lines = [*(f"adapt --method coral --name {name}" for name in "pqr"), "clean", "evaluate"]
    for process in [start("-m", "dacli", *line.split()) for line in lines]:
        err = process.communicate()[1]
        assert process.returncode == 0, err
    runs = dacli("evaluate --format json").json["runs"]
    assert {run["name"] for run in runs} == {"source-only", "coral", "p", "q", "r"}


def test_clean_waits_for_a_reader_and_writers_do_not(dacli, tables):
    np.savez("b", X=blobs(count=6000)[0])
    dacli(RUN)
    expected = dacli("predict").out
    with start("-m", "dacli", "predict") as reader:
        # The pipe is too small for the rest, so the reader stays at work.
        first = reader.stdout.readline()
        dacli("preprocess a.npz c.npz --target c")
        with start("-m", "dacli", "clean") as cleaner:
            waiting = cleaner.stderr.readline()
            runs = list(WORK.glob("runs/*"))
            assert first + reader.stdout.read() == expected
            assert "Deleted the runs source-only, coral" in cleaner.communicate()[0]
    assert waiting.startswith("Waiting for")
    assert (len(runs), list(WORK.glob("runs/*"))) == (2, [])


def test_one_command_writes_at_a_time(dacli, tables):
    dacli(RUN)
    with locks.writing(WORK):
        writer = start("-m", "dacli", "adapt", "--method", "none")
        with pytest.raises(subprocess.TimeoutExpired):
            writer.wait(2)
        assert len(dacli("evaluate --format json").json["runs"]) == 2
    assert "Wrote the run none" in writer.communicate()[1]
