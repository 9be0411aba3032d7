"""run.py's checks and progress. Windows is faked, and so is the compiler."""

import ast
import subprocess
import sys
import tomllib
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import run


@pytest.mark.parametrize(
    ("log", "progress"),
    [
        ("Collecting llama\n  -- Configuring done\n", "getting ready"),
        ("  [1/86] /usr/bin/g++ -c a.cpp\n  [2/86] /usr/bin/g++ -c b.cpp\n  [3/8", "step 2 of 86"),
        ("    ggml.c\n    CL.exe /c ggml-opt.cpp\n    ggml-opt.cpp\n", "file 2"),
    ],
)
def test_progress_is_read_from_either_build_tool(log, progress):
    assert run.compile_progress(log) == progress


def test_a_compile_shows_its_progress_and_why_it_failed(tmp_path, monkeypatch, capsys):
    compiler = (
        "import os, sys, time\n"
        "print('[1/2] g++', flush=True)\n"
        "while not os.path.exists(sys.argv[1]): time.sleep(0.01)\n"
        "sys.exit('No space left')"
    )
    said = []

    def say(message):
        said.append(message)
        if "step" in message:
            (tmp_path / "seen").touch()

    monkeypatch.setattr(run, "say", say)
    command = [sys.executable, "-c", compiler, tmp_path / "seen"]
    with pytest.raises(SystemExit, match="No space left"), run.compiling(command, tmp_path / "log"):
        assert not said
    assert said[-1] == "compiling llama.cpp: step 1 of 2"


@pytest.mark.parametrize("long_paths", [0, 1])
@pytest.mark.parametrize("studios", [b"", b"instanceId: 1"])
def test_windows_is_told_all_that_it_lacks_at_once(monkeypatch, long_paths, studios):
    registry = SimpleNamespace(
        HKEY_LOCAL_MACHINE=0,
        OpenKey=lambda *_: nullcontext(),
        QueryValueEx=lambda *_: (long_paths, 4),
    )
    monkeypatch.setitem(sys.modules, "winreg", registry)
    monkeypatch.setattr(run, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr(subprocess, "check_output", lambda *_, **__: studios)
    monkeypatch.delenv("CXX", raising=False)
    message = ""
    try:
        run.check_tools()
    except SystemExit as refusal:
        message = str(refusal)
    assert ("LongPathsEnabled" in message) == (not long_paths)
    assert ("BuildTools" in message) == (not studios)


@pytest.mark.skipif(sys.platform == "win32", reason="Visual Studio is not found through PATH")
def test_a_missing_compiler_is_named(tmp_path, monkeypatch):
    monkeypatch.delenv("CXX", raising=False)
    run.check_tools()
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(SystemExit, match=r"C\+\+ compiler"):
        run.check_tools()


def test_a_release_pins_each_dependency_to_a_version_and_to_no_address():
    lines = (run.ROOT / "packaging" / "pinned.txt").read_text(encoding="utf-8").splitlines()
    pins = {}
    for pin in map(Requirement, lines):
        (exact,) = pin.specifier
        assert (exact.operator, pin.url) == ("==", None)
        pins[pin.name] = exact.version
    project = tomllib.loads((run.ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    for wanted in map(Requirement, run.dependencies() + project["dependency-groups"]["release"]):
        assert pins[canonicalize_name(wanted.name)] in wanted.specifier, wanted


def test_what_an_installing_program_starts_writes_utf_8_too(capfd, tmp_path):
    inner = "import sys; print('UTF-8 mode', sys.flags.utf8_mode)"
    outer = f"import subprocess, sys; subprocess.call([sys.executable, '-c', {inner!r}])"
    run.call(sys.executable, "-c", outer, installing=True)
    with run.compiling([sys.executable, "-c", outer], log := tmp_path / "log"):
        assert capfd.readouterr().err.strip() == "UTF-8 mode 1"
    assert log.read_text().strip() == "UTF-8 mode 1"


def test_an_old_python_can_read_it_and_so_be_told_what_is_needed():
    source = (run.ROOT / "run.py").read_text(encoding="utf-8")
    assert ast.parse(source, feature_version=(3, 8)).body
