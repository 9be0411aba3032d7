"""Words that keep the meaning of the one at the cursor. None is better than a wrong one."""

from cnstudio.inference.loaded import Models
from cnstudio.progress import Steps
from cnstudio.text.obscenity import adds_obscenity
from cnstudio.write.other_words.fit import chance_of_fitting, gather_evidence
from cnstudio.write.other_words.place import Place, place_at
from cnstudio.write.other_words.results import Alternative, Alternatives
from cnstudio.write.other_words.thesaurus import phrase_around, synonyms

_SURE, _POSSIBLE = 0.75, 0.25  # chances of keeping the meaning


def find_alternatives(models: Models, typed: str, cursor: int) -> Steps[Alternatives]:
    place = place_at(typed, cursor)
    word = place.word
    if place.is_name:
        return Alternatives(word, [], [], "It looks like a name.")
    listed = synonyms(word.lower(), place.words_before)
    listed = [each for each in listed if not adds_obscenity(each.word, word)]
    if not listed:
        return Alternatives(word, [], [], "The thesaurus has none.")
    evidence = yield from gather_evidence(models, place, listed)
    chances = {each: chance_of_fitting(evidence[each]) for each in evidence}
    doubt = _reason_to_doubt(place)
    found = Alternatives(word, [], [], doubt or "None is sure to keep your meaning here.")
    lemmas = set()  # only one form of each can be right
    for each in sorted(chances, key=lambda each: -chances[each]):
        if chances[each] >= _POSSIBLE and each.lemma not in lemmas:
            lemmas.add(each.lemma)
            other = place.cased(each.word)
            tier = found.others if chances[each] >= _SURE and not doubt else found.looser
            tier.append(Alternative(other, each.definition, place.changes(other)))
    return found


def _reason_to_doubt(place: Place) -> str:
    if place.is_hyphenated:
        return "It is part of a hyphenated word."
    phrase = phrase_around(place.words_before, place.word.lower(), place.words_after)
    return f"It may belong to the phrase “{phrase}”." if phrase else ""
