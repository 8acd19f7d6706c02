import json

import pytest

from dacli.features.embedding import extra


@pytest.mark.parametrize(
    ("origin", "requirement"),
    [
        ({"url": "file:///src/dacli", "dir_info": {}}, "file:///src/dacli"),
        (
            {"url": "https://example.org/dacli", "vcs_info": {"vcs": "git", "commit_id": "ab12"}},
            "git+https://example.org/dacli@ab12",
        ),
    ],
)
def test_an_installed_copy_names_where_it_came_from(tmp_path, monkeypatch, origin, requirement):
    record = tmp_path / "dacli-0.1.dist-info"
    record.mkdir()
    (record / "direct_url.json").write_text(json.dumps(origin))
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(extra, "__file__", str(tmp_path / "dacli/features/embedding/extra.py"))
    assert extra.install_command() == f"pip install 'dacli[deep] @ {requirement}'"
