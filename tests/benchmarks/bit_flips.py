"""What 1,000 seeded flips of one bit do to the draft library.

python -m tests.benchmarks.bit_flips
"""

import tempfile
from pathlib import Path

from tests.write.drafts.flips import flip_bits

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for outcome, count in flip_bits(Path(folder), 1000, seed=1).most_common():
            print(f"{count:5,}  {outcome}")
