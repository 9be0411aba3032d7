"""Curly quotes, dashes and ellipses for what a keyboard types. Scoring reads both alike."""

_CURLY = {'"': ("“", "”"), "'": ("‘", "’")}
_BEFORE_AN_OPENING = "([{“‘"
_DASHES = "-–—"


def smart_ending(paragraph: str) -> tuple[int, str] | None:
    """For a paragraph up to the key just typed: how many characters to replace, and with what."""
    before, key = paragraph[:-1], paragraph[-1:]
    if key in _CURLY:
        opening, closing = _CURLY[key]
        last = before[-1:]
        if last and last in _DASHES:  # it may break speech off, or lead into it
            opens = before.rfind(opening) <= before.rfind(closing)
        else:
            opens = not last.strip() or last in _BEFORE_AN_OPENING
        return 1, opening if opens else closing
    if paragraph.endswith(("--", "—-")) and paragraph.strip("- "):  # "---" is a scene break
        return len(paragraph) - len(paragraph.rstrip("-").removesuffix("—")), "—"
    return (3, "…") if paragraph.endswith("...") else None
