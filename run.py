"""Install CN Studio into .venv, if need be, and run it. Needs only Python 3.11 or later.

python3 run.py            open the app
python3 run.py sample     prepare the models and score the sample story, without a window
python3 run.py test       run the tests (further arguments go to pytest; --quick needs no model)
python3 run.py lint       run ruff, mypy and import-linter
python3 run.py ...        anything else goes to `cnstudio`
"""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"
CNSTUDIO: list[str | Path] = [PYTHON, "-m", "cnstudio"]

# Qt's wheels leave these to the system.
QT_PACKAGES = [
    "fontconfig",
    "libdbus-1-3",
    "libegl1",
    "libgl1",
    "libglib2.0-0",
    "libpulse0",
    "libva-drm2",
    "libxcb-cursor0",
    "libxcb-icccm4",
    "libxcb-keysyms1",
    "libxcb-shape0",
    "libxkbcommon-x11-0",
]


def say(message: str) -> None:
    print(f"run.py: {message}", file=sys.stderr, flush=True)


def call(*command: str | Path, quietly: bool = False) -> None:
    """`quietly` keeps standard output for results."""
    if status := subprocess.call(command, stdout=sys.stderr if quietly else None):
        raise SystemExit(status)


def install_debian_packages(*, for_development: bool) -> None:
    """A compiler for llama.cpp and hnswlib, and Qt's libraries. Other systems bring their own."""
    if not shutil.which("apt-get"):
        return
    wanted = ["g++", "make", *QT_PACKAGES]
    if for_development:  # the tests record what a study plays
        wanted += ["pulseaudio-utils"] + ([] if shutil.which("pipewire") else ["pulseaudio"])
        wanted += ["libreoffice-writer"]  # it opens and saves the files of some tests
    if Path(sys.base_prefix) == Path("/usr"):  # Debian's own Python comes without these
        python = f"python{sys.version_info.major}.{sys.version_info.minor}"
        wanted += [f"{python}-dev", f"{python}-venv"]
    listing = subprocess.check_output(
        ["dpkg-query", "--show", "--showformat=${db:Status-Status} ${Package}\n"], text=True
    )
    # Newer releases add "t64" to the names of some libraries.
    installed = {line.removesuffix("t64") for line in listing.splitlines()}
    if missing := [name for name in wanted if f"installed {name}" not in installed]:
        say(f"installing system packages: {' '.join(missing)}")
        apt = ["apt-get"] if os.geteuid() == 0 else ["sudo", "apt-get"]
        call(*apt, "update", quietly=True)
        call(*apt, "install", "--yes", *missing, quietly=True)


def install(*, for_development: bool) -> None:
    """Does nothing, and so needs no network, until pyproject.toml changes."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    basic, development = ENVIRONMENT / "installed", ENVIRONMENT / "installed-dev"
    stamp = development if for_development else basic
    if stamp.exists() and stamp.read_text() == wanted:
        return
    install_debian_packages(for_development=for_development)
    call(sys.executable, "-m", "venv", ENVIRONMENT, quietly=True)
    say("installing into .venv. The first time, llama.cpp is compiled: about ten minutes.")
    call(PYTHON, "-m", "pip", "install", "--upgrade", "pip", quietly=True)
    project = f"{ROOT}[dev]" if for_development else ROOT
    call(PYTHON, "-m", "pip", "install", "--editable", project, quietly=True)
    for done in {basic, stamp}:
        done.write_text(wanted)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 - this script runs before anything is installed
        raise SystemExit("CN Studio needs Python 3.11 or later.")
    task, rest = arguments[0] if arguments else "", arguments[1:]
    install(for_development=task in ("test", "lint"))
    if task == "sample":
        call(*CNSTUDIO, "models", "prepare")
        call(*CNSTUDIO, "score", os.path.relpath(ROOT / "resources" / "sample-story.txt"))
    elif task == "test":
        os.chdir(ROOT)
        call(PYTHON, "-m", "compileall", "-q", "cnstudio")  # the tests start it hundreds of times
        if "--quick" not in rest:
            call(*CNSTUDIO, "models", "prepare", "--all")
        call(PYTHON, "-m", "pytest", "--numprocesses=2", "--dist=worksteal", *rest)
    elif task == "lint":
        os.chdir(ROOT)
        call(PROGRAMS / "ruff", "check", ".")
        call(PROGRAMS / "ruff", "format", "--check", ".")
        call(PROGRAMS / "mypy")
        call(PROGRAMS / "lint-imports", "--no-cache")
    else:
        call(*CNSTUDIO, *arguments)


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except KeyboardInterrupt:
        raise SystemExit(130) from None
