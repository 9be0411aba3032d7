"""A report's files: the page, the Word document, and what lets a reviewer repeat its tests."""

import json
import re
import unicodedata
from collections.abc import Iterable, Mapping
from pathlib import Path

from cnstudio import __version__
from cnstudio.errors import UserError, explaining
from cnstudio.files.atomic import write_for_user
from cnstudio.files.export import check_writable, delimited_line, distinct_name
from cnstudio.locations import RESOURCES
from cnstudio.progress import Progress, Steps
from cnstudio.reports import apa
from cnstudio.reports.document import CsvTable, Palette, Report
from cnstudio.reports.web_page import embedded, web_page

PAGE, DOCUMENT = "report.html", "report.docx"
_SCRIPTS = RESOURCES / "r"
_PRINT_DPI = 300
_R_KEYWORDS = {"if", "else", "for", "in", "while", "repeat", "function", "next", "break"}


def r_name(name: str, taken: Iterable[str]) -> str:
    """A column name that R takes as it is, so that none of a user's text gets into the script."""
    letters = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode().lower()
    safe = "_".join(re.findall("[a-z0-9]+", letters))[:40]
    return distinct_name(safe if safe[:1].isalpha() else f"x{safe}", [*taken, *_R_KEYWORDS])


def report_files(report: Report) -> Steps[dict[str, bytes]]:
    from cnstudio.reports.figures import draw  # slow to import, like the next
    from cnstudio.reports.word_file import word_file

    files, pictures = dict(report.attachments), []
    for number, figure in enumerate(report.figures, 1):
        yield Progress("Drawing", number - 1, len(report.figures) + 1)
        pictures.append(draw(figure.plot, Palette(), _PRINT_DPI))
        files[f"figure-{number}.png"] = pictures[-1]
        files[f"figure-{number}.svg"] = draw(figure.plot, Palette(), None)
    files[PAGE] = web_page(report, Palette(), embedded(pictures), alone=True).encode()
    files[DOCUMENT] = word_file(report, pictures)
    if report.script:
        statistics = CsvTable(
            ["statistic", "value"], [[*each] for each in report.statistics.items()]
        )
        files |= {"data.csv": csv_bytes(report.data), "statistics.csv": csv_bytes(statistics)}
        files["analysis.R"] = r_script(report).encode()
    return files


def report_messages(report: Report) -> list[str]:
    """Its findings and cautions as plain text."""
    return [apa.plain(message).replace("\u00a0", " ") for message in report.messages]


def r_script(report: Report) -> str:
    settings = [
        f"{name} <- {str(value).upper() if isinstance(value, bool) else _r_strings(value)}"
        for name, value in report.settings.items()
    ]
    opening, body, closing = (
        (_SCRIPTS / f"{part}.R").read_text(encoding="utf-8")
        for part in ("opening", report.script, "closing")
    )
    written = f"# Written by CN Studio {__version__}. These are columns of data.csv, and options."
    return "\n".join([opening, written, *settings, "", body, closing])


def check_folder_is_free(folder: Path) -> None:
    """An earlier report may have been edited since, and so is never written over."""
    if not folder.exists():
        check_writable(folder)
    elif not folder.is_dir() or any(folder.iterdir()):
        raise UserError(f"{folder} is there already. Name a new or an empty folder for the report.")


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    check_folder_is_free(folder)
    with explaining(f"Could not make the folder {folder}"):
        folder.mkdir(exist_ok=True)
    for name, content in files.items():
        write_for_user(folder / name, content)


def _r_strings(names: list[str]) -> str:
    return f"c({', '.join(map(json.dumps, names))})"


def csv_bytes(table: CsvTable) -> bytes:
    """Without the byte order mark that Excel likes and R does not."""
    return "".join([delimited_line(table.columns), *map(delimited_line, table.rows)]).encode()
