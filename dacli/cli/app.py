"""The `dacli` command. Everything is imported when it is needed, since scripts pay for start-up."""

import gc
import os
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from importlib import import_module
from typing import TYPE_CHECKING

from dacli.cli import interrupts
from dacli.cli.console import tell
from dacli.core.errors import DacliError, InputError

if TYPE_CHECKING:
    from typer import Typer

# Each is the function of that name in the module of that name.
COMMANDS = (
    *("demo", "run", "preprocess", "lbp", "embed", "fit", "adapt", "evaluate", "predict"),
    *("diagnose", "audit", "export", "batch", "report", "status", "clean", "methods", "data"),
)
_START_UP_SECONDS = 5


def build_app(wanted: str | None = None) -> "Typer":
    """Return the application: with the `wanted` command alone if there is one, else with all."""
    from typer import Typer

    from dacli.cli.overview import overview

    app = Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(overview)
    names = [wanted] if wanted in COMMANDS else COMMANDS
    _add_commands(app, [getattr(import_module(f"dacli.cli.{name}"), name) for name in names])
    if wanted not in COMMANDS:
        from dacli.cli.scm import SCM_COMMANDS, scm

        causal = Typer(callback=scm, invoke_without_command=True)
        _add_commands(causal, SCM_COMMANDS)
        app.add_typer(causal, name=scm.__name__)
    return app


def _add_commands(app: "Typer", commands: Sequence[Callable[..., None]]) -> None:
    from dacli.cli.signatures import with_all_options

    for command in commands:
        app.command(command.__name__)(with_all_options(command))


def execute(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    import typer

    try:
        command = typer.main.get_command(build_app(arguments[0] if arguments else None))
        return command.main(list(arguments), prog_name="dacli", standalone_mode=False) or 0
    except typer.TyperException as error:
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
    usual = gc.get_threshold()

    def resume() -> None:
        # One full search, where the collector would pass them through three generations.
        if gc.isenabled():
            gc.collect()
        gc.set_threshold(*usual)

    # Not `gc.disable`, which the loading of a network uses for as long as it takes.
    gc.set_threshold(0)
    timer = threading.Timer(_START_UP_SECONDS, resume)
    timer.daemon = True
    timer.start()


def main() -> None:
    # dacli runs its own threads, so BLAS need not start a pool that would only spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Spinning OpenMP threads make a network many times slower as soon as the machine is busy.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    # Results are UTF-8 wherever they are piped to, like the files that dacli writes.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    # Having freed so large a block, glibc reuses smaller ones instead of mapping each anew.
    bytes(30 << 20)
    _postpone_garbage_collection()
    with interrupts.watched():
        status = execute(sys.argv[1:])
    if status:
        # Results that could not be written would be tried, and reported, again at exit.
        with suppress(OSError):
            sys.stdout.close()
    # Spares the exit a last search for garbage.
    gc.freeze()
    sys.exit(status)
