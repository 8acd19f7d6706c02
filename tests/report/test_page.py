import html
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest

from dacli.methods import METHODS
from dacli.pipeline.predict import Predictions
from dacli.pipeline.repeat import repeated_account
from dacli.store.workdir import Workdir
from tests.problems import blobs

AWKWARD = ["<script>alert(1)</script>", '"><img src=x>', "a&amp;b"]
GRID = (
    "data: [a.npz, b.npz, c.npz]\ntasks: all-pairs\nmethods: [none, coral, {ot: {reg: [0.01, 1]}}]"
)

INSPECTOR = """<iframe src="page.html" width="1200"></iframe><pre></pre><script>
onload = () => {
  const page = frames[0].document, all = (selector) => [...page.querySelectorAll(selector)];
  all("details").forEach((each) => (each.open = true));
  document.querySelector("pre").textContent = JSON.stringify({
    tags: [...new Set(all("*").map((each) => each.localName))],
    images: all("img").map((each) => [each.src.slice(0, 5), each.naturalWidth]),
    links: all("a").map((each) => page.querySelector(each.getAttribute("href")) !== null),
    cells: all("td, th").map((each) => each.textContent),
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
  });
};
</script>"""


def page(dacli, line=""):
    dacli(f"report --output page.html {line}")
    return Path("page.html").read_text(encoding="utf-8")


def rows_after(text, marker):
    """Return the cells of the first table after `marker`."""
    table = text.split(marker, 1)[1].split("</table>", 1)[0]
    return [
        [html.unescape(re.sub("<.*?>", "", cell)) for cell in re.findall("<t[dh] .*?</t[dh]>", row)]
        for row in re.findall("<tr>.*?</tr>", table)
    ]


def in_browser(folder):
    if not shutil.which("chromium"):
        pytest.skip("chromium is not installed")
    (folder / "inspector.html").write_text(INSPECTOR)
    flags = "--headless --no-sandbox --disable-gpu --allow-file-access-from-files --dump-dom"
    offline = "--host-resolver-rules=MAP * ~NOTFOUND"
    profile = f"--user-data-dir={folder / 'profile'}"
    command = ["chromium", *flags.split(), offline, profile, (folder / "inspector.html").as_uri()]
    dom = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    return json.loads(html.unescape(re.search("<pre>(.*?)</pre>", dom, re.S)[1]))


def test_a_browser_shows_every_picture_and_keeps_labels_as_text(dacli, donuts, tmp_path):
    shutil.copytree(donuts, "pictures", ignore=shutil.ignore_patterns("*.yaml"))
    names = ["--relabel", f"top={AWKWARD[1]}", "--relabel", f"side={AWKWARD[0]}"]
    dacli("run pictures --target painting --method ot", *names)
    text = page(dacli)
    seen = in_browser(tmp_path)
    assert not {"script", "link", "iframe", "object"} & set(seen["tags"])
    # The average patterns, the figure of `ot`, and thumbnails.
    assert sum(width > 500 for _, width in seen["images"]) == 2 < len(seen["images"])
    assert all(scheme == "data:" and width > 0 for scheme, width in seen["images"])
    assert len(seen["links"]) == 3 and all(seen["links"])
    assert set(AWKWARD[:2]) <= set(seen["cells"])
    assert seen["overflow"] == 0
    assert "Shift: " in text and str(tmp_path) not in text


def test_confusions_and_mistakes_agree_with_the_predictions(dacli):
    for seed, name in enumerate("ab"):
        x, y = blobs(seed, spread=2.5)
        np.savez(name, X=x, y=np.array(AWKWARD)[y])
    dacli("preprocess a.npz b.npz --target b")
    dacli("fit")
    text, rows = page(dacli), dacli("predict").rows
    pairs = [(AWKWARD[code], row["label"]) for code, row in zip(y, rows, strict=True)]
    (_, *predicted), *matrix = rows_after(text, "Confusion matrix")
    assert [counts for _, *counts in matrix] == [
        [str(pairs.count((true, label))) for label in predicted] for true, *_ in matrix
    ]
    wrong = [row for row, (true, label) in zip(rows, pairs, strict=True) if true != label]
    surest = sorted(wrong, key=lambda row: -float(row["confidence"]))[:12]
    assert len(surest) > 5
    assert [row[0] for row in rows_after(text, "mistakes")[1:]] == [row["id"] for row in surest]


def test_the_printed_commands_repeat_the_runs(dacli, tables):
    dacli("preprocess a.npz b.npz c.npz --target c --relabel 0=zero")
    dacli("fit --classifier knn -c k=3 --normalize l2")
    dacli("adapt --method sa -p dim=2 --classifier lda --name 'my run' --source a --target b")
    dacli("adapt --method ot --seed 3")
    before = dacli("status --format json").out
    script = html.unescape(re.search("<pre>(.*?)</pre>", page(dacli), re.S)[1])
    assert dacli("status --format json").out == before
    for line in script.splitlines():
        dacli(line.removeprefix("dacli ") + " -w again")
    for old, new in (("source-only", "none"), ("my run", "my run"), ("ot", "ot")):
        assert dacli("predict --run", old).out == dacli("predict -w again --run", new).out


@pytest.mark.parametrize("method", METHODS)
def test_the_figure_shows_the_run_that_was_stored(dacli, tables, method):
    dacli("preprocess a.npz b.npz c.npz --target c")
    dacli(f"adapt --method {method}")
    work = Workdir(Path("dacli-work"))
    predictions = Predictions.of(work, work.index["runs"][-1])
    view = repeated_account(work, predictions).view
    assert sorted(view.codes[view.in_target]) == sorted(predictions.codes)


def test_a_target_without_labels_gets_estimates(dacli, tables):
    np.savez("new", X=blobs(5, shift=1)[0])
    dacli("run a.npz new.npz --method coral")
    text = page(dacli)
    estimate = dacli("evaluate coral --format json").json["runs"][0]["estimated_accuracy"]
    assert f"an estimated {estimate:.1f}%" in text
    assert "least confident" in text and "Confusion" not in text


def test_an_out_of_date_run_is_marked(dacli, tables):
    dacli("run a.npz b.npz --target b --method coral")
    dacli("preprocess a.npz c.npz --target c")
    assert "coral (out of date)" in page(dacli, "--run coral")


def test_a_grid_shows_the_table_of_batch_as_a_heat_map(dacli, tables, tmp_path):
    Path("grid.yaml").write_text(GRID)
    assert "no results yet" in dacli("report grid.yaml", status=2).err
    table = dacli("batch grid.yaml --jobs 1 --format json").json["table"]
    text = page(dacli, "grid.yaml --run ot")
    assert [row[1:] for row in rows_after(text, "Blue is above")[1:]] == [
        [f"{figure['mean']:.1f}" for figure in (*row["tasks"], row)] for row in table
    ]
    last_cells = re.findall(r'background:#(..)..(..)">[^<]*</td></tr>', text)[:2]
    assert [blue > red for red, blue in last_cells] == [row["gain"] > 0 for row in table[1:]]
    assert text.count("Confusion matrix") == 18
    seen = in_browser(tmp_path)
    assert [width > 500 for _, width in seen["images"]] == [True] * 6


def test_the_default_place_never_takes_a_file_of_the_user(dacli, tables):
    dacli("run a.npz b.npz --target b --method none")
    dacli("report")
    dacli("report")
    Path("dacli-work/report.html").write_text("mine")
    assert "--output" in dacli("report", status=2).err
    assert Path("dacli-work/report.html").read_text() == "mine"
