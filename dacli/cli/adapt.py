from dacli.cli import options as o
from dacli.cli.console import show
from dacli.cli.outcomes import tell_run


def adapt(
    method: o.MethodName = o.DEFAULT_METHOD,
    parameters: o.MethodParameters = None,
    name: o.RunName = None,
    classifier: o.ClassifierName = None,
    classifier_parameters: o.ClassifierParameters = None,
    normalize: o.Normalize = None,
    features: o.Features = None,
    sources: o.Sources = None,
    target: o.Target = None,
    seed: o.Seed = 0,
    force: o.Force = False,
    form: o.Format = "table",
    workdir: o.WorkdirPath = o.DEFAULT_WORKDIR,
) -> None:
    """Adapt the source model to the target, and store the run.

    The classifier and the normalisation are those of the last `fit`, unless given here.

    \b
    Example:
      dacli adapt --method ot
      dacli adapt --method ot -p reg=0 -p propagate=labels --name exact
    """
    from dacli.pipeline import adapt as stage
    from dacli.pipeline.roles import take_flags
    from dacli.pipeline.settings import build_method
    from dacli.report.stages import run_result
    from dacli.store.workdir import Workdir

    configured = build_method(method, dict(o.pairs(parameters, "-p")))
    choice = o.model_choice(classifier, classifier_parameters, normalize)
    with Workdir(workdir) as work:
        take_flags(work, o.role_flags(sources, target))
        run = stage.adapt(work, configured, choice, name, features, seed, force)
    show(run_result(run), form)
    tell_run(workdir, run)
