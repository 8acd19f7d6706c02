"""From folders of pictures to an accuracy or to features, beside Pillow and scikit-image."""

import numpy as np

from benchmarks.cases.commands import SAME, run
from benchmarks.checks import same_values
from benchmarks.comparing import Case
from benchmarks.measuring import command, run_dacli, script
from dacli.samples import write_sample_set

DONUTS = "sketch", "painting"


def patterns(setting, folder, domains=DONUTS):
    flags = "--features", "lbp", "--method", "none", "--target", domains[1]
    return run(setting.folder / "work", [folder / name for name in domains], *flags)


def labelling(setting, title, folder, domains=DONUTS):
    peer = script("Pillow and NumPy script", "pictures", *(folder / name for name in domains))
    ours = patterns(setting, folder, domains)
    return Case(f"dacli run --features lbp, {title}", ours, SAME, peer)


def embedding(model, peer, title, pictures, work):
    def check(*_):
        with np.load(next(work.glob("features/embed-*"))) as stored:
            ours = np.concatenate([stored[f"X{n}"] for n in range(len(stored["domains"]))])
        return same_values(1e-4, ours, np.load(work / "peer.npy"))

    run_dacli("preprocess", pictures, "-w", work)
    arguments = "embed", "--model", model, "--device", "cpu", "-w", work
    return Case(
        f"dacli embed --model {model}, {title}",
        command(*arguments, fresh=work / "features"),
        check,
        script(peer, "embed", model, pictures, work / "peer"),
    )


def rendered(setting, count):
    """Return a title for that many rendered donuts, and their folder."""
    folder = setting.folder / f"donuts{count}"
    if not folder.exists():
        write_sample_set("donuts", folder, seed=setting.seed, size=setting.size(count) // 2)
    return f"{setting.size(count):,} rendered donuts", folder


def cases(setting):
    for count in (320, 2000):
        yield labelling(setting, *rendered(setting, count))
    yield embedding("hog", "scikit-image script", *rendered(setting, 2000), setting.folder / "hog")
    if setting.data:
        yield labelling(
            setting, "PACS cartoon to sketch", setting.data / "pacs", ("cartoon", "sketch")
        )
