"""How often an interaction that is not there is significant, with groups of 17 and 23.

python -m tests.benchmarks.false_alarms
"""

import numpy as np

from cnstudio.analysis.stats.anova import MixedModel

GROUPS = np.repeat([0, 1], [17, 23])
STUDIES, PERMUTED = 10_000, 2_000
NULLS = {
    "Normal, with both main effects": lambda noise: noise + GROUPS[:, None] + [0.5, 0],
    "At a floor of 0 for 80% of values": lambda noise: np.maximum(noise - 0.84, 0),
    "The smaller group has twice the SD": lambda noise: noise * (2 - GROUPS[:, None]),
}


def main():
    for name, shape in NULLS.items():
        draws = np.random.default_rng(0).multivariate_normal(
            [0, 0], [[1, 0.5], [0.5, 1]], (STUDIES, 40)
        )
        models = [MixedModel(shape(each), {"group": GROUPS}, {}) for each in draws]
        by_f = np.mean([each.test(("group",), True)[-1] < 0.05 for each in models])
        permuted = np.mean(
            [each.permutation_p(("group",), True) < 0.05 for each in models[:PERMUTED]]
        )
        print(f"| {name} | {by_f:.1%} | {permuted:.1%} |", flush=True)


if __name__ == "__main__":
    main()
