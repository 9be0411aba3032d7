"""Runs before the frozen app, so that a browser or file manager that it opens is not given our
libraries. The loader has read the path by now."""

import os

if (original := os.environ.pop("LD_LIBRARY_PATH_ORIG", None)) is None:
    os.environ.pop("LD_LIBRARY_PATH", None)
else:
    os.environ["LD_LIBRARY_PATH"] = original
# Our own worker then sets the path for itself.
os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"
