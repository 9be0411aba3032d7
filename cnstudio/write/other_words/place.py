"""A word where it stands in a draft."""

from dataclasses import dataclass

import regex

from cnstudio.errors import UserError
from cnstudio.text.normalise import normalise
from cnstudio.text.words import Span, lexical_spans

_REACH = 300  # characters on either side, so that a manuscript costs no more than a page
# A capital A after a word in lower case is a letter, as in "Plan A".
_ARTICLE = regex.compile(r"(?r)(?<![\w'-])(an?|(?<!\p{Ll} )A[nN]?) $")
_WORDS_BEFORE = regex.compile(r"(?r)(?:[\p{L}']+ )*$")
_WORDS_AFTER = regex.compile(r"(?: [\p{L}']+)*")
_OPENS_SENTENCE = regex.compile(r"""(?r)(?:^|\n|[.!?]["')]* |(?<!\S)["'])["'(]*$""")
_VOWEL_SOUND = regex.compile(
    r"(?i)hon(?:est|ou?r)|hour|heir|(?!eu|ewe|on(?:ce|e\b|etime)|uni[^nmd]|unanim|u[bkrst][aeiou])"
    r"[aeiou]"
)


@dataclass(frozen=True)
class Place:
    """Its texts are normalised, and its spans are those of the typed text."""

    before: str
    article: str  # "a" or "an", which must agree with the word; or empty
    word: str
    after: str
    span: Span
    article_span: Span | None

    @property
    def words_before(self) -> list[str]:
        """Back to the nearest punctuation, in lower case."""
        run = _WORDS_BEFORE.search(self.before)
        return f"{run[0] if run else ''}{self.article}".lower().split()

    @property
    def words_after(self) -> list[str]:
        run = _WORDS_AFTER.match(self.after)
        return run[0].lower().split() if run else []

    @property
    def is_name(self) -> bool:
        return self.word.istitle() and bool(self.article or not _OPENS_SENTENCE.search(self.before))

    @property
    def is_hyphenated(self) -> bool:
        return self.after.startswith("-") or (self.before.endswith("-") and not self.article)

    def cased(self, other: str) -> str:
        if self.word.isupper():
            return other.upper()
        return other.capitalize() if self.word[0].isupper() else other

    def filled(self, other: str) -> str:
        """What stands between `before` and `after` with this word."""
        return f"{self._article_for(other)} {other}".lstrip()

    def changes(self, other: str) -> list[tuple[int, int, str]]:
        article = [(*self.article_span, self._article_for(other))] if self.article_span else []
        return [*article, (*self.span, other)]

    def _article_for(self, other: str) -> str:
        if not (self.article and _VOWEL_SOUND.match(other)):
            return self.article[:1]
        return self.article[0] + ("N" if other.isupper() else "n")


def place_at(typed: str, cursor: int) -> Place:
    offset = max(cursor - _REACH, 0)
    near = normalise(typed[offset : cursor + _REACH])

    def typed_span(start: int, end: int) -> Span:
        first, last = near.typed_span(start, end)
        return offset + first, offset + last

    for start, end in lexical_spans(near.text):
        first, last = typed_span(start, end)
        if first <= cursor <= last:
            end = start + len(near.text[start:end].removesuffix("'s"))
            article = _ARTICLE.search(near.text[:start])
            return Place(
                near.text[: article.start() if article else start],
                article[1] if article else "",
                near.text[start:end],
                near.text[end:],
                typed_span(start, end),
                typed_span(*article.span(1)) if article else None,
            )
    raise UserError("Put the cursor in a word first.")
