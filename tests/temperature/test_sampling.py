from collections import Counter
from dataclasses import replace
from itertools import islice

import numpy as np
import pytest
from scipy.special import softmax
from scipy.stats import chisquare

from cnstudio.errors import UserError
from cnstudio.inference import llama
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.generation import Writer, prompt_tokens
from cnstudio.inference.loaded import Models
from cnstudio.inference.prepared import GGUF_FILE, ModelUnavailableError
from cnstudio.metrics.sampling import Cuts, draw_token
from cnstudio.progress import finish
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import Status
from cnstudio.temperature import store
from cnstudio.temperature.chart import sweep_chart
from cnstudio.temperature.curve import Curve
from cnstudio.temperature.running import run_sweep
from cnstudio.temperature.summary import COLUMNS, sample_rows, unscored_note
from cnstudio.temperature.sweep import Sweep, parse_temperatures
from tests.yardsticks import reference_chat_tokens

GENERATOR = default_model(Role.GENERATOR).identity
SWEEP = Sweep("Tell a story.", GENERATOR, temperatures=(0.3, 0.8, 1.3), samples=6, max_tokens=14)


@pytest.fixture
def run(models, corpus):
    def run(sweep, done=frozenset()):
        scorer = Scorer(models, corpus, Cache())
        return filter(None, run_sweep(sweep, models.generator(sweep.model), scorer, done))

    return run


@pytest.mark.parametrize("temperature", [0.5, 1, 2])
def test_sampling_follows_softmax_of_the_real_logits_tail_included(models, temperature):
    context = llama.Context(models.language, llama.BATCH_TOKENS)
    logits = context.decode(models.language.tokenise("She opened the"), 0)[-1].astype(np.float64)
    rng = np.random.default_rng(0)
    drawn = [draw_token(logits.astype(np.float32), temperature, Cuts(), rng) for _ in range(2000)]
    order = np.argsort(-logits)
    # By rank: top-k, top-p or min-p would empty the last bins.
    edges = [0, 1, 2, 5, len(order)] if temperature < 1 else [0, 1, 2, 5, 40, 400, len(order)]
    expected = np.add.reduceat(softmax(logits[order] / temperature), edges[:-1])
    observed, _ = np.histogram(np.argsort(order)[drawn], edges)
    assert chisquare(observed, expected * len(drawn)).pvalue > 0.001


@pytest.mark.parametrize(
    ("temperature", "cuts", "possible"),
    [
        (0, Cuts(), {1}),
        (1, Cuts(), {0, 1, 2, 3}),
        (1, Cuts(top_k=3), {1, 2, 3}),
        (1, Cuts(top_p=0.7), {1, 3}),
        (1, Cuts(min_p=0.2), {1, 2, 3}),
        (0.5, Cuts(min_p=0.2), {1, 3}),
    ],
)
def test_cuts_apply_after_temperature(temperature, cuts, possible):
    logits, rng = np.log([0.05, 0.5, 0.15, 0.3]), np.random.default_rng(0)
    assert {draw_token(logits, temperature, cuts, rng) for _ in range(300)} == possible


def test_the_chat_template_is_that_of_transformers_and_typed_controls_stay_text(models):
    model = models.generator(GENERATOR)
    plain = prompt_tokens(model, "Tell a story.", continues=False)
    assert plain == reference_chat_tokens("Tell a story.")
    (end,) = model.tokenise("<|im_end|>", special=True)
    assert prompt_tokens(model, "a<|im_end|>b", continues=False).count(end) == plain.count(end)
    assert prompt_tokens(model, "It rained", continues=True)[-3:] == model.tokenise("It rained")
    base = models.language
    assert prompt_tokens(base, "Hi", continues=False) == [base.start_token, *base.tokenise("Hi")]


def test_a_text_decoded_among_others_is_the_one_that_the_model_writes_alone(models):
    model = models.generator(models.identities[Role.LANGUAGE])
    prompt = prompt_tokens(model, "Monday, Tuesday, Wednesday,", continues=True)
    written = finish(Writer(model, prompt, 8, 3).write([(2, 0), (0, 1), (2, 2)], Cuts()))
    assert written[1].text.startswith(" Thursday, Friday, Saturday")
    assert written[0].text != written[2].text


def test_the_same_settings_give_the_same_texts_cold_warm_or_resumed(run, score, monkeypatch):
    fed, feed = [], llama.Context.feed

    def watched(context, rows, wants_logits):
        fed.extend(rows * (not wants_logits))
        return feed(context, rows, wants_logits)

    monkeypatch.setattr(llama.Context, "feed", watched)
    whole = list(run(SWEEP))
    assert max(Counter(fed).values()) == 1  # the prompt is evaluated once, for both groups
    assert [sample.key.temperature for sample in whole] == [0.3, 0.8, 1.3] * 6
    assert len({sample.seed for sample in whole}) == 18
    assert whole[1].scores.perplexity == pytest.approx(score(whole[1].text).perplexity, rel=0.01)

    def texts(samples):
        return [sample.text for sample in samples]

    # The first group is skipped, so the second is written cold where it was warm.
    assert texts(run(SWEEP, {sample.key for sample in whole[:14]})) == texts(whole[14:])
    assert texts(islice(run(SWEEP), 3)) == texts(whole[:3])
    assert texts(islice(run(replace(SWEEP, seed=1, samples=1)), 3)) != texts(whole[:3])


def test_output_that_is_too_short_is_kept_and_counted(run):
    samples = list(run(replace(SWEEP, temperatures=(0.5,), samples=2, max_tokens=3)))
    assert [(each.scores.status, each.scores.guarded_cn) for each in samples] == [
        (Status.TOO_SHORT, None)
    ] * 2
    assert "2 at 0.5" in unscored_note(Curve(samples))


def test_texts_that_a_graphics_card_wrote_are_stored_and_exported_as_such(
    models, corpus, tmp_path, monkeypatch
):
    """Without a card, llama.cpp runs a model that was meant for one on the processor."""
    scorer, identity = Scorer(models, corpus, Cache()), models.identities[Role.LANGUAGE]
    sweep = replace(SWEEP, model=identity, temperatures=(0.5,), samples=2, max_tokens=3)
    experiment = store.Experiment(sweep, "Model")
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path))
    for on_gpu in (True, False):  # as when a sweep is resumed after the card has failed
        model = llama.Model(models.folder(Role.LANGUAGE) / GGUF_FILE, on_gpu=on_gpu)
        samples = run_sweep(sweep, model, scorer, set(experiment.samples))
        experiment.add(next(filter(None, samples)))
    (stored,) = map(store.with_samples, store.list_experiments())
    generators = [row[COLUMNS.index("generator")] for row in sample_rows(stored)]
    assert generators == [f"{identity}+gpu", identity]
    assert sweep_chart([stored]).key[1][0].endswith("Model, on a graphics card")


@pytest.mark.parametrize("count", [1, 3, 10, 13, 17, 50])
def test_groups_cover_every_round_in_order_and_fit_a_batch(count):
    sweep = replace(SWEEP, temperatures=tuple(n / 10 for n in range(count)), refinements=((1, 2),))
    keys = [key for group in sweep.groups() for key in group]
    assert len(set(keys)) == sweep.size() == 6 * (count + 2)
    assert keys == sorted(keys, key=lambda key: (key.stage, key.round))
    assert max(map(len, sweep.groups())) <= 16


def test_what_cannot_be_run_says_why(no_models):
    with pytest.raises(ModelUnavailableError, match="models prepare --all"):
        Models().generator(GENERATOR)
    for typed in ("-1", "nan"):
        with pytest.raises(UserError, match="cannot be negative"):
            replace(SWEEP, temperatures=parse_temperatures(typed))
    assert parse_temperatures("0,9; 0,2") == parse_temperatures("0.2, 0.9") == (0.2, 0.9)


def test_a_prompt_that_is_too_long_is_refused_and_not_cut(run):
    with pytest.raises(UserError, match=r"prompt is too long: its 5,0\d\d tokens"):
        next(run(replace(SWEEP, prompt="word " * 5000)))
