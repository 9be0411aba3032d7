"""A .deb for an administrator, and an archive that anyone can unpack."""

import os
import platform
import shutil
import subprocess
import tarfile
import tempfile
from pathlib import Path

from linux_libraries import packages_needed

_OURS = Path(__file__).parent / "linux"
_ICON = "_internal/cnstudio/resources/icons/app.svg"


def pack(app: Path, stem: Path, version: str) -> list[Path]:
    return [debian_package(app, stem, version), portable_archive(app, stem)]


def debian_package(app: Path, stem: Path, version: str) -> Path:
    """Both sizes are the package `cnstudio`, so that either replaces the other."""
    architecture = subprocess.check_output(["dpkg", "--print-architecture"], text=True).strip()
    target = Path(f"{stem}-{architecture}.deb")
    with tempfile.TemporaryDirectory(dir=app.parent) as folder:
        root = Path(folder, "package")
        shutil.copytree(app, root / "opt/cnstudio", symlinks=True, copy_function=os.link)
        links = {
            "usr/bin/cnstudio": "cnstudio",
            "usr/share/icons/hicolor/scalable/apps/cnstudio.svg": _ICON,
            "usr/share/doc/cnstudio/copyright": "_internal/cnstudio/NOTICE.md",
        }
        for link, file in links.items():
            _in_folder(root / link).symlink_to(f"/opt/cnstudio/{file}")
        entry = "cnstudio.desktop"
        shutil.copyfile(_OURS / entry, _in_folder(root / "usr/share/applications" / entry))
        size = sum(path.lstat().st_size for path in app.rglob("*"))
        control = (_OURS / "control").read_text(encoding="utf-8")
        _in_folder(root / "DEBIAN/control").write_text(
            control.format(
                version=version,
                architecture=architecture,
                kilobytes=size // 1024,
                glibc=platform.libc_ver()[1],
                packages=", ".join(each for each in packages_needed(app) if each != "libc6"),
            ),
            encoding="utf-8",
        )
        # xz would take ten times as long over the models, and gain next to nothing on them.
        options = ["--root-owner-group", "-Zzstd", "-z9"]
        subprocess.check_call(["dpkg-deb", *options, "--build", root, target])
    return target


def portable_archive(app: Path, stem: Path) -> Path:
    target = Path(f"{stem}-linux-{platform.machine()}.tar.gz")
    with tarfile.open(target, "w:gz", compresslevel=6) as archive:
        archive.add(app, "cnstudio", filter=_without_owner)
        for name in ("install.sh", "cnstudio.desktop"):
            archive.add(_OURS / name, f"cnstudio/{name}", filter=_without_owner)
    return target


def _in_folder(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _without_owner(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = 0
    member.uname = member.gname = "root"
    return member
