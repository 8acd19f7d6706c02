"""How to add an extra to this very installation."""

import json
import shlex
from pathlib import Path

from dacli.core.errors import InputError


def missing_extra(model: str) -> InputError:
    return InputError(
        f"the model {model} needs the extra `deep`; run `{install_command()}`, or use hog, "
        "which needs none"
    )


def install_command(extra: str = "deep") -> str:
    """Name the place that dacli came from, because its name on PyPI is another package's."""
    from importlib.metadata import distributions

    checkout = Path(__file__).parents[3]
    if (checkout / "pyproject.toml").is_file():
        return f"pip install -e {shlex.quote(f'{checkout}[{extra}]')}"
    for installed in distributions(name="dacli"):
        if record := installed.read_text("direct_url.json"):
            origin = json.loads(record)
            url = origin["url"]
            if repository := origin.get("vcs_info"):
                url = f"{repository['vcs']}+{url}@{repository['commit_id']}"
            return f"pip install {shlex.quote(f'dacli[{extra}] @ {url}')}"
    return f"pip install 'PATH/TO/dacli[{extra}]'"
