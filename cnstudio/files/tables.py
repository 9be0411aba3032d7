"""Reading a table, in the format of the file's extension, and finding its column of texts."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.cells import filled, folded, matching, shown
from cnstudio.files.decoding import read_text_file
from cnstudio.files.delimited import parse_delimited
from cnstudio.files.formulas import unescape_formula
from cnstudio.files.headers import TOP_ROWS, Grid, find_header, grid_of
from cnstudio.files.json_answers import with_answers
from cnstudio.files.json_lines import parse_json_lines

_DELIMITED = (".csv", ".tsv")
_WORKBOOKS = (".xlsx", ".xls", ".ods")
TABLE_SUFFIXES = (*_DELIMITED, *_WORKBOOKS, ".jsonl", ".sav")
USUAL_TEXT_COLUMNS = ("text", "story", "response", "abstract")
_ANSWERS = ("response", "responses")  # jsPsych's column, since and before its version 6.3
_LIMIT_MEGABYTES = 200
_PROSE_SPACES = 9
_COLUMNS_IN_A_MESSAGE = 60


@dataclass(frozen=True)
class Table:
    columns: list[str]
    rows: list[list[str]]  # as typed, and as wide as `columns`
    texts: list[str]
    text_column: str = ""  # empty if the texts are whole documents
    notes: list[str] = field(default_factory=list)  # on what was guessed or left out
    # For a column of answers in JSON, the columns that were added for its questions.
    questions: dict[str, list[str]] = field(default_factory=dict)

    def column(self, name: str) -> list[str]:
        matches = matching(self.columns, [folded(name)])
        if len(matches) != 1:
            raise UserError(_no_such_column("The input", f"named '{name}'", matches, self.columns))
        return [row[matches[0]] for row in self.rows]


def read_table(path: Path, text_column: str | None = None, *, guess: bool = False) -> Table:
    """`guess` takes the wordiest column where it is unclear, for callers that show the choice."""
    names = [folded(text_column)] if text_column else USUAL_TEXT_COLUMNS
    grid, questions = _read(path, names, for_texts=True)
    columns = grid.header.cells
    matches = grid.header.matching(names) or ([] if text_column else list(questions))
    matches = [each for place in matches for each in questions.get(place, [place])]
    if len(matches) > 1 and (questions or not text_column):
        matches = [place for place in matches if _has_prose(grid, place)] or matches
    if len(matches) != 1 and not (guess and (matches or not text_column)):
        wanted = f"named '{text_column}'" if text_column else "that is clearly the text"
        problem = _no_such_column(str(path), wanted, matches, columns)
        raise UserError(f"{problem} Name one with --text-column.")
    chosen = max(
        matches or (place for place in range(len(columns)) if place not in questions),
        key=lambda place: sum(row[place].count(" ") for row in grid.rows),
    )
    texts = [row[chosen] for row in grid.rows]
    if path.suffix.lower() in _DELIMITED:
        texts = list(map(unescape_formula, texts))
    notes = grid.notes
    if not _is_beyond_doubt(grid, chosen, text_column):
        notes = [f"The texts are from the column {shown(columns[chosen])}.", *notes]
    return Table(columns, grid.rows, texts, columns[chosen], notes)


def read_columns(path: Path, expected: Sequence[str]) -> Table:
    """A table that need hold no texts. The names that it may have help to find its header."""
    if path.exists() and path.suffix.lower() not in TABLE_SUFFIXES:
        raise UserError(f"Cannot read {path}. Save it as one of {', '.join(TABLE_SUFFIXES)}.")
    grid, questions = _read(path, [folded(name) for name in expected], for_texts=False)
    columns = grid.header.cells
    named = {columns[place]: [columns[at] for at in added] for place, added in questions.items()}
    return Table(columns, grid.rows, [], notes=grid.notes, questions=named)


def _read(path: Path, names: Sequence[str], for_texts: bool) -> tuple[Grid, dict[int, list[int]]]:
    """The table, and for each column of answers in JSON, the columns that they were given."""
    suffix = path.suffix.lower()
    # The header has "response", where the user names the answers to "response.Q0".
    names = [*names, *(name.partition(".")[0] for name in names if "." in name)]
    if suffix in _WORKBOOKS:
        grid = _read_workbook(path, names, for_texts)
    elif suffix == ".sav":
        from cnstudio.files.spss import read_spss  # slow to import, and seldom needed

        grid = read_spss(path)
    else:
        # Files that were joined end to end each bring their byte order mark.
        content = read_text_file(path, _LIMIT_MEGABYTES).replace("\n\ufeff", "\n")
        is_json = suffix == ".jsonl"
        grid = parse_json_lines(path, content) if is_json else parse_delimited(path, content, names)
    if grid is None:
        raise UserError(f"{path} is empty.")
    questions = {}
    for place in matching(grid.header.cells, [*_ANSWERS, *(names if for_texts else ())]):
        grid, found = with_answers(path, grid, place)
        if found:
            questions[place] = found
    return grid, questions


def _read_workbook(path: Path, names: Sequence[str], for_texts: bool) -> Grid | None:
    from cnstudio.files.sheets import read_sheets  # slow to import, and seldom needed

    sheets = read_sheets(path)
    found = {title: find_header(rows[:TOP_ROWS], names) for title, rows in sheets.items()}
    headers = {title: header for title, header in found.items() if header}
    if not headers:
        return None
    counts = {title: len(header.matching(names)) for title, header in headers.items()}
    enough = min(max(counts.values()), 1) if for_texts else max(counts.values())
    best = [title for title, count in counts.items() if count >= enough]
    if len(best) > 1 and (enough or not for_texts):
        raise UserError(
            f"{path} has {'texts' if for_texts else 'data'} in more than one sheet: "
            f"{', '.join(best)}. Hide all but one, or save each as a file of its own."
        )
    title = max(best, key=lambda title: filled(headers[title].cells))
    header = headers[title]
    body = (cells for cells in sheets[title][header.body :] if any(map(str.strip, cells)))
    grid = grid_of(path, header, body)
    which = [f"Only the sheet {shown(title)} was read."] if len(headers) > 1 else []
    return replace(grid, notes=[*which, *grid.notes])


def _has_prose(grid: Grid, place: int) -> bool:
    return any(row[place].count(" ") >= _PROSE_SPACES for row in grid.rows)


def _is_beyond_doubt(grid: Grid, chosen: int, named: str | None) -> bool:
    """It is the one that the user named, or it is called "text" and no other holds prose."""
    columns = grid.header.cells
    if matching(columns, [folded(named or "text")]) != [chosen]:
        return False
    others = (place for place in range(len(columns)) if place != chosen)
    return bool(named) or not any(_has_prose(grid, place) for place in others)


def _no_such_column(where: str, wanted: str, matches: list[int], cells: Sequence[str]) -> str:
    named = [shown(cell) for cell in cells if cell.strip()]
    more = len(named) - _COLUMNS_IN_A_MESSAGE
    found = ", ".join(named[:_COLUMNS_IN_A_MESSAGE]) + (f" and {more:,} more" if more > 0 else "")
    how_many = "more than one" if matches else "no"
    return f"{where} has {how_many} column {wanted}. Its columns are {found}."
