"""What the frozen app leaves out of all that PyInstaller finds."""

import re
from pathlib import PurePath

UNWANTED_MODULES = [
    # Optional imports of our dependencies, which a development environment would drag in.
    "_pytest",
    "huggingface_hub",
    "hypothesis",
    "mypy",
    "pytest",
    "sentence_transformers",
    "setuptools",
    "sympy",
    "tkinter",
    "torch",
    "transformers",
    # It links to a library under the GPL.
    "readline",
]

# Linux's other libraries stay the system's, since they must match its drivers, fonts and servers.
SYSTEM_LIBRARIES_KEPT = [
    # Python's and llama.cpp's, whose versions differ between distributions.
    *(f"lib{name}.so*" for name in ("bz2", "crypto", "expat", "ffi", "gomp", "lzma", "sqlite3")),
    *(f"lib{name}.so*" for name in ("ssl", "uuid")),
    # Those of Qt that a desktop may lack, and a user without administrator rights cannot add.
    *(f"libxcb-{name}.so*" for name in ("cursor", "icccm", "image", "keysyms", "render-util")),
    *(f"libxcb-{name}.so*" for name in ("util", "xkb")),
    "libva.so*",
    "libva-drm.so*",
    "libxkbcommon*",
]

# PyInstaller's hooks run at the start of every process, before the window and in each worker. That
# for matplotlib also leaves a temporary folder behind.
_START_HOOKS_KEPT = ("inspect", "multiprocessing", "pkgutil", "pyside6")

_UNWANTED_FILES = re.compile(
    "|".join(
        [
            # Sound is played without FFmpeg.
            r"ffmpeg",
            r"/(lib)?(avcodec|avformat|avutil|swresample|swscale)[-.][^/]*$",
            # These come in through plugins that we never load. The virtual keyboard is GPL only.
            r"Qt6?(Qml|Quick|VirtualKeyboard|Pdf|EglFS)",
            r"(virtualkeyboardplugin|qpdf|qeglfs|qlinuxfb|qminimalegl|qvkkhrdisplay|qvnc)\.",
            r"/plugins/(egldeviceintegrations|generic|networkinformation|tls)/",
            r"/opengl32sw\.dll",
            r"/PySide6/(Qt/)?translations/",
            r"/matplotlib/mpl-data/sample_data/",
            r"/sklearn/datasets/(data|descr|images|tests)/",
            # It names the folder that the app was built in.
            r"/direct_url\.json",
        ]
    ),
    re.IGNORECASE,
)


def runs_at_start(script: str) -> bool:
    hook = script.removeprefix("pyi_rth_")
    return hook == script or hook in _START_HOOKS_KEPT


def is_wanted(destination: str) -> bool:
    return not _UNWANTED_FILES.search(f"/{PurePath(destination).as_posix()}")
