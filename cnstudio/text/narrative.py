"""How far a text reads as a story: one that tells of somebody, or of what happened."""

import regex

from cnstudio.text.words import count_words

_TELLING = regex.compile(
    r"""\b(?: i(?![.)-]) | im | me | my | he | him | his | she | her
        | (?:was|were|had|did)(?:n'?t)? | couldn'?t
        | said | told | went | came | got | took | saw | knew | felt | sat | ran | wrote | gave
    )\b""",
    regex.VERBOSE | regex.IGNORECASE,
)


def narrative_share(text: str) -> float:
    """The share of its words that are personal pronouns or common verbs in the past tense."""
    return len(_TELLING.findall(text)) / max(count_words(text), 1)
