"""Obscenities and slurs, which are never suggested to a writer who has not used them."""

import regex

# A word with an everyday sense too, such as "prick", counts all the same.
_OBSCENITY = regex.compile(
    r"""\b(?:
    \w*f[u*]+c?k\w* | \w*shit\w* | cunts? | twats? | bitch\w* | bastards? | whor(?:e|ing|ish)\w*
    | slut\w* | (?:dumb|jack|bad|smart)?(?:ass|arse)(?:es|s|ed|holes?)? | cock(?:s|suck\w*)?
    | dick(?:s|heads?)? | pricks? | puss(?:y|ies) | tit(?:s|ty|ties)? | boob(?:s|ies)? | piss\w*
    | wank\w* | bollocks | bugger\w* | crap(?:s|py|ped|ping)? | turds? | horny | douche(?:bag)?s?
    | (?:god)?dam(?:n|ned|nit|mit) | cum(?:s|ming)? | jizz\w* | blowjobs? | dildos? | penis(?:es)?
    | vaginas? | anal | anus | orgasm\w* | masturbat\w* | porn\w* | rap(?:e|es|ed|ing|ists?)
    | nigg(?:a|er)s? | negro(?:es)? | fag(?:s|gots?)? | dykes? | trann(?:y|ies) | retard(?:s|ed)?
    | kikes? | spics? | chinks? | gooks? | wops? | coons? | dark(?:y|ies?) | squaws?
    )\b""",
    regex.IGNORECASE | regex.VERBOSE,
)


def adds_obscenity(suggestion: str, draft: str) -> bool:
    """Only the very same word excuses one, or a Dick in the draft would let in "dickhead"."""
    return not _obscenities(suggestion) <= _obscenities(draft)


def _obscenities(text: str) -> set[str]:
    return {word.casefold() for word in _OBSCENITY.findall(text)}
