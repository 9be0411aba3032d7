"""Build this system's installers into dist/. It needs Python 3.11.4 to 3.14 and a C++ compiler.

python packaging/release.py [slim] [offline]
"""

import argparse
import json
import os
import runpy
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable
from pathlib import Path

import linux_packages
import macos_image
import windows_installer
from llama_libraries import compile_llama

ROOT = Path(__file__).resolve().parent.parent
WORK, INSTALLERS = ROOT / "build" / sys.platform, ROOT / "dist"
PROGRAMS = WORK / "environment" / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / "python"
VERSION: str = runpy.run_path(str(ROOT / "cnstudio" / "__init__.py"))["__version__"]
PINNED = ROOT / "packaging" / "pinned.txt"
SIZES = ("slim", "offline")

# A model is read and checked at every start unless it has the time that its manifest records.
# This is one that every archive and file system can hold.
_MODELS_MODIFIED_NS = 1_700_000_000 * 10**9
_PACKERS: dict[str, Callable[[Path, Path, str], list[Path]]] = {
    "linux": linux_packages.pack,
    "win32": windows_installer.pack,
    "darwin": macos_image.pack,
}

if sys.platform == "darwin":
    APP = WORK / "frozen" / "CN Studio.app"
    PROGRAM, SHIPPED = APP / "Contents/MacOS/cnstudio", APP / "Contents/Resources/cnstudio"
else:
    APP = WORK / "frozen" / "cnstudio"
    PROGRAM, SHIPPED = APP / "cnstudio", APP / "_internal" / "cnstudio"


def pip(*arguments: str | Path) -> None:
    pins = [f"--constraint={PINNED}", f"--build-constraint={PINNED}"]
    subprocess.check_call([PYTHON, "-m", "pip", *arguments, *pins])


def prepare_environment() -> None:
    """Whatever is compiled is kept in WORK, by version, for the next build."""
    subprocess.check_call([sys.executable, "-m", "venv", WORK / "environment"])
    # The pip that comes with Python is too old to pin the tools of a build.
    subprocess.check_call([PYTHON, "-m", "pip", "install", f"--constraint={PINNED}", "pip"])
    pip("install", "cmake", "pyinstaller")
    pinned = runpy.run_path(str(ROOT / "run.py"))["pinned"]
    llama_version, hnswlib_version = pinned("llama-cpp-python"), pinned("hnswlib")
    compiled = WORK / f"llama-{llama_version}-hnswlib-{hnswlib_version}"
    # pip's cache may hold both as compiled for this processor, and must not get ours.
    wheel: list[str | Path] = ["wheel", "--no-deps", "--no-cache-dir", "--wheel-dir", compiled]
    if not any(compiled.glob("hnswlib-*.whl")):
        pip(*wheel, "--no-binary=hnswlib", f"hnswlib=={hnswlib_version}")
    if not ((compiled / "lib").exists() and any(compiled.glob("llama_cpp_python-*.whl"))):
        with tempfile.TemporaryDirectory(dir=WORK) as folder:
            sources = _llama_sources(llama_version, Path(folder))
            pip(*wheel, "--config-settings=wheel.cmake=false", sources)
            if not (compiled / "lib").exists():
                compile_llama(sources, compiled / "lib")
    wheels = sorted(compiled.glob("*.whl"))
    pip("install", "--force-reinstall", "--no-deps", *wheels)
    pip("install", "--no-compile", "--editable", ROOT)
    (bindings,) = (WORK / "environment").glob("[Ll]ib/**/site-packages/llama_cpp")
    shutil.rmtree(bindings / "lib", ignore_errors=True)
    shutil.copytree(compiled / "lib", bindings / "lib")


def _llama_sources(version: str, folder: Path) -> Path:
    wanted = f"llama-cpp-python=={version}"
    pip("download", "--no-deps", "--no-binary=llama-cpp-python", "--dest", folder, wanted)
    (archive,) = folder.iterdir()
    with tarfile.open(archive) as sources:
        sources.extractall(folder, filter="data")
    return folder / archive.name.removesuffix(".tar.gz")


def freeze() -> None:
    folders: list[str | Path] = ["--distpath", WORK / "frozen", "--workpath", WORK / "pyinstaller"]
    spec = ROOT / "packaging" / "cnstudio.spec"
    subprocess.check_call([PYTHON, "-m", "PyInstaller", "--noconfirm", *folders, spec])


def bundle_models() -> None:
    """The frozen app prepares them, unless this computer has them already."""
    subprocess.check_call([PROGRAM, "models", "prepare", "--all"])
    listing = (
        "import json; from cnstudio.inference import catalogue, prepared;"
        "print(json.dumps([str(prepared.require(spec)) for spec in catalogue.standard_models()]))"
    )
    for folder in map(Path, json.loads(subprocess.check_output([PYTHON, "-c", listing]))):
        copy_model(folder, SHIPPED / "models" / folder.name)


def copy_model(source: Path, target: Path) -> None:
    manifest = json.loads((source / "manifest.json").read_bytes())
    target.mkdir()
    for name, recorded in manifest["files"].items():
        shutil.copyfile(source / name, target / name)
        os.utime(target / name, ns=(_MODELS_MODIFIED_NS, _MODELS_MODIFIED_NS))
        recorded["modified_ns"] = _MODELS_MODIFIED_NS
    (target / "manifest.json").write_text(json.dumps(manifest, indent=1), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Build this system's installers into dist/.")
    parser.add_argument("sizes", nargs="*", metavar="SIZE", help="slim or offline (default: both)")
    parser.add_argument("--folder-only", action="store_true", help="stop at the frozen app")
    options = parser.parse_args()
    if not set(options.sizes) <= set(SIZES):
        parser.error(f"a size is {' or '.join(SIZES)}")
    os.umask(0o022)  # other users must be able to read what is installed
    os.environ.pop("PYTHONPATH", None)
    os.environ["PYTHONUTF8"] = "1"  # for pip, as in run.py
    os.environ.update(HNSWLIB_NO_NATIVE="1", PATH=f"{PROGRAMS}{os.pathsep}{os.environ['PATH']}")
    os.environ.setdefault("MACOSX_DEPLOYMENT_TARGET", "14.4")  # as Qt's
    os.environ.setdefault("CMAKE_BUILD_PARALLEL_LEVEL", str(os.cpu_count()))

    prepare_environment()
    freeze()
    INSTALLERS.mkdir(exist_ok=True)
    for size in (each for each in SIZES if each in (options.sizes or SIZES)):
        if size == "offline":
            bundle_models()
        if not options.folder_only:
            stem = INSTALLERS / f"cnstudio-{VERSION}-{size}"
            for file in _PACKERS[sys.platform](APP, stem, VERSION):
                print(f"{file}: {file.stat().st_size / 1e6:,.0f} MB", flush=True)


if __name__ == "__main__":
    main()
