"""Sentences that could come next in a draft: those that follow from it, and add something."""

from collections.abc import Sequence

from cnstudio.inference import llama
from cnstudio.inference.encoders import Encoder
from cnstudio.inference.generation import Writer, Written, prompt_tokens
from cnstudio.metrics import Floats
from cnstudio.metrics.sampling import Cuts
from cnstudio.progress import Steps
from cnstudio.temperature.ideas.merit import Candidate
from cnstudio.temperature.ideas.results import Ideas
from cnstudio.temperature.ideas.whole_sentence import whole_sentence
from cnstudio.text.normalise import normalise
from cnstudio.text.obscenity import adds_obscenity
from cnstudio.text.words import lexical_spans

_WRITTEN, _OFFERED = 8, 5
_MOST_TOKENS = 40
_CUTS = Cuts(min_p=0.15)  # one very unlikely word derails a small model's sentence
_MARKUP = set("*#<>[]_\ufffd")
_SAME_IDEA = 0.8  # a cosine
_MOST_COPIED = 0.5


def find_ideas(
    draft: str, model: llama.Model, encoder: Encoder, temperature: float, seed: int
) -> Steps[Ideas]:
    members = [(0.0, 0), *((temperature, seed + number) for number in range(_WRITTEN))]
    writer = Writer(model, prompt_tokens(model, draft, continues=True), _MOST_TOKENS, len(members))
    texts = yield from writer.write(members, _CUTS, lambda text: whole_sentence(draft, text))
    return (yield from choose_ideas(draft, texts, encoder))


def choose_ideas(draft: str, texts: Sequence[Written], encoder: Encoder) -> Steps[Ideas]:
    """The first text is the model's likeliest."""
    likeliest, *sentences = (
        whole_sentence(draft, each.text, is_all=each.ended or each.tokens == _MOST_TOKENS)
        for each in texts
    )
    expected = likeliest or f"{texts[0].text.rstrip()}…"
    expected = expected if _is_fit_to_show(expected, draft) else ""
    context, told = _embed_ending(encoder, draft), _words(draft)
    merits, vectors = {}, {}
    for sentence, written in zip(sentences, texts[1:], strict=True):
        if sentence and _is_fit_to_show(sentence, draft):
            vector = vectors[sentence] = _embed_ending(encoder, sentence)
            surprisal, likeness = written.surprisal / written.tokens, float(vector @ context)
            candidate = Candidate(_words(sentence), told, written.tokens, surprisal, likeness)
            if candidate.copied <= _MOST_COPIED:
                merits[sentence] = candidate.fit + candidate.freshness
            yield None
    shown, offered = [_embed_ending(encoder, expected)], []
    for sentence in sorted(merits, key=lambda each: -merits[each]):
        if all(vectors[sentence] @ other < _SAME_IDEA for other in shown):
            shown.append(vectors[sentence])
            offered.append(sentence)
    return Ideas(expected, offered[:_OFFERED])


def _is_fit_to_show(sentence: str, draft: str) -> bool:
    has_markup = _MARKUP & set(sentence) - set(draft)
    return bool(_words(sentence)) and not has_markup and not adds_obscenity(sentence, draft)


def _words(typed: str) -> list[str]:
    text = normalise(typed).text.lower()
    return [text[start:end] for start, end in lexical_spans(text)]


def _embed_ending(encoder: Encoder, text: str) -> Floats:
    while not encoder.fits(text):
        text = text[len(text) // 4 :]
    return encoder.embed(text)
