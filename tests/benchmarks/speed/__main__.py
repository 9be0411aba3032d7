"""The product and its peers, side by side.

python -m tests.benchmarks.speed [PART...]
"""

import argparse
import importlib
import os
import subprocess
import sys
import tempfile

PARTS = (
    *("batches", "peers", "start", "live", "long", "notes", "busy", "memory", "growth"),
    *("keys", "actions", "study", "commands"),
)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(PARTS))
    parts = parser.parse_args().parts or PARTS
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part named {unknown.pop()}")
    if len(parts) > 1:  # a process each, so that no part carries another's memory or threads
        for part in parts:
            subprocess.run([sys.executable, "-m", __package__, part], check=True)
        return
    with tempfile.TemporaryDirectory() as home:
        os.environ["CNSTUDIO_HOME"] = home
        importlib.import_module("cnstudio.ui")  # before Qt, as in the app
        importlib.import_module(f"{__package__}.{parts[0]}").main()


if __name__ == "__main__":
    main()
