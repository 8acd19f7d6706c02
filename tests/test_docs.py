import re
from pathlib import Path

import pytest
import typer

from dacli.cli.app import build_app
from dacli.report.catalogue import reference_page

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *sorted(ROOT.glob("data/*.md"))]


def text(page):
    return (ROOT / page).read_text(encoding="utf-8")


def commands(group):
    for name, command in group.commands.items():
        yield name, command
        if hasattr(command, "commands"):
            yield from commands(command)


def test_every_command_and_option_is_in_the_manual():
    manual = "".join(text(page) for page in ROOT.glob("docs/*.md"))
    words = set(re.findall(r"[\w-]+", manual))
    for name, command in commands(typer.main.get_command(build_app())):
        flags = {flag for each in command.params for flag in each.opts if flag.startswith("-")}
        assert {name, *flags} <= words


def test_the_reference_is_current():
    assert text("docs/reference.md") == reference_page(), "run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", text(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


@pytest.mark.parametrize("example", re.findall(r"```sh\n(.*?)```", text("docs/methods.md"), re.S))
def test_the_guide_shows_a_gain_on_each_sample_set(dacli, example):
    for line in example.splitlines():
        dacli(line.removeprefix("dacli "))
    plain, *adapted = dacli("evaluate --format json").json["runs"]
    assert adapted
    assert all(run["accuracy"] > plain["accuracy"] for run in adapted)
