import math

import pytest

from cnstudio.write.charts import ChartPoint, percentile_chart


def test_a_long_curve_is_smoothed_but_never_across_a_gap():
    values = [0, 30] * 12 + [None] + [90] * 25
    points = [ChartPoint(n / 49, each, each, each is not None, "") for n, each in enumerate(values)]
    chart = percentile_chart(points)
    *_, crosses, dots, line, _, _ = chart.panels[0].series
    assert (crosses.xs, len(dots.xs), chart.key[-1][0]) == ([24 / 49], 49, "× no sense")
    assert line.ys[22:27] == pytest.approx([20, 15, math.nan, 90, 90], nan_ok=True)
