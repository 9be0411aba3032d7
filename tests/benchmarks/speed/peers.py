"""Our DSI against the published procedure, in fp32 with PyTorch. It fetches all of BERT-large."""

import itertools
import string

import numpy as np
import torch
from nltk.tokenize.punkt import PunktSentenceTokenizer
from transformers import AutoModel, AutoTokenizer

from cnstudio.inference.catalogue import Role, default_model
from cnstudio.worker.supervisor import BlockingWorker
from tests.benchmarks.speed.batches import Turns, score
from tests.benchmarks.speed.figures import note
from tests.support import SHORT_STORY, data_rows

PADDED_TO = 50
SAMPLE_EVERY = 10


class PublishedDsi:
    """All 24 layers, a story's sentences padded in one batch, and a loop over the pairs."""

    def __init__(self):
        spec = default_model(Role.DSI)
        self._tokenizer = AutoTokenizer.from_pretrained(spec.repository, revision=spec.revision)
        self._model = AutoModel.from_pretrained(spec.repository, revision=spec.revision)

    @torch.no_grad()
    def vectors(self, story):
        bare = str.maketrans("", "", string.punctuation)
        sentences = [each.translate(bare) for each in PunktSentenceTokenizer().tokenize(story)]
        batch = self._tokenizer(
            sentences,
            padding="max_length",
            max_length=PADDED_TO,
            truncation=True,
            return_tensors="pt",
        )
        states = self._model(**batch, output_hidden_states=True).hidden_states
        return [
            vector
            for row, length in enumerate(batch["attention_mask"].sum(dim=1))
            for state in (6, 7)
            for vector in states[state][row, 1 : length - 1]
        ]

    @staticmethod
    def mean_distance(vectors):
        pairs = itertools.combinations(vectors, 2)
        return np.mean([1 - torch.cosine_similarity(*pair, dim=0).item() for pair in pairs])


def main():
    """The published procedure is slow, so it gets a sample, and each side's time is for that."""
    rows = data_rows("dsi-study1.csv")
    stories = [row["Story"] for row in rows]
    script = np.array([float(row["DSI_script_rerun"]) for row in rows])
    sample, published, turns = stories[::SAMPLE_EVERY], PublishedDsi(), Turns()
    published.vectors(SHORT_STORY)
    with turns.timing("published") as results:
        results += (published.mean_distance(published.vectors(story)) for story in sample)
    slow, distances = turns.seconds["published"], np.abs(results - script[::SAMPLE_EVERY])
    note("The published DSI", f"{1000 * slow / len(sample):,.0f} ms a story, of {len(sample)}")
    note("  its distance from the script", f"median {np.median(distances):.0e}")
    for name, is_fast in (("DSI", False), ("Fast DSI", True)):
        with BlockingWorker() as worker:
            score(worker, [SHORT_STORY], None, is_fast)
            with turns.timing(name):
                score(worker, sample, None, is_fast)
            errors = np.abs([each.dsi for each in score(worker, stories, None, is_fast)] - script)
        ours = turns.seconds[name]
        note(name, f"{1000 * ours / len(sample):,.0f} ms a story, {slow / ours:.1f}x")
        note(
            f"  its error on all {len(rows)}",
            f"mean {errors.mean():.1e}, at most {errors.max():.1e}",
        )
