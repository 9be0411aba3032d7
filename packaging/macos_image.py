"""A disk image, from which the app is dragged to Applications.

CNSTUDIO_SIGNING_IDENTITY names a Developer ID certificate in the keychain, and
CNSTUDIO_NOTARY_PROFILE what `notarytool store-credentials` stored. Without them the app is signed
ad hoc, which Apple silicon runs once the user has allowed it.
"""

import os
import platform
import subprocess
import tempfile
from pathlib import Path

# The hardened runtime otherwise forbids the callbacks that cffi makes for libsndfile.
_ENTITLEMENTS = Path(__file__).parent / "macos" / "entitlements.plist"


def pack(app: Path, stem: Path, version: str) -> list[Path]:
    target = Path(f"{stem}-macos-{platform.machine()}.dmg")
    identity = os.environ.get("CNSTUDIO_SIGNING_IDENTITY")
    sign = ["codesign", "--force", "--sign", identity or "-"]
    hardened = ["--options=runtime", f"--entitlements={_ENTITLEMENTS}"] if identity else []
    if identity:
        sign.append("--timestamp")
    # PyInstaller has signed each library, but adding the models breaks the bundle's seal.
    subprocess.check_call([*sign, *hardened, app])
    subprocess.check_call(["codesign", "--verify", "--deep", "--strict", app])
    with tempfile.TemporaryDirectory(dir=app.parent) as folder:
        subprocess.check_call(["ditto", app, Path(folder, app.name)])
        Path(folder, "Applications").symlink_to("/Applications")
        options = ["-volname", f"CN Studio {version}", "-fs", "HFS+", "-format", "ULFO", "-ov"]
        subprocess.check_call(["hdiutil", "create", *options, "-srcfolder", folder, target])
    if identity:
        subprocess.check_call([*sign, target])
    if profile := os.environ.get("CNSTUDIO_NOTARY_PROFILE"):
        submit = ["xcrun", "notarytool", "submit", "--keychain-profile", profile, "--wait"]
        subprocess.check_call([*submit, target])
        subprocess.check_call(["xcrun", "stapler", "staple", target])
    return [target]
