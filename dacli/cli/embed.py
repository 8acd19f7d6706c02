from typing import Annotated

from typer import Option

from dacli.cli import groups as g
from dacli.cli import options as o
from dacli.cli.console import show
from dacli.cli.outcomes import tell_embedded


def embed(
    *,
    model: Annotated[
        str,
        Option(
            metavar="hog|HUB_NAME|FOLDER",
            help="HOG, or a transformers or timm network, which needs the extra `deep`.",
        ),
    ] = o.DEFAULT_NETWORK,
    device: o.Device = "auto",
    roles: g.RoleNames,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Make HOG or a pretrained network's output the features.

    It reads the original colour pictures, embeds each only once, and goes on where it was stopped.

    \b
    Example:
      dacli embed
      dacli embed --model hog
      dacli embed --model timm/resnet18.a1_in1k --device cpu
    """
    from dacli.pipeline import embed as stage
    from dacli.pipeline.roles import take_flags
    from dacli.report.stages import embed_result
    from dacli.store.workdir import Workdir

    with Workdir(workdir) as work:
        take_flags(work, roles)
        done = stage.embed(work, model, device, force)
    show(embed_result(done), form)
    tell_embedded(workdir, done)
