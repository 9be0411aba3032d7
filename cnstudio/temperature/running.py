"""Carrying out a sweep: one model writes, and the corpus's own models score."""

from collections.abc import Generator, Set

from cnstudio.inference import llama
from cnstudio.inference.generation import Writer, prompt_tokens
from cnstudio.progress import quietly
from cnstudio.scoring.scorer import Scorer
from cnstudio.temperature.sweep import Sample, SampleKey, Sweep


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
        for key, seed, (text, tokens, ended, _) in zip(group, seeds, texts, strict=True):
            if key not in done:
                scores = yield from quietly(scorer.steps(text))
                yield Sample(key, seed, text, tokens, ended, scores, model.on_gpu)
