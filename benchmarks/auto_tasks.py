"""The tasks on which `auto` is judged. DATA holds the sets that the cards in data/ describe."""

from dataclasses import dataclass, replace
from itertools import permutations

import numpy as np

from dacli.core.domain import Domain
from experiments.public_data import GOOD, ILL, read


@dataclass(frozen=True)
class Problem:
    sources: tuple[Domain, ...]
    target: Domain
    kind: str = "table"

    @property
    def name(self):
        return f"{'+'.join(source.name for source in self.sources)}>{self.target.name}"


class Sets:
    """The public tables, each as its domains by name, with the rows shuffled."""

    def __init__(self, data):
        self.surf = by_name(data / "office_caltech_surf")
        self.googlenet = by_name(data / "office_caltech_googlenet")
        usps, mnist = by_name(data / "usps_mnist/USPS_vs_MNIST.mat").values()
        self.digits = {"usps": replace(usps, name="usps"), "mnist": replace(mnist, name="mnist")}
        self.reviews = by_name(data / "amazon_reviews")
        self.gas = by_name(data / "gas_drift")
        self.heart = by_name(data / "heart_disease", **ILL)
        self.wine = by_name(data / "wine_quality", **GOOD)


def by_name(*paths, **options):
    return {domain.name: shuffled(domain) for domain in read(*paths, **options)}


def rows_of(domain, chosen, change=""):
    name = f"{domain.name} {change}".strip()
    return Domain(name, domain.samples[chosen], domain.ids[chosen], domain.labels[chosen])


def shuffled(domain, seed=0):
    return rows_of(domain, np.random.default_rng(seed).permutation(len(domain.labels)))


def classes_of(domain):
    return sorted(set(domain.labels.tolist()), key=lambda label: (len(label), label))


def keeping(domain, shares, change):
    """Keep this share of each class."""
    members = (np.flatnonzero(domain.labels == label) for label in classes_of(domain))
    kept = [rows[: round(share * len(rows))] for rows, share in zip(members, shares, strict=True)]
    return rows_of(domain, np.sort(np.concatenate(kept)), change)


def thinned(domain, first=1.0, last=0.12):
    shares = np.geomspace(first, last, len(classes_of(domain)))
    return keeping(domain, shares, f"{first:.0%}..{last:.0%}")


def every_other(domain, first=0):
    shares = np.arange(len(classes_of(domain))) % 2 == first
    return keeping(domain, shares, "odd classes" if first else "even classes")


def pick(domains, part):
    return next(domain for name, domain in domains.items() if part in name.lower())


def task(domains, route, change=lambda target: target, kind="table"):
    """Return the task that a route such as `books+dvd>kitchen` names."""
    sources, target = route.split(">")
    chosen = tuple(pick(domains, part) for part in sources.split("+"))
    return Problem(chosen, change(pick(domains, target)), kind)


def tasks(domains, routes, **options):
    return [task(domains, route, **options) for route in routes.split()]


def pairs(domains):
    return [Problem((source,), target) for source, target in permutations(domains.values(), 2)]


def halves(domains, part, change=lambda target: target, seed=0):
    """Return the task from one random half of a domain to the other."""
    domain = shuffled(pick(domains, part), seed)
    source, target = (rows_of(domain, slice(first, None, 2)) for first in (0, 1))
    return Problem((source,), change(target))


def suite(sets):
    return {
        "SURF": pairs(sets.surf),
        "GoogleNet": pairs(sets.googlenet),
        "digits": pairs(sets.digits),
        "reviews": tasks(sets.reviews, "books>dvd dvd>kitchen kitchen>books"),
        "gas": tasks(sets.gas, "1>2 1>4 2>4"),
        "heart": tasks(sets.heart, "cleveland>hungarian cleveland>switzerland cleveland>va"),
        "wine": pairs(sets.wine),
        "skewed": [
            task(sets.googlenet, "webcam>amazon", thinned),
            task(sets.digits, "mnist>usps", thinned),
            task(sets.reviews, "books>dvd", thinned),
            task(sets.googlenet, "amazon>webcam", every_other),
        ],
    }
