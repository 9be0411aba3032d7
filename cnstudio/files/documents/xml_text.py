"""Text as XML can hold it."""

import re

AS_SPACES = str.maketrans("\r\n", "  ")  # a line ends only at an element that says so
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def storable(text: str) -> str:
    """Of the same length."""
    return _NOT_IN_XML.sub(" ", text)
