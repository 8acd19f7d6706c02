"""The `dacli` command. Everything is imported when it is needed, since scripts pay for start-up."""

import atexit
import gc
import os
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from dacli.cli import interrupts
from dacli.cli.console import tell
from dacli.core.errors import DacliError, InputError

if TYPE_CHECKING:
    from click import Group

# Each is the function of that name in the module of that name.
COMMANDS = (
    *("demo", "run", "preprocess", "lbp", "embed", "fit", "adapt", "evaluate", "predict"),
    *("diagnose", "audit", "export", "batch", "report", "status", "clean", "methods", "data"),
)
_START_UP_SECONDS = 0.5


def build_app(wanted: str | None = None) -> "Group":
    """Return the application: with the `wanted` command alone if there is one, else with all."""
    from dacli.cli.overview import overview
    from dacli.cli.signatures import as_group

    names = [wanted] if wanted in COMMANDS else COMMANDS
    app = as_group(overview, (getattr(import_module(f"dacli.cli.{name}"), name) for name in names))
    if wanted not in COMMANDS:
        from dacli.cli.scm import SCM_COMMANDS, scm

        app.add_command(as_group(scm, SCM_COMMANDS))
    return app


def execute(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    from click.exceptions import ClickException, Exit

    try:
        app = build_app(arguments[0] if arguments else None)
        with app.make_context(
            "dacli", list(arguments), help_option_names=["-h", "--help"], max_content_width=100
        ) as context:
            app.invoke(context)
        return 0
    except Exit as ending:
        return ending.exit_code
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 1
    except ClickException as error:
        tell(f"Error: {' '.join(error.format_message().split())} (see --help)")
        return error.exit_code
    except Exception as error:
        # Compiled libraries turn Ctrl-C into errors of their own.
        interrupts.raise_if_interrupted()
        if "--debug" in arguments:
            import traceback

            traceback.print_exc()
        tell(f"Error: {_message(error)}")
        wrong_call = (InputError, FileExistsError, FileNotFoundError, NotADirectoryError)
        return 2 if isinstance(error, wrong_call) else 1


def _message(error: Exception) -> str:
    if isinstance(error, DacliError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    if isinstance(error, MemoryError):
        return "out of memory; use fewer samples or features"
    first_line = str(error).partition("\n")[0]
    return f"unexpected {type(error).__name__}: {first_line}; --debug shows where it came from"


def _postpone_garbage_collection() -> None:
    """Imports make many objects and no garbage, yet each few hundred start a search for it."""
    gc.disable()
    resume = threading.Timer(_START_UP_SECONDS, gc.enable)
    resume.daemon = True
    resume.start()


def _skip_teardown(finished: list[int]) -> None:
    """Taking each module apart outlasts many a command, and the system frees all at once."""
    if finished:
        os._exit(finished[0])


def main() -> None:
    finished: list[int] = []
    # First in, so that it runs after all threads have ended and all libraries have tidied up.
    atexit.register(_skip_teardown, finished)
    # dacli runs its own threads, so BLAS need not start a pool that would only spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Spinning OpenMP threads make boosting many times slower as soon as the machine is busy.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    # Results are UTF-8 wherever they are piped to, like the files that dacli writes.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Having freed so large a block, glibc reuses smaller ones instead of mapping each anew.
    bytes(30 << 20)
    _postpone_garbage_collection()
    with interrupts.watched():
        status = execute(sys.argv[1:])
    # Results that could not be written have been reported.
    with suppress(OSError):
        sys.stdout.flush()
    finished.append(status)
    sys.exit(status)
