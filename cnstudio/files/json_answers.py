"""jsPsych keeps the answers to a page of questions in one cell, as {"Q0": "...", "Q1": "..."}."""

import ast
import json
from dataclasses import replace
from pathlib import Path

from cnstudio.files.cells import check_size, folded
from cnstudio.files.headers import Grid
from cnstudio.files.json_lines import parse_object

_FEWEST_WORDS = 5  # in a cell that is no JSON; fewer are a key or a button


def with_answers(path: Path, grid: Grid, place: int) -> tuple[Grid, list[int]]:
    """Gives each question in that column a column of its own, such as response.Q0, and says where.

    The column itself is kept as it is.
    """
    cells = [row[place] for row in grid.rows]
    answers = [_parsed(cell) if cell.lstrip().startswith("{") else None for cell in cells]
    questions = dict.fromkeys(question for each in answers for question in each or ())
    # A story may be written as JSON, but not most of a table's.
    prose = sum(each is None and _is_prose(cell) for each, cell in zip(answers, cells, strict=True))
    if sum(map(bool, answers)) < prose or not questions:
        return grid, []
    columns = grid.header.cells
    check_size(path, len(cells), len(columns) + len(questions))
    places = {folded(name): number for number, name in enumerate(columns)}
    names = {question: f"{columns[place]}.{question}" for question in questions}
    new = [question for question, name in names.items() if folded(name) not in places]
    rows = [
        [*row, *(_answer(each, question, row[place]) for question in new)]
        for row, each in zip(grid.rows, answers, strict=True)
    ]
    columns = [*columns, *(names[question] for question in new)]
    wanted = set(map(folded, names.values()))
    found = [number for number, name in enumerate(columns) if folded(name) in wanted]
    return replace(grid, header=replace(grid.header, cells=columns), rows=rows), found


def _parsed(cell: str) -> dict[str, str] | None:
    """Data that went through pandas are spelt as Python spells them: {'Q0': '...'}."""
    if not cell.startswith("{'"):
        return parse_object(cell)
    try:
        return parse_object(json.dumps(ast.literal_eval(cell)))
    except (ValueError, TypeError, SyntaxError, MemoryError, RecursionError):
        return None


def _answer(answers: dict[str, str] | None, question: str, cell: str) -> str:
    if answers is None:
        return cell if _is_prose(cell) else ""
    return answers.get(question, "")


def _is_prose(cell: str) -> bool:
    return len(cell.split(maxsplit=_FEWEST_WORDS)) >= _FEWEST_WORDS
