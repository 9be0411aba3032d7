"""Fitting an idea between the text on either side of the cursor."""

import re

_LINE_ENDS = re.compile(r"\s*[\r\n]\s*")


def as_inserted(idea: str, before: str, after: str) -> str:
    """Each line that the model began is a paragraph."""
    text = "".join(each for each in idea.rstrip() if each.isprintable() or each.isspace())
    # The model went on from the last word, whatever space the writer had typed after it.
    text = text.lstrip() if before[-1:].isspace() else text
    return _LINE_ENDS.sub("\u2029", text) + (" " if after[:1].isalnum() else "")
