"""A cell as the stage commands that repeat it."""

from pathlib import Path

from dacli.batch.plan import Cell, Plan
from dacli.core.errors import InputError
from dacli.pipeline import commands


def cell_script(plan: Plan, number: int) -> str:
    if number > len(plan.cells):
        raise InputError(f"--commands {number}: {plan.grid.path} has {len(plan.cells):,} cells")
    return "".join(line + "\n" for line in cell_commands(plan, plan.cells[number - 1]))


def cell_commands(plan: Plan, cell: Cell) -> list[str]:
    """Return shell lines. They work in a directory of their own, where no `fit` has a say."""
    problem = cell.problem
    roles = problem.task.source_names, problem.task.target["name"]
    is_network = "model" in problem.identity
    features = commands.features_command(
        problem.identity, Path(problem.features.name) if is_network else None
    )
    adapt = commands.adapt_command(
        *roles, cell.settings.record(), cell.method.name, cell.method.settings()
    )
    if problem.features.is_tuned:
        features += commands.role_words(*roles)
    if problem.identity["kind"] == "pixels":
        adapt += ["--features", "pixels"]
    last = ["evaluate", cell.method.name] if problem.task.target["labelled"] else ["predict"]
    lines = (
        commands.preprocess_command(plan.grid.inputs, plan.grid.options),
        features,
        adapt,
        last,
    )
    place = ["-w", str(plan.workdir / f"cell-{cell.number}")]
    return [commands.shell_line([*words, *place]) for words in lines if words]
