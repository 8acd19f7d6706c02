"""The `dacli` command. Commands import what they need when they run, to keep `--help` quick."""

import os
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from importlib.util import find_spec
from typing import Annotated

import typer

from dacli.cli import options
from dacli.cli.console import tell, write
from dacli.cli.scm import SCM_COMMANDS, scm
from dacli.cli.signatures import with_all_options
from dacli.core.errors import DacliError, InputError
from dacli.core.version import __version__

# Each is the function of that name in the module of that name.
COMMANDS = (
    *("demo", "run", "preprocess", "lbp", "embed", "fit", "adapt", "evaluate", "predict"),
    *("diagnose", "audit", "export", "batch", "report", "status", "clean", "methods", "data"),
)


def _overview(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
    debug: options.Debug = False,
) -> None:
    """Label one domain's data from another domain's labels, and give an honest account of it.

    \b
    Example:
      dacli demo
      dacli run ./pictures --source sketch --target painting --method ot
    """
    if context.invoked_subcommand is None:
        write(f"dacli {__version__}\n" if version else context.get_help() + "\n")


def build_app() -> typer.Typer:
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    )
    app.callback(invoke_without_command=True)(_overview)
    names = [name for name in COMMANDS if find_spec(f"dacli.cli.{name}")]
    _add_commands(app, [getattr(import_module(f"dacli.cli.{name}"), name) for name in names])
    causal = typer.Typer(callback=scm, invoke_without_command=True)
    _add_commands(causal, SCM_COMMANDS)
    app.add_typer(causal, name=scm.__name__)
    return app


def _add_commands(app: typer.Typer, commands: Sequence[Callable[..., None]]) -> None:
    for command in commands:
        app.command(command.__name__)(with_all_options(command))


def execute(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    try:
        command = typer.main.get_command(build_app())
        return command.main(list(arguments), prog_name="dacli", standalone_mode=False) or 0
    except typer.TyperException as error:
        tell(f"Error: {' '.join(error.format_message().split())} (see --help)")
        return error.exit_code
    except Exception as error:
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


def main() -> None:
    # dacli runs its own threads, so BLAS need not start a pool that would only spin.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Spinning OpenMP threads make boosting many times slower as soon as the machine is busy.
    os.environ.setdefault("OMP_WAIT_POLICY", "passive")
    # Results are UTF-8 wherever they are piped to, like the files that dacli writes.
    sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")  # type: ignore[union-attr]
    sys.exit(execute(sys.argv[1:]))
