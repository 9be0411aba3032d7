"""Carrying out a sweep: one model writes, and the corpus's own models score."""

from collections.abc import Generator, Set

from cnstudio.inference import llama
from cnstudio.inference.catalogue import Role
from cnstudio.inference.generation import Writer, prompt_tokens
from cnstudio.inference.installed import named_generator
from cnstudio.inference.side_by_side import side_by_side
from cnstudio.progress import Steps, quietly
from cnstudio.scoring.forecast import Load, Writing, forecast, seconds_of
from cnstudio.scoring.scorer import Scorer
from cnstudio.temperature.sweep import Sample, SampleKey, Sweep

_CHARACTERS_IN_A_TOKEN = 4.3
_TRIAL_PROMPT = "Once upon a time there"  # after which no model ends its text at once
_TRIAL_TOKENS = 3


def forecast_sweep(
    sweep: Sweep, model: llama.Model, scorer: Scorer, done: Set[SampleKey]
) -> Steps[None]:
    groups = [group for group in sweep.groups() if not done >= set(group)]
    if not groups:
        return
    prompt = prompt_tokens(model, sweep.prompt, continues=sweep.continues)
    at_once, tokens = max(map(len, groups)), sweep.max_tokens * sum(map(len, groups))

    def trial() -> Steps[float]:
        writer = Writer(model, model.tokenise(_TRIAL_PROMPT), _TRIAL_TOKENS, at_once)
        members = [(1.0, seed) for seed in range(at_once)]
        yield from writer.write(members[:1], sweep.cuts)  # which brings the weights into memory
        seconds = yield from seconds_of(writer.write(members, sweep.cuts))
        return seconds * (tokens + len(prompt)) / (_TRIAL_TOKENS * at_once)

    models, writes = scorer.measurer.models, named_generator(sweep.model)
    is_loaded = writes.identity == models.identities[Role.LANGUAGE]
    megabytes = model.context_bytes(len(prompt) + at_once * sweep.max_tokens) / 1e6
    megabytes += 0 if is_loaded else writes.megabytes
    characters = tokens * _CHARACTERS_IN_A_TOKEN
    writing = Writing(characters, writes.megabytes, megabytes, trial())
    yield from forecast(models, Load(characters, characters, characters), writing)


def run_sweep(
    sweep: Sweep, model: llama.Model, scorer: Scorer, done: Set[SampleKey]
) -> Generator[Sample | None, None, None]:
    """Yields each sample that is not done."""
    groups = sweep.groups()
    prompt = prompt_tokens(model, sweep.prompt, continues=sweep.continues)
    writer = Writer(model, prompt, sweep.max_tokens, max(map(len, groups)))
    for group in groups:
        if done >= set(group):
            continue
        # Half a group is written again whole, so that its other half comes out the same.
        seeds = [sweep.seed_of(key) for key in group]
        members = [(key.temperature, seed) for key, seed in zip(group, seeds, strict=True)]
        texts = yield from quietly(writer.write(members, sweep.cuts))
        new = [each for each in zip(group, seeds, texts, strict=True) if each[0] not in done]
        found = yield from quietly(side_by_side([scorer.afresh().steps(w.text) for *_, w in new]))
        for (key, seed, (text, tokens, ended, _)), scores in zip(new, found, strict=True):
            yield Sample(key, seed, text, tokens, ended, scores, model.on_gpu)
