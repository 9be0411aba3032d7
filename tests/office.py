"""LibreOffice, as a real word processor that reads and saves our files."""

import shutil
import subprocess

import pytest

needs_office = pytest.mark.skipif(
    not shutil.which("soffice"), reason="LibreOffice is not installed"
)


def office_command(profile, kind, folder, *files):
    """It opens each file, and saves it in the folder as that kind."""
    own = f"-env:UserInstallation={profile.as_uri()}"
    return ["soffice", own, "--headless", "--convert-to", kind, "--outdir", folder, *files]


def converted(profile, kind, folder, *files):
    command = office_command(profile, kind, folder, *files)
    subprocess.run(command, check=True, capture_output=True, timeout=240)
    return [folder / f"{file.stem}.{kind}" for file in files]
