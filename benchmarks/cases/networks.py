"""The cases that need the extra `deep`, skorch, and the pretrained models at hand."""

from functools import partial

from benchmarks.calls import adapter, call, imported
from benchmarks.cases.pictures import embedding, rendered
from benchmarks.checks import no_less_accurate
from benchmarks.comparing import Case
from benchmarks.problems import Drawn, moons, spurious
from dacli.features.embedding.models import find_model

MODELS = {"timm/resnet18.a1_in1k": "timm script", "facebook/dinov2-small": "transformers script"}
# Both sides' settings were picked with target labels. skada's (steps, batch, rate and strength)
# are the fastest of 36 within a point of their best accuracy.
TUNED = (
    (moons, 2, {"activation": "relu", "route": "turned", "steps": 300}, (900, 32, 0.02, 1)),
    (spurious, 20, {"activation": "linear", "route": "shared", "steps": 200}, (100, 128, 0.003, 3)),
)


def cases(setting):
    for draw, width, tuned, theirs in TUNED:
        problem = Drawn(draw, setting.size(2000), width, setting.seed)
        work = partial(imported, "dann", "labels", *theirs)
        peer = call("skada DANN, tuned", work, problem, scored=True)
        for title, parameters in (("adversarial", {}), ("adversarial, tuned", tuned)):
            ours = adapter("adversarial", parameters, problem, scored=True)
            yield Case(f"Adapter {title}, {problem}", ours, no_less_accurate, peer)
    pictures = ("PACS", setting.data / "pacs") if setting.data else rendered(setting, 320)
    for model, peer in MODELS.items():
        find_model(model)  # So that no download is timed.
        yield embedding(model, peer, *pictures, setting.folder / model)
