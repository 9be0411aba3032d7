"""How often an interaction that is not there is significant: by its F test, and by our verdict.

python -m tests.benchmarks.false_alarms
"""

import numpy as np

from cnstudio.analysis.stats.anova import MixedModel, deciding_p

STUDIES = 10_000


def floored(noise):
    return np.maximum(noise - 0.84, 0)


def skewed(noise):
    return np.exp(noise / 2) - np.exp(1 / 8)


# The groups' sizes and SDs, the levels within participants, and the shape of the scores.
NULLS = {
    "17 and 23, equal SDs": ((17, 23), (1, 1), (2,), None),
    "17 and 23, at a floor of 0 for 80% of values": ((17, 23), (1, 1), (2,), floored),
    "17 and 23, SDs of 2 and 1": ((17, 23), (2, 1), (2,), None),
    "17 and 23, SDs of 1 and 2": ((17, 23), (1, 2), (2,), None),
    "17 and 23, SDs of 2 and 1, skewed": ((17, 23), (2, 1), (2,), skewed),
    "10 and 30, SDs of 3 and 1": ((10, 30), (3, 1), (2,), None),
    "17 and 23, SDs of 2 and 1, two visits": ((17, 23), (2, 1), (2, 2), None),
    "9, 14 and 20, SDs of 3, 2 and 1, four conditions": ((9, 14, 20), (3, 2, 1), (4,), None),
}


def false_alarms(sizes, spreads, levels, shape):
    """There are both main effects, and a participant's scores correlate at .5."""
    random, groups = np.random.default_rng(0), np.repeat(range(len(sizes)), sizes)
    within, cells = {f"within {n}": size for n, size in enumerate(levels)}, np.prod(levels)
    term, by_f, by_verdict = ("group", *within), 0, 0
    for _ in range(STUDIES):
        noise = random.normal(size=(len(groups), cells)) + random.normal(size=(len(groups), 1))
        noise = (shape or np.asarray)(noise / np.sqrt(2)) * np.array(spreads)[groups, None]
        values = noise + groups[:, None] + np.arange(cells) / 2
        model = MixedModel(values, {"group": groups}, within, {}, groups)
        if (p := model.corrected_p(term)) < 0.05:
            by_f += 1
            by_verdict += deciding_p(p, model.welch(term).p) < 0.05
    return by_f / STUDIES, by_verdict / STUDIES


def main():
    for name, null in NULLS.items():
        by_f, by_verdict = false_alarms(*null)
        print(f"| {name} | {by_f:.1%} | {by_verdict:.1%} |", flush=True)


if __name__ == "__main__":
    main()
