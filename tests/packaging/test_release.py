"""The packers, on a stand-in for the frozen app. check_release.py tries the real one."""

import os
import shutil
import subprocess
from importlib import import_module
from pathlib import Path

import pytest

from cnstudio.inference import prepared

PACKAGING = Path(__file__).parents[2] / "packaging"
on_debian = pytest.mark.skipif(not shutil.which("dpkg-deb"), reason="Linux is packed on Debian")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(PACKAGING)
    return import_module


@pytest.fixture
def app(tmp_path):
    folder = tmp_path / "frozen"
    (icons := folder / "_internal/cnstudio/resources/icons").mkdir(parents=True)
    (icons / "app.svg").write_text("<svg/>")
    (folder / "cnstudio").write_text("#!/bin/sh\necho one\n")
    (folder / "cnstudio").chmod(0o755)
    return folder


def compile_library(path, *needed):
    command = ["g++", "-shared", "-xc", os.devnull, "-o", path, f"-Wl,-soname,{path.name}"]
    subprocess.check_call([*command, "-Wl,--no-as-needed", "-xnone", *needed])
    return path


@on_debian
def test_upgrading_and_uninstalling_leave_the_users_work_and_nothing_else(script, app, tmp_path):
    home = tmp_path / "Zoë 100% 字"
    (work := home / ".local/share/cnstudio/home/drafts.sqlite").parent.mkdir(parents=True)
    work.write_text("mine")

    def run(*command):
        environment = {"HOME": str(home), "PATH": os.defpath}
        return subprocess.check_output(command, cwd=tmp_path, env=environment).decode()

    def install():
        run("tar", "xf", script("linux_packages").portable_archive(app, tmp_path / "app"))
        run("sh", "cnstudio/install.sh")
        shutil.rmtree(tmp_path / "cnstudio")
        return run(home / ".local/bin/cnstudio")

    (app / "dropped.so").touch()
    assert install() == "one\n"
    (app / "dropped.so").unlink()
    (app / "cnstudio").write_text("#!/bin/sh\necho two\n")
    assert install() == "two\n"
    assert not list(home.rglob("dropped.so"))
    entry = (home / ".local/share/applications/cnstudio.desktop").read_text(encoding="utf-8")
    assert f'Exec="{tmp_path}/Zoë 100%% 字/.local/opt/cnstudio/cnstudio"' in entry

    run("sh", home / ".local/opt/cnstudio/install.sh", "--uninstall")
    assert [path for path in home.rglob("*") if not path.is_dir()] == [work]
    assert work.read_text() == "mine"


@on_debian
def test_a_library_that_desktops_may_lack_stops_the_build(script, app, tmp_path):
    rare = compile_library(tmp_path / "librare.so.2")
    compile_library(app / "libsound.so.6", rare)
    packages_needed = script("linux_libraries").packages_needed
    with pytest.raises(SystemExit, match="needs librare,"):
        packages_needed(app)
    shutil.copy(rare, app)
    assert "libstdc++6" in packages_needed(app)


def test_a_bundled_model_is_not_read_at_every_start(script, no_models, tmp_path, monkeypatch):
    (staged := tmp_path / "staged").mkdir()
    (staged / "model.onnx").write_bytes(b"weights")
    prepared.publish(staged, tmp_path / "prepared", "identity")
    script("release").copy_model(tmp_path / "prepared", tmp_path / "bundled")
    archive = shutil.make_archive(tmp_path / "app", "tar", tmp_path / "bundled")
    shutil.unpack_archive(archive, tmp_path / "installed", filter="data")
    monkeypatch.delattr(prepared, "file_sha256")
    assert prepared.folder_state(tmp_path / "installed") is prepared.State.READY


@pytest.mark.parametrize(
    ("file", "is_wanted"),
    [
        ("PySide6/Qt/lib/libQt6VirtualKeyboard.so.6", False),  # it is under the GPL alone
        ("PySide6/plugins/platforminputcontexts/qtvirtualkeyboardplugin.dll", False),
        ("PySide6/avcodec-63.dll", False),
        ("PySide6/Qt/lib/libQt6Multimedia.so.6", True),
        ("PySide6/Qt/plugins/imageformats/libqsvg.so", True),
    ],
)
def test_which_parts_of_qt_are_handed_out(script, file, is_wanted):
    assert script("contents").is_wanted(file) is is_wanted


def test_no_library_is_imported_by_a_hook_before_the_window_opens(script):
    found = [
        "library_path_hook",
        "pyi_rth_mplconfig",
        "pyi_rth_pyside6",
        "__main__",
    ]
    kept = filter(script("contents").runs_at_start, found)
    assert list(kept) == ["library_path_hook", "pyi_rth_pyside6", "__main__"]
