"""Check that a wheel, a git install and a PyInstaller folder each work outside the checkout.

Run it with the development environment's Python, once the models are prepared. The git install
takes the last commit; the other two take the working tree.
"""

import csv
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = "Scripts" if os.name == "nt" else "bin"
_COMPILED = Path(sys.prefix, "compiled")  # where run.py keeps the llama.cpp that it compiled
_TOP_LEVELS = ("site-packages", "_internal")


def run(scratch: Path, *command: str | Path) -> str:
    environment = {**os.environ, "CNSTUDIO_HOME": str(scratch / "home")}
    environment.pop("PYTHONPATH", None)
    result = subprocess.run(command, cwd=scratch, env=environment, capture_output=True, text=True)
    if result.returncode:
        raise SystemExit(f"{command} failed:\n{result.stdout}\n{result.stderr}")
    return result.stdout


def check(scratch: Path, kind: str, program: Path, installation: Path) -> None:
    if found := [path for path in installation.rglob("torch") if path.parent.name in _TOP_LEVELS]:
        raise SystemExit(f"{kind} holds PyTorch: {found[0]}")
    if kind != "git install":  # which pip makes into the same wheel
        run(scratch, program, "selftest")
    (row,) = csv.DictReader(run(scratch, program, "score", "story.txt").splitlines())
    if row["status"] != "ok":
        raise SystemExit(f"{kind} did not score the story: {row}")
    print(f"{kind}: guarded CN {row['guarded_cn']}, DSI {row['dsi']}", flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        shutil.copy(ROOT / "resources" / "sample-story.txt", scratch / "story.txt")
        run(scratch, sys.executable, "-m", "build", "--wheel", "--outdir", "wheel", ROOT)
        (wheel,) = (scratch / "wheel").iterdir()

        environment = scratch / "environment"
        run(scratch, sys.executable, "-m", "venv", environment)
        pip: list[str | Path] = [environment / PROGRAMS / "python", "-m", "pip"]
        run(scratch, *pip, "install", "--upgrade", "pip")
        for kind, source in (("wheel", str(wheel)), ("git install", f"git+{ROOT.as_uri()}")):
            run(scratch, *pip, "install", "--no-compile", "--find-links", _COMPILED, source)
            check(scratch, kind, environment / PROGRAMS / "cnstudio", environment)
            run(scratch, *pip, "uninstall", "--yes", "cnstudio")

        run(scratch, sys.executable, "-m", "PyInstaller", ROOT / "packaging" / "cnstudio.spec")
        frozen = scratch / "dist" / "cnstudio"
        check(scratch, "PyInstaller folder", frozen / "cnstudio", frozen)


if __name__ == "__main__":
    main()
