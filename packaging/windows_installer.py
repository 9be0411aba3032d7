"""An installer that needs no administrator. NSIS builds it, on Windows or on Linux."""

import os
import shutil
import subprocess
from pathlib import Path

_SCRIPT = Path(__file__).resolve().parent / "windows" / "installer.nsi"


def pack(app: Path, stem: Path, version: str) -> list[Path]:
    usual = Path(os.environ.get("PROGRAMFILES(X86)", "/"), "NSIS")  # its installer sets no PATH
    makensis = shutil.which("makensis") or shutil.which("makensis", path=usual)
    if not makensis:
        raise SystemExit("The Windows installer is built with NSIS 3. Install that first.")
    target = Path(f"{stem}-windows-x64-setup.exe")
    values = {"APP": app, "TARGET": target, "VERSION": version}
    definitions = [f"-D{name}={value}" for name, value in values.items()]
    subprocess.check_call([makensis, "-V2", "-WX", *definitions, _SCRIPT])
    return [target]
