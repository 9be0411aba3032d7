"""JSON Lines: an object for each row."""

import json
from collections.abc import Sequence
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.cells import Bare, Cell, Row


def parse_json_lines(path: Path, content: str) -> tuple[list[str], list[list[str]]]:
    """The columns, in the order that they first appear, and the rows."""
    records = []
    for number, line in enumerate(content.split("\n"), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, parse_int=Bare, parse_float=Bare, parse_constant=Bare)
            records.append({_whole(name): _cell(value) for name, value in record.items()})
        except (ValueError, AttributeError, RecursionError):
            raise UserError(
                f"Line {number} of {path} is not one whole JSON object. "
                'Each line must look like {"id": 1, "text": "..."}.'
            ) from None
    columns = list(dict.fromkeys(name for record in records for name in record))
    return columns, [[record.get(name, Bare()) for name in columns] for record in records]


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
