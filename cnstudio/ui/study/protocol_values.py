"""A protocol as the editor's forms hold it: lists as lines, and optional numbers as text."""

import re
from collections.abc import Mapping
from typing import Any, TypeVar, get_args

from msgspec import Struct, structs

from cnstudio.errors import UserError
from cnstudio.study.protocol.definition import Field
from cnstudio.study.running.enrolment import as_typed, read_value

_S = TypeVar("_S", bound=Struct)
_TICKED = ("exclude_flagged",)
_SPAN = re.compile(r"(-?\d{1,3})(?:[-–](\d{1,3}))?")


def as_values(part: Struct) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for field in structs.fields(part):
        value = getattr(part, field.name)
        if isinstance(value, Struct):
            value = as_values(value)
        elif _part_in(field.type):
            value = list(map(as_values, value))
        elif field.name in _TICKED:
            value = list(value)
        elif field.type == tuple[int, ...]:
            value = ", ".join(map(str, value))
        elif isinstance(value, tuple):
            value = "\n".join(each if isinstance(each, str) else ", ".join(each) for each in value)
        elif field.type == float | None:
            value = as_typed(None if value is None else float(value))
        values[field.name] = value
    return values


def from_values(kind: type[_S], values: Mapping[str, Any]) -> _S:
    parts: dict[str, Any] = {}
    for field in (each for each in structs.fields(kind) if each.name in values):
        value = values[field.name]
        if isinstance(value, dict):
            value = from_values(field.type, value)
        elif inner := _part_in(field.type):
            value = tuple(from_values(inner, each) for each in value)
        elif field.name in _TICKED:
            value = tuple(value)
        elif field.type == tuple[int, ...]:
            value = _numbers(value)
        elif field.type == tuple[str, ...]:
            value = _split(value, "\n")
        elif field.type == tuple[tuple[str, ...], ...]:
            value = tuple(_split(line, ",") for line in _split(value, "\n"))
        elif field.type == float | None:
            value = read_value(Field(f"{field.name} of {values['name']}", kind="number"), value)
        parts[field.name] = value
    return kind(**parts)


def _part_in(annotation: Any) -> type[Struct] | None:
    inner = next(iter(get_args(annotation)), None)
    return inner if isinstance(inner, type) and issubclass(inner, Struct) else None


def _split(text: str, separator: str) -> tuple[str, ...]:
    return tuple(each.strip() for each in text.split(separator) if each.strip())


def _numbers(typed: str) -> tuple[int, ...]:
    numbers: list[int] = []
    for word in re.findall(r"[^\s,;]+", re.sub(r"(?<=\d)\s*([-–])\s*(?=\d)", r"\1", typed)):
        span = _SPAN.fullmatch(word)
        if not (span and (run := range(int(span[1]), int(span[2] or span[1]) + 1))):
            raise UserError(f"'{typed}' is not a list of numbers, such as 1-4, 7, 9.")
        numbers += run
    return tuple(numbers)
