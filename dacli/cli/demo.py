from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import tell
from dacli.cli.run import run


def demo(
    seed: o.Seed = 0,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Render donut pictures, and run all stages on them.

    The pictures go into the folder `donuts` in the work directory. Label -1 is the top view, and
    1 the side view.

    \b
    Example:
      dacli demo
    """
    from dacli.samples import write_sample_set
    from dacli.store.workdir import Workdir

    folder = Workdir(workdir).path / "donuts"
    write_sample_set("donuts", folder, seed=seed, force=force)
    tell(f"Rendered donuts, from the top (label -1) and from the side (label 1), are in {folder}")
    run(
        paths=[str(folder)],
        roles=g.role_names(["sketch"], "painting"),
        patterns=g.pattern_choice(),
        model=g.model_choice(),
        method=g.chosen_method(),
        reading=g.read_options(),
        seed=seed,
        force=force,
        form=form,
        workdir=workdir,
    )
