"""JSON Lines: an object for each row."""

import json
import re
from collections.abc import Sequence
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.cells import Bare, Cell, Row, check_size
from cnstudio.files.headers import Grid, Header

_LINE = re.compile(r"([^\r\n]*)(?:\r\n?|\n|\Z)")
_DECODER = json.JSONDecoder(parse_int=Bare, parse_float=Bare, parse_constant=Bare)
_ABSENT = Bare()


def parse_json_lines(path: Path, content: str) -> Grid | None:
    """The columns are in the order that they first appear. None if there is none."""
    records: list[dict[str, str]] = []
    columns: dict[str, None] = {}
    for number, line in enumerate(_LINE.finditer(content), 1):
        if not line[1].strip():
            continue
        if (record := parse_object(line[1])) is None:
            raise UserError(
                f"Line {number} of {path} is not one whole JSON object. "
                'Each line must look like {"id": 1, "text": "..."}.'
            )
        records.append(record)
        columns |= dict.fromkeys(record)
        check_size(path, len(records), len(columns))
    rows = [[record.get(name, _ABSENT) for name in columns] for record in records]
    return Grid(Header(list(columns)), rows) if columns else None


def parse_object(source: str) -> dict[str, str] | None:
    """Its values as cells, or None if it is not one whole JSON object."""
    try:
        return {_whole(name): _cell(value) for name, value in _DECODER.decode(source).items()}
    except (ValueError, AttributeError, RecursionError):
        return None


def encode_json_lines(keys: Sequence[str], rows: Sequence[Row]) -> bytes:
    return "".join(f"{_json(dict(zip(keys, row, strict=True)))}\n" for row in rows).encode()


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value if isinstance(value, Bare) else _whole(value)
    return Bare("" if value is None else _json(value))


def _whole(text: str) -> str:
    """JSON can spell half an emoji, which no file can hold."""
    return text.encode(errors="replace").decode()


def _json(value: Cell | object) -> str:
    if isinstance(value, Bare):
        return value or "null"
    if isinstance(value, dict):
        return (
            f"{{{', '.join(f'{json.dumps(key)}: {_json(each)}' for key, each in value.items())}}}"
        )
    return f"[{', '.join(map(_json, value))}]" if isinstance(value, list) else json.dumps(value)
