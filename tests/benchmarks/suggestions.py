"""What Other words and Ideas offer on held-out drafts, and how long they take.

python -m tests.benchmarks.suggestions words|ideas [--model NAME] [--count N] [--tuning] > FILE

It prints a line of JSON for each case, to be read and labelled, and the times on standard error.
"""

import argparse
import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

from cnstudio.inference.catalogue import Role, default_model
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.temperature.jobs import FindIdeas
from cnstudio.worker.supervisor import BlockingWorker
from cnstudio.write.jobs import DraftRequest, ScoreDraft
from cnstudio.write.other_words.jobs import FindAlternatives
from tests.benchmarks.suggestion_cases import chosen_word, drafts
from tests.support import STORY


def other_words(worker, draft):
    start, end = chosen_word(draft)
    found = worker.run(FindAlternatives(draft, start))
    return {
        "draft": f"{draft[:start]}[{draft[start:end]}]{draft[end:]}",
        "offered": [each.word for each in found.others],
        "looser": [each.word for each in found.looser],
    }


def ideas(worker, draft, model, seed):
    found = worker.run(FindIdeas(draft, model, seed=seed))
    return {"draft": draft, "offered": found.sentences, "expected": found.expected}


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("kind", choices=["words", "ideas"])
    parser.add_argument("--model", default=default_model(Role.GENERATOR).name)
    parser.add_argument("--count", type=int, default=100, help="stop after so many answers")
    parser.add_argument("--tuning", action="store_true", help="use other drafts")
    options = parser.parse_args()
    seconds, empty = [], 0
    with tempfile.TemporaryDirectory() as folder, BlockingWorker() as worker:
        measurements = Path(folder, "measurements.sqlite")
        worker.run(ScoreDraft(DraftRequest(STORY, 0, DEFAULT_CORPUS, measurements)))  # as in Write
        for number, draft in enumerate(drafts(for_tuning=options.tuning)):
            began = time.perf_counter()
            if options.kind == "words":
                case = other_words(worker, draft)
            else:
                case = ideas(worker, draft, options.model, 100 * number)
            seconds.append(time.perf_counter() - began)
            empty += not case["offered"]
            print(json.dumps(case), flush=True)
            if len(seconds) - empty == options.count:
                break
    print(
        f"Nothing offered for {empty} of {len(seconds)}. Seconds: first {seconds[0]:.2f}, "
        f"median {np.median(seconds):.2f}, slowest of the rest {max(seconds[1:], default=0):.2f}",
        file=sys.stderr,
    )


if __name__ == "__main__":
    main()
