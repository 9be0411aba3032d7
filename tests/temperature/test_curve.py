"""On simulated scores, whose true peak is known."""

import random
from dataclasses import replace
from xml.etree import ElementTree

import pytest

from cnstudio.errors import UserError
from cnstudio.scoring.scores import RANKED, Provenance, Scores, Status
from cnstudio.temperature import store
from cnstudio.temperature.chart import sweep_chart
from cnstudio.temperature.curve import Curve, Shape
from cnstudio.temperature.export import figure_file
from cnstudio.temperature.summary import best_temperature, in_plain_words, papers_claim
from cnstudio.temperature.sweep import Sample, SampleKey, Sweep

TEMPERATURES = (0.2, 0.6, 1.0, 1.4, 1.8)


def simulated(guarded, published=(0,) * 5, count=8, spread=0.1):
    rng = random.Random(0)
    return [
        Sample(
            SampleKey(0, temperature, n),
            n,
            "=text",
            1,
            True,
            Scores(
                Status.OK,
                **dict.fromkeys((*RANKED, "sense"), 0.5)
                | {
                    "guarded_cn": own + rng.gauss(0, spread),
                    "cn": paper and paper + rng.gauss(0, spread),
                },
                percentiles={"perplexity": 50 * temperature},
                provenance=Provenance("models", "corpus", "method"),
            ),
        )
        for n in range(count)
        for temperature, own, paper in zip(TEMPERATURES, guarded, published, strict=True)
    ]


@pytest.mark.parametrize(
    ("samples", "shape", "said"),
    [
        (simulated([1, 2, 3, 2, 1]), Shape.PEAK, "peaks at τ = 1 (95% interval 1 to 1)"),
        (simulated([1, 3, 3, 3, 1]), Shape.PEAK, "(95% interval 0.6 to 1.4)"),
        (simulated([1, 2, 3, 4, 5]), Shape.AT_AN_END, "no peak inside"),
        (simulated([1, 1, 1, 3, 3.12]), Shape.PERHAPS_AT_AN_END, "may be no peak"),
        (simulated([0] * 5, spread=0), Shape.FLAT, "no peak"),
        (simulated([1, 2, 3, 2, 1], count=3), Shape.TOO_FEW, "too few samples"),
        (simulated([1, 2, 1, 5, 9], count=4)[:-2], Shape.TOO_FEW, "too few samples"),
    ],
    ids=["peak", "plateau", "rising", "near the end", "flat", "three each", "half a round"],
)
def test_the_peak_and_its_doubts(samples, shape, said):
    assert Curve(samples).peak("guarded_cn").shape is shape
    assert said in best_temperature(Curve(samples))


def test_the_plain_sentence_says_only_what_the_samples_show():
    def said(guarded, senseless=()):
        samples = [
            replace(each, scores=replace(each.scores, sense=each.key.temperature not in senseless))
            for each in simulated(guarded)
        ]
        return in_plain_words(Curve(samples))

    peak = "This model's writing is freshest at a temperature of 1."
    assert said([1, 2, 3, 2, 1]) == said([1, 2, 3, 2, 1], senseless=[0.2]) == peak
    assert said([1, 2, 3, 2, 1], senseless=[1.4, 1.8]).startswith(f"{peak} At 1.4 and above")
    assert "from 0.6 to 1.4" in said([1, 3, 3, 3, 1])
    assert "an end of the range" in said([1, 2, 3, 4, 5])


@pytest.mark.parametrize(
    ("published", "said"),
    [
        ([1, 3, 2, 1, 1], "holds here"),
        ([1, 1, 2, 3, 2], "fails here"),
        ([1, 2, 3, 4, 5], "fails here"),
        ([1, 2, 3, 2, 1], "not settled"),  # the true peak may be on either side of 1
        ([3, 2, 1, 1, 1], "not settled"),  # or at 0
        ([0] * 5, "cannot be judged"),
    ],
)
def test_the_papers_claim_is_judged_on_published_cn_alone(published, said):
    assert said in papers_claim(Curve(simulated([1, 3, 2, 1, 1], published)))


def test_bands_refining_and_the_drafts_place():
    curve = Curve(simulated([1, 2, 3, 2, 1], count=100))
    _, mean, low, high = curve.estimates("guarded_cn")[2]
    assert (mean, high - low) == (
        pytest.approx(3, abs=0.03),
        pytest.approx(2 * 1.96 * 0.01, rel=0.25),
    )
    assert curve.near_the_peak() == (0.6, 0.8, 1.0, 1.2, 1.4)
    like = [
        curve.temperature_like(Scores(Status.OK, percentiles={"perplexity": p})) for p in (40, 99)
    ]
    assert like == [pytest.approx(0.8), None]


def test_the_chart_shows_the_means_the_peak_and_the_draft():
    samples = {each.key: each for each in simulated([1, 2, 3, 2, 1])}
    experiment = store.Experiment(Sweep("Go", "model", temperatures=TEMPERATURES), "", 1, samples)
    draft = Scores(Status.OK, guarded_cn=5, percentiles={"perplexity": 40})
    panel, *others = sweep_chart([experiment], draft).panels
    marked = {each.marker: each for each in panel.series}
    assert (panel.title, len(others)) == ("Guarded CN", 5)
    assert marked["o"].ys == pytest.approx([1, 2, 3, 2, 1], abs=0.15)
    assert marked["v"].xs == [1]
    assert (marked["d"].xs, marked["d"].ys) == (pytest.approx([0.8]), [5])
    assert panel.up.limits[1] > marked["v"].ys[0] > 5


def test_an_experiment_is_stored_whole_and_never_mixes_corpora(tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path))
    experiment = store.Experiment(
        Sweep("<b>&\x00 😀 $\\frac$", "model", temperatures=TEMPERATURES), "Model"
    )
    experiment.refine((0.8, 1.0))
    first, *rest = simulated([1, 2, 3, 2, 1])
    for sample in rest:
        experiment.add(sample)
    with pytest.raises(UserError, match="method has changed"):
        experiment.add(
            replace(first, scores=replace(first.scores, provenance=Provenance("", "", "")))
        )
    assert [store.with_samples(each) for each in store.list_experiments()] == [experiment]

    drawing = ElementTree.fromstring(figure_file(tmp_path / "figure.svg", [experiment, experiment]))
    assert "● <b>& 😀 $\\frac$ · Model" in [text.text for text in drawing.findall(".//{*}text")]
    store.delete_experiment(experiment)
    assert b"=text" not in (tmp_path / "experiments.sqlite").read_bytes()
