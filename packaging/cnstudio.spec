# One folder, without PyTorch, for every system. packaging/release.py runs it for a release.
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules

here = Path(SPECPATH)
root, work = here.parent, Path(workpath)
sys.path.insert(0, str(here))

from contents import SYSTEM_LIBRARIES_KEPT, UNWANTED_MODULES, is_wanted, runs_at_start
from third_party import write_licences

shipped = [
    *(root / name for name in ("LICENSE", "NOTICE.md", "CHANGELOG.md", "CONTRIBUTING.md")),
    *(path for kind in ("md", "png", "svg") for path in root.glob(f"docs/*.{kind}")),
    root / "models" / "catalogue.toml",
]
our_modules = [
    ".".join(path.relative_to(root).with_suffix("").parts)
    for path in root.glob("cnstudio/**/[!_]*.py")
]
analysis = Analysis(
    [str(root / "cnstudio" / "__main__.py")],
    pathex=[str(root)],
    # llama-cpp-python has no hook, and loads its libraries by path.
    binaries=collect_dynamic_libs("llama_cpp", search_patterns=["*.dll", "*.dylib", "lib*.so*"]),
    datas=[
        (str(root / "resources"), "cnstudio/resources"),
        *((str(path), str("cnstudio" / path.parent.relative_to(root))) for path in shipped),
        *collect_data_files("cnstudio_wordnet"),
        *collect_data_files("lemminflect"),
        *collect_data_files("wordfreq", includes=["data/large_en.*", "data/small_*"]),
    ],
    # PyInstaller sees no import by name, and none in a compiled module.
    hiddenimports=[*our_modules, *collect_submodules("pyreadstat")],
    excludes=UNWANTED_MODULES,
    runtime_hooks=[str(here / "linux" / "library_path_hook.py")] if sys.platform == "linux" else [],
    hooksconfig={"matplotlib": {"backends": ["Agg", "SVG"]}},
    # They find their data beside their source files.
    module_collection_mode={"wordfreq": "py", "lemminflect": "py", "docx": "pyz+py"},
)
if sys.platform == "linux":
    analysis.exclude_system_libraries(SYSTEM_LIBRARIES_KEPT)
binaries = [entry for entry in analysis.binaries if is_wanted(entry[0])]
datas = [entry for entry in analysis.datas if is_wanted(entry[0])]
# PyInstaller links to a library from the top of the folder.
targets = {Path(entry[0]).name for entry in binaries if entry[2] != "SYMLINK"}
datas = [entry for entry in datas if entry[2] != "SYMLINK" or sys.platform == "darwin" or Path(entry[1]).name in targets]

libraries = write_licences(work / "licences.txt", [*analysis.pure, *binaries])
datas.append(("cnstudio/THIRD-PARTY-LICENCES.txt", str(work / "licences.txt"), "DATA"))
# Diagnostics report their versions.
for library in [*libraries, metadata.distribution("cnstudio")]:
    for file in library.files:
        if file.match("*.dist-info/METADATA") and len(file.parts) == 2:
            datas.append((str(file), str(file.locate()), "DATA"))

options = {}
if sys.platform != "linux":
    icon = work / ("cnstudio.ico" if os.name == "nt" else "cnstudio.icns")
    subprocess.check_call([sys.executable, here / "icon.py", icon])
    options["icon"] = str(icon)
if os.name == "nt":
    options["manifest"] = str(here / "windows" / "manifest.xml")
    datas.append((icon.name, str(icon), "DATA"))
if sys.platform == "darwin":
    options["codesign_identity"] = os.environ.get("CNSTUDIO_SIGNING_IDENTITY") or None
    options["entitlements_file"] = str(here / "macos" / "entitlements.plist")

# Only on Windows must a program choose between having a console and having none.
consoles = {"cnstudio": sys.platform != "darwin"} | ({"CN Studio": False} if os.name == "nt" else {})
modules = PYZ(analysis.pure)
scripts = [entry for entry in analysis.scripts if runs_at_start(entry[0])]
utf8 = [("X utf8", None, "OPTION")]  # for file names, whatever the locale
programs = [
    EXE(modules, scripts, utf8, exclude_binaries=True, name=name, console=console, **options)
    for name, console in consoles.items()
]
folder = COLLECT(*programs, binaries, datas, name="cnstudio")
if sys.platform == "darwin":
    BUNDLE(
        folder,
        name="CN Studio.app",
        icon=str(icon),
        bundle_identifier="cnstudio",
        version=metadata.version("cnstudio"),
        info_plist={"LSMinimumSystemVersion": os.environ.get("MACOSX_DEPLOYMENT_TARGET", "14.4")},
    )
