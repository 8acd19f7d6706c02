"""Time the transport methods beside POT's and skada's, and print a Markdown table.

    python benchmarks/transport_methods.py

Each side goes from arrays to the target's class probabilities, in a fresh process and without its
imports. Both get the same float64 arrays, unless `--float32` gives POT its faster precision, and
solve the same problem in the same number of rounds, with dacli's additions off. The exit status is
1 if the answers differ.
"""

import argparse
import multiprocessing
import resource
import sys
import time
import warnings
from functools import partial

import numpy as np
from transport_problems import CLASSES, labelled

from dacli.classifiers.logistic import Logistic
from dacli.core.labeled import Labeled
from dacli.core.parallel import serial_blas
from dacli.core.rows import Rows
from dacli.methods import METHODS, Task
from dacli.numerics.transport import DEFAULT_TOL, solver_for
from dacli.report.tables import Table

PEERS = {
    "ot-map": "POT SinkhornTransport",
    "ot-class": "POT SinkhornLpl1Transport",
    "ot-unbalanced": "POT UnbalancedSinkhornTransport",
    "jdot": "skada JDOTClassifier",
}
ROUNDS = 3
LARGEST_GAP = 0.01
"""Between the two sides' probabilities: half their L1 distance, as a mean over the target."""
MEMORY_LIMIT = 16 << 30
WARM_UP_ROWS = 200


def adapt(name, x, y, target, **parameters):
    source = Labeled(Rows.of(x), y, tuple(map(str, range(CLASSES))))
    with serial_blas():
        return METHODS[name](**parameters).adapt(Task((source,), Rows.of(target), Logistic(), 0))


def cost_units(x, target):
    """Return the default `reg`, the mean cost and the cost's scale."""
    solver = solver_for(x, target, None, DEFAULT_TOL)
    gap = x.mean(axis=0) - target.mean(axis=0)
    return solver.reg, x.var(axis=0).sum() + target.var(axis=0).sum() + gap @ gap, solver.length**2


def with_dacli(name, x, y, target, units):
    _, mean_cost, scale = units
    parameters = {
        "ot-map": {"spread": 0},
        "ot-class": {"spread": 0, "eta": 1, "smoothing": len(target) / 1000, "rounds": ROUNDS},
        "ot-unbalanced": {"rho": 1, "alpha": 0, "translation": "none", "neighbours": 0},
        "jdot": {"reg": 0, "alpha": mean_cost / scale, "rounds": ROUNDS},
    }
    return adapt(name, x, y, target, **parameters[name]).probabilities


def with_peer(name, x, y, target, units, dtype):
    import ot
    from sklearn.linear_model import LogisticRegression

    classifier, count = LogisticRegression(C=0.1), len(target)
    if name == "jdot":
        from skada import JDOTClassifier

        model = JDOTClassifier(classifier, n_iter_max=ROUNDS)
        domains = np.repeat([1, -2], [len(x), count])
        model.fit(np.vstack([x, target]), np.append(y, [-1] * count), sample_domain=domains)
        return model.predict_proba(target)

    reg, mean_cost, scale = map(float, units)
    eps, x, target = reg * mean_cost, x.astype(dtype), target.astype(dtype)
    tol = DEFAULT_TOL / count**0.5  # POT bounds the L2 error.
    if name == "ot-unbalanced":
        transport = ot.da.UnbalancedSinkhornTransport(
            eps, (scale, np.inf), max_iter=1000, tol=DEFAULT_TOL
        )
        plan = transport.fit(Xs=x, Xt=target).coupling_
        return count * plan.T @ np.eye(CLASSES, dtype=plan.dtype)[y]
    if name == "ot-map":
        # The default map for new samples would force the much slower logarithmic solver.
        transport = ot.da.SinkhornTransport(eps, "sinkhorn", tol=tol, out_of_sample_map="ferradans")
    else:
        transport = ot.da.SinkhornLpl1Transport(eps, scale / count**0.5, ROUNDS, tol=tol)
    moved = transport.fit(Xs=x, ys=y, Xt=target).transform(Xs=x)
    return classifier.fit(moved, y).predict_proba(target)


def measure(side, name, count, seed, connection):
    """Send word that the libraries are loaded, then the best seconds and the answer."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_LIMIT, MEMORY_LIMIT))
    warnings.simplefilter("ignore")
    x, y, target, _ = labelled(np.random.default_rng(seed), count, 64)
    units = cost_units(x, target)
    # More than 2,000 points in all make dacli load its compiled simplex.
    rows = 1001 if side is with_dacli else WARM_UP_ROWS
    side(name, x[:rows], y[:rows], target[:rows], units)
    connection.send("ready")
    seconds = []
    try:
        while len(seconds) < 5 and sum(seconds) < 2:
            started = time.perf_counter()
            answer = side(name, x, y, target, units)
            seconds.append(time.perf_counter() - started)
        connection.send((min(seconds), answer))
    except MemoryError:
        connection.send(f"over {MEMORY_LIMIT >> 30} GB")


def timed(side, name, count, seed, patience):
    """Return (seconds, answer), or why there is none."""
    context = multiprocessing.get_context("spawn")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=measure, args=(side, name, count, seed, sender))
    process.start()
    sender.close()
    try:
        receiver.recv()
        return receiver.recv() if receiver.poll(patience) else f"> {patience:g}"
    finally:
        process.kill()
        process.join()


def compare(name, count, options):
    title = [name, PEERS[name], f"{count:,}"]
    our_time, ours = timed(with_dacli, name, count, options.seed, None)
    peer = partial(with_peer, dtype=np.float32 if options.float32 else np.float64)
    result = timed(peer, name, count, options.seed, options.patience)
    if isinstance(result, str):
        return [*title, result, f"{our_time:.3f}", "", "", ""]
    their_time, theirs = result
    gap = np.abs(ours - theirs).sum(axis=1).mean() / 2
    figures = f"{their_time:.3f}", f"{our_time:.3f}", f"{their_time / our_time:.1f}", f"{gap:.4f}"
    return [*title, *figures, "yes" if gap <= LARGEST_GAP else "NO"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--methods", nargs="+", choices=PEERS, default=list(PEERS))
    parser.add_argument("--sizes", nargs="+", type=int, default=[2000, 10_000])
    parser.add_argument("--patience", type=float, default=30, help="seconds for the peer")
    parser.add_argument("--float32", action="store_true")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--quick", action="store_true", help="only the first size")
    options = parser.parse_args()
    sizes = options.sizes[:1] if options.quick else options.sizes
    rows = [compare(name, count, options) for name in options.methods for count in sizes]
    header = "method", "peer", "samples", "peer s", "dacli s", "ratio", "gap", "agree"
    print(Table(header, rows, "llrrrrrl").markdown())
    return int(any(row[-1] == "NO" for row in rows))


if __name__ == "__main__":
    sys.exit(main())
