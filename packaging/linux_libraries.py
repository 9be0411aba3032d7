"""The libraries that the Linux app takes from the system, and their Debian packages."""

import re
import subprocess
from pathlib import Path

# Every desktop has these. The others must be inside the app: see SYSTEM_LIBRARIES_KEPT.
_PACKAGES = {
    "libc6": "ld-linux-x86-64 libc libdl libm libmvec libpthread libresolv librt libutil",
    "libbrotli1": "libbrotlicommon libbrotlidec",
    "libdbus-1-3": "libdbus-1",
    "libdrm2": "libdrm",
    "libegl1": "libEGL",
    "libfontconfig1": "libfontconfig",
    "libfreetype6": "libfreetype",
    "libgcc-s1": "libgcc_s",
    "libgl1": "libGL",
    "libglib2.0-0": "libglib-2.0 libgthread-2.0",
    "libgssapi-krb5-2": "libgssapi_krb5",
    "libpulse0": "libpulse",
    "libstdc++6": "libstdc++",
    "libx11-6": "libX11",
    "libx11-xcb1": "libX11-xcb",
    "libxcb1": "libxcb",
    "libxcb-sync1": "libxcb-sync",
    "libzstd1": "libzstd",
    "zlib1g": "libz",
    **{f"libxcb-{n}0": f"libxcb-{n}" for n in ("glx", "randr", "render", "shape", "shm", "xfixes")},
    **{f"libwayland-{name}0": f"libwayland-{name}" for name in ("client", "cursor")},
    "libwayland-egl1": "libwayland-egl",
}
_OPTIONAL_PLUGINS = ("libqgtk3.so", "libcupsprintersupport.so")
_NEEDED = re.compile(r"NEEDED +(\S+)")


def packages_needed(app: Path) -> list[str]:
    """It stops the build when a new Qt, say, wants something that users may not have."""
    inside = [path for path in app.rglob("*.so*") if path.is_file()]
    loaded = [path for path in inside if path.name not in _OPTIONAL_PLUGINS]
    headers = subprocess.run(["objdump", "-p", *loaded], capture_output=True, text=True).stdout
    outside = set(_NEEDED.findall(headers)) - {path.name for path in inside}
    stems = {name.partition(".so")[0] for name in outside}
    owners = {stem: package for package, names in _PACKAGES.items() for stem in names.split()}
    if unknown := sorted(stems - owners.keys()):
        raise SystemExit(f"The app needs {', '.join(unknown)}, which a desktop may lack.")
    return sorted({owners[stem] for stem in stems})
