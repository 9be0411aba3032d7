"""The same scores as a researcher would compute them: plainly, in fp32, with PyTorch."""

import itertools
import string

import numpy as np
import torch
from nltk.tokenize.punkt import PunktSentenceTokenizer
from sentence_transformers import SentenceTransformer
from transformers import AutoModel, AutoTokenizer

from cnstudio.inference.catalogue import Role, default_model
from cnstudio.metrics import cn
from cnstudio.reference.space import place_among

PADDED_TO = 50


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


class Coherence:
    def __init__(self, corpus):
        self._model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
        self._contents = corpus.contents

    def __call__(self, stories):
        known, anchors = self._contents.vectors, self._contents.anchors
        vectors = self._model.encode(stories, normalize_embeddings=True)
        nearest = np.argsort(-vectors @ known.T)[:, : cn.NEIGHBOURS]
        return [
            cn.coherence(*place_among(vector, known[rows], anchors))
            for vector, rows in zip(vectors, nearest, strict=True)
        ]
