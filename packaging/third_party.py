"""The licence texts of exactly those libraries that went into the frozen app."""

import re
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

_KEPT_HERE = Path(__file__).parent / "licences"
_NOTICE = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
_NOT_TEXT = (".py", ".pyc", ".pyi")
_SYSTEM_FOLDERS = ("/lib", "/usr/lib")
_OPENING = (
    "The libraries in CN Studio, each with its version and its licence. NOTICE.md has the models,\n"
    "the corpora, and how to replace a library that is under the LGPL."
)

# Its name in the app, its file on this computer, and its kind, as PyInstaller lists them.
Entry = tuple[str, str | None, str]


def write_licences(target: Path, entries: Sequence[Entry]) -> list[metadata.Distribution]:
    """Returns the Python distributions that it covers."""
    sources = {Path(source) for _, source, kind in entries if source and kind != "SYMLINK"}
    libraries = sorted(_distributions(sources), key=lambda library: library.name.casefold())
    sections = [
        (f"Python {sys.version.split()[0]}", _read(_python_licence())),
        *((f"{each.name} {each.version}", _licence_of(each)) for each in libraries),
        *_system_packages(sources),
        *((path.stem, _read(path)) for path in sorted(_KEPT_HERE.glob("*.txt"))),
    ]
    parts = [f"{'=' * 72}\n{title}\n{'=' * 72}\n\n{text.strip()}" for title, text in sections]
    target.write_text("\n\n".join([_OPENING, *parts]) + "\n", encoding="utf-8")
    return libraries


def _distributions(sources: set[Path]) -> Iterator[metadata.Distribution]:
    for library in {each.name: each for each in metadata.distributions()}.values():
        files = (Path(str(file.locate())) for file in library.files or [])
        if library.name != "cnstudio" and not sources.isdisjoint(files):
            yield library


def _licence_of(library: metadata.Distribution) -> str:
    about = library.metadata
    named = [
        *about.get_all("License-Expression", []),
        *(each for each in about.get_all("License", []) if "\n" not in each),
        *(each for each in about.get_all("Classifier", []) if each.startswith("License ::")),
    ]
    texts = [
        _read(Path(str(file.locate())))
        for file in library.files or []
        if file.suffix not in _NOT_TEXT
        and (_NOTICE.search(file.name) or file.parts[1:2] == ("licenses",))
    ]
    stated = dict.fromkeys([*named[:1], *(texts or about.get_all("License", []))])
    if not stated:
        raise SystemExit(f"{library.name} states no licence, and so cannot be handed out.")
    return "\n\n".join(stated)


def _python_licence() -> Path:
    folders = (Path(sysconfig.get_path("stdlib")), Path(sys.base_prefix))
    return next(path for folder in folders for path in sorted(folder.glob("LICENSE*.txt")))


def _system_packages(sources: set[Path]) -> Iterator[tuple[str, str]]:
    names = {path.resolve().name for path in sources if str(path).startswith(_SYSTEM_FOLDERS)}
    if patterns := [f"*/{name}" for name in names if ".so." in name and shutil.which("dpkg-query")]:
        search = ["dpkg-query", "--search", *patterns]
        owners = subprocess.run(search, stdout=subprocess.PIPE, text=True).stdout.splitlines()
        for package in sorted({line.partition(":")[0] for line in owners}):
            if (notice := Path("/usr/share/doc", package, "copyright")).exists():
                yield package, _read(notice)


def _read(path: Path) -> str:
    return path.read_text(encoding="utf-8", errors="replace")
