"""Install each installer in dist/, the offline over the slim, and run the installed self-test.

It installs for real, so run it on a computer that is kept for the purpose. The slim size uses this
computer's models, and the offline size is given none.
"""

import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from release import INSTALLERS, SIZES, VERSION


def _install_deb(installer: Path, folder: Path) -> Path:
    subprocess.check_call(["sudo", "apt-get", "install", "--yes", "--reinstall", installer])
    return Path("/usr/bin/cnstudio")


def _install_archive(installer: Path, folder: Path) -> Path:
    with tempfile.TemporaryDirectory(dir=folder) as unpacked:
        subprocess.check_call(["tar", "--extract", "--file", installer], cwd=unpacked)
        environment = {**os.environ, "HOME": str(folder), "XDG_DATA_HOME": ""}
        subprocess.check_call(["sh", "cnstudio/install.sh"], cwd=unpacked, env=environment)
    return folder / ".local/bin/cnstudio"


def _install_exe(installer: Path, folder: Path) -> Path:
    subprocess.check_call(f'"{installer}" /S /D={folder}')  # NSIS takes no quotes around a folder
    return folder / "cnstudio.exe"


def _install_dmg(installer: Path, folder: Path) -> Path:
    volume, app = folder / "volume", folder / installer.stem / "CN Studio.app"
    subprocess.check_call(["hdiutil", "attach", "-nobrowse", "-mountpoint", volume, installer])
    try:
        subprocess.check_call(["ditto", volume / app.name, app])
    finally:
        subprocess.check_call(["hdiutil", "detach", "-force", volume])
    return app / "Contents/MacOS/cnstudio"


_KINDS: dict[str, dict[str, Callable[[Path, Path], Path]]] = {
    "linux": {".deb": _install_deb, ".tar.gz": _install_archive},
    "win32": {".exe": _install_exe},
    "darwin": {".dmg": _install_dmg},
}


def main() -> None:
    for suffix, install in _KINDS[sys.platform].items():
        with tempfile.TemporaryDirectory(prefix="Zoë 字 ", ignore_cleanup_errors=True) as folder:
            for size in SIZES:
                (installer,) = INSTALLERS.glob(f"cnstudio-{VERSION}-{size}-*{suffix}")
                print(installer.name, flush=True)
                program = install(installer, Path(folder))
                environment = {**os.environ, "CNSTUDIO_HOME": str(Path(folder, "home"))}
                if size == "offline":
                    environment["CNSTUDIO_MODELS"] = str(Path(folder, "no models"))
                subprocess.check_call([program, "selftest"], env=environment)


if __name__ == "__main__":
    main()
