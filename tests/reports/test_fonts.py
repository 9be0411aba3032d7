import shutil
import subprocess
import warnings

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from cnstudio.reports.document import GroupLines, InteractionPlot, Palette
from cnstudio.reports.figures import draw
from cnstudio.reports.fonts import make_legible


def drawn_without_boxes(label):
    axes = (figure := Figure()).subplots()
    axes.set_xticks([0], [label])
    axes.set_title(label)
    make_legible(figure)
    with warnings.catch_warnings(action="error"):  # matplotlib warns of each missing glyph
        FigureCanvasAgg(figure).draw()
    return {axes.get_title(), axes.get_xticklabels()[0].get_text()}


def test_an_emoji_is_drawn_or_named():
    assert drawn_without_boxes("Δ ♥ 🦄") in ({"Δ ♥ 🦄"}, {"Δ ♥ [unicorn face]"})


def test_chinese_is_drawn_in_a_font_that_has_it():
    if not (shutil.which("fc-list") and subprocess.check_output(["fc-list", ":lang=zh"])):
        pytest.skip("no Chinese font is known to be installed")
    assert drawn_without_boxes("对照组 control") == {"对照组 control"}

    def picture(group):
        lines = GroupLines(group, [[1.0, 2.0]], [(1, 0, 2), (2, 1, 3)])
        return draw(InteractionPlot("DSI", ["quiet", "noisy"], [lines]), Palette(), 50)

    assert picture("对照") != picture("实验")
