"""Install CN Studio into .venv, if need be, and run it. Needs only Python 3.11 to 3.14.

python3 run.py            open the app
python3 run.py sample     prepare the models and score the sample story, without a window
python3 run.py test       run the tests (further arguments go to pytest; --quick needs no model)
python3 run.py lint       run ruff, mypy and import-linter
python3 run.py ...        anything else goes to `cnstudio`
"""

# An older Python must get as far as the message in `main`.
from __future__ import annotations

import hashlib
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PROGRAMS = ENVIRONMENT / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"
CNSTUDIO: list[str | Path] = [PYTHON, "-m", "cnstudio"]
PIP: list[str | Path] = [PYTHON, "-m", "pip"]
# Or on Windows pip, and each pip that it starts, fails as it prints a name in another script.
IN_UTF_8 = {**os.environ, "PYTHONUTF8": "1"}
LLAMA = "llama-cpp-python"
COMPILED = ENVIRONMENT / "compiled"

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

GET_A_COMPILER = {
    "win32": "Install Microsoft's C++ compiler. In PowerShell, run:\n"
    "    winget install Microsoft.VisualStudio.2022.BuildTools --override "
    '"--passive --wait --add Microsoft.VisualStudio.Workload.VCTools --includeRecommended"',
    "darwin": "Install Apple's C++ compiler. In Terminal, run:\n    xcode-select --install",
    "linux": "Install a C++ compiler, such as your system's package g++ or gcc-c++.",
}
ALLOW_LONG_PATHS = (
    "Let Windows use long paths. In PowerShell, opened with 'Run as administrator', run:\n"
    r"    reg add HKLM\SYSTEM\CurrentControlSet\Control\FileSystem"
    " /v LongPathsEnabled /t REG_DWORD /d 1 /f"
)


def say(message: str) -> None:
    print(f"run.py: {message}", file=sys.stderr, flush=True)


def call(*command: str | Path, installing: bool = False) -> None:
    """While `installing`, standard output is kept for results."""
    output, environment = (sys.stderr, IN_UTF_8) if installing else (None, None)
    if status := subprocess.call(command, stdout=output, env=environment):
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
        call(*apt, "update", installing=True)
        call(*apt, "install", "--yes", *missing, installing=True)


def has_long_paths() -> bool:
    if sys.platform != "win32":
        return True
    import winreg

    place = r"SYSTEM\CurrentControlSet\Control\FileSystem"
    try:
        with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, place) as key:
            return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
    except FileNotFoundError:
        return False


def has_compiler() -> bool:
    if os.environ.get("CXX"):
        return True
    if sys.platform == "win32":
        folder = Path(os.environ.get("PROGRAMFILES(X86)", ""), "Microsoft Visual Studio/Installer")
        tools = "Microsoft.VisualStudio.Component.VC.Tools.x86.x64"
        ask = [str(folder / "vswhere.exe"), "-products", "*", "-requires", tools, "-nologo"]
    else:
        ask = ["c++", "--version"]  # macOS has a `c++` that fails until the tools are installed
    try:
        return bool(subprocess.check_output(ask, stderr=subprocess.DEVNULL).strip())
    except (OSError, subprocess.CalledProcessError):
        return False


def check_tools() -> None:
    """pip would fail minutes later, with a message that names neither cause."""
    steps = [] if has_compiler() else [GET_A_COMPILER.get(sys.platform, GET_A_COMPILER["linux"])]
    steps += [] if has_long_paths() else [ALLOW_LONG_PATHS]
    if steps:
        opening = "CN Studio cannot be compiled on this computer yet."
        closing = "Then run this again. An installer needs none of this: see docs/installing.md."
        raise SystemExit("\n\n".join([opening, *steps, closing]))


def dependencies() -> list[str]:
    import tomllib  # which an older Python lacks

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    return list(project["dependencies"])


def pinned(name: str) -> str:
    (requirement,) = (each for each in dependencies() if each.startswith(f"{name}=="))
    return requirement.partition("==")[2]


def compile_progress(log: str) -> str:
    """Ninja counts its steps. Visual Studio only names each file."""
    if steps := re.findall(r"^ *\[(\d+)/(\d+)\] ", log, re.MULTILINE):
        return "step {} of {}".format(*steps[-1])
    files = re.findall(r"^ *[\w-]+\.(?:c|cpp|cxx)$", log, re.MULTILINE)
    return f"file {len(files)}" if files else "getting ready"


@contextmanager
def compiling(command: list[str | Path], log: Path) -> Iterator[None]:
    """It runs in the background during the block. After that, its progress is shown."""
    with log.open("wb") as file:  # the compiler keeps its own handle
        compiler = subprocess.Popen(command, stdout=file, stderr=file, env=IN_UTF_8)
    with compiler:
        try:
            yield
        finally:  # even if the block fails, since the next try then need not compile
            shown = ""
            while compiler.poll() is None:
                if (step := compile_progress(log.read_text("utf-8", "replace"))) != shown:
                    say(f"compiling llama.cpp: {(shown := step)}")
                time.sleep(0.5)
    if compiler.returncode:
        ending = "\n".join(log.read_text("utf-8", "replace").splitlines()[-30:])
        raise SystemExit(f"{ending}\n\nllama.cpp did not compile. The whole log is {log}.")


def compile_llama_and_fetch_the_rest() -> None:
    """Only the libraries that the app loads, which pip's cache must not hand to other projects."""
    only = (ROOT / "packaging" / "llama_only.cmake").as_posix()
    command: list[str | Path] = [
        *(*PIP, "wheel", "--verbose", "--no-deps", "--no-cache-dir", "--wheel-dir", COMPILED),
        "--config-settings=cmake.define.LLAVA_BUILD=OFF",  # for pictures and speech
        f"--config-settings=cmake.define.CMAKE_PROJECT_llama.cpp_INCLUDE={only}",
        f"{LLAMA}=={pinned(LLAMA)}",
    ]
    say("installing into .venv, and compiling llama.cpp. This takes a few minutes, once.")
    with compiling(command, COMPILED / "log.txt"):
        others = [each for each in dependencies() if not each.startswith(LLAMA)]
        call(*PIP, "install", *others, installing=True)


def install(*, for_development: bool) -> None:
    """Does nothing, and so needs no network, until pyproject.toml changes."""
    wanted = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + bytes(ROOT)).hexdigest()
    basic, development = ENVIRONMENT / "installed", ENVIRONMENT / "installed-dev"
    stamp = development if for_development else basic
    if stamp.exists() and stamp.read_text() == wanted:
        return
    install_debian_packages(for_development=for_development)
    has_llama = any(
        any(ENVIRONMENT.glob(f"{folder}/llama_cpp_python-{pinned(LLAMA)}[-.]*"))
        for folder in (COMPILED.name, "lib/*/site-packages", "Lib/site-packages")
    )
    if not has_llama:
        check_tools()
    call(sys.executable, "-m", "venv", ENVIRONMENT, installing=True)
    call(*PIP, "install", "--upgrade", "pip", installing=True)
    COMPILED.mkdir(exist_ok=True)
    if not has_llama:
        compile_llama_and_fetch_the_rest()
    say("installing CN Studio into .venv.")
    project = f"{ROOT}[dev]" if for_development else ROOT
    call(*PIP, "install", "--find-links", COMPILED, "--editable", project, installing=True)
    for done in {basic, stamp}:
        done.write_text(wanted)


def main(arguments: list[str]) -> None:
    if not (3, 11) <= sys.version_info < (3, 15):
        found = sys.version.split()[0]
        raise SystemExit(f"CN Studio needs Python 3.11, 3.12, 3.13 or 3.14. This is {found}.")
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
