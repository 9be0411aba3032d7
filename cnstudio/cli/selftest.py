"""`cnstudio selftest`: check an installation end to end, leaving the user's drafts alone."""

import random
import tempfile
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from pathlib import Path

from cnstudio.cli.console import print_row, say
from cnstudio.corpus.file import DEFAULT_CORPUS
from cnstudio.drafts.library import Library
from cnstudio.errors import UserError
from cnstudio.files.documents import read_document, write_document
from cnstudio.files.export import export_table
from cnstudio.files.tables import read_table
from cnstudio.inference import prepared
from cnstudio.inference.catalogue import scoring_models
from cnstudio.jobs.tasks import ScoreText
from cnstudio.jobs.worker import BlockingWorker
from cnstudio.locations import SAMPLE_STORY
from cnstudio.scoring.scores import SENSELESS, Scores, Verdict

# The sample story under transformers in fp32: all of BERT-large, and SmolLM2-135M unquantised.
SAMPLE_DSI = 0.834401
SAMPLE_PERPLEXITY = 41.57
_DSI_TOLERANCE = 0.0001
_PERPLEXITY_TOLERANCE = 0.05

_Score = Callable[[str], Scores]


def selftest() -> int:
    story = read_document(SAMPLE_STORY)
    failed = False
    print_row(["check", "result", "detail"])
    with BlockingWorker() as worker:
        score = cache(lambda text: worker.run(ScoreText(text, DEFAULT_CORPUS)))
        checks: dict[str, Callable[[], str]] = {
            "drafts": partial(_drafts, story),
            "files": partial(_files, story),
            "models": _models,
            "dsi": partial(_dsi, score, story),
            "perplexity": partial(_perplexity, score, story),
            "guard": partial(_guard, score, story),
        }
        for name, check in checks.items():
            try:
                print_row([name, "ok", check()])
            except UserError as error:
                print_row([name, "failed", str(error)])
                say(f"cnstudio: the self-test failed. {error}")
                failed = True
                break
    return int(failed)


def _expect(holds: bool, finding: str) -> str:
    if not holds:
        raise UserError(f"Unexpected result: {finding}. Install CN Studio again.")
    return finding


def _drafts(story: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        with closing(Library(Path(folder))) as library:
            library.create(story)
        with closing(Library(Path(folder))) as library:
            kept = library.latest().body
    return _expect(kept == story, f"{len(kept)} of {len(story)} characters saved and read back")


def _files(story: str) -> str:
    with tempfile.TemporaryDirectory() as folder:
        document, table = Path(folder, "story.docx"), Path(folder, "stories.xlsx")
        write_document(document, story)
        export_table(table, ["text"], [[story]])
        kept = [read_document(document), *read_table(table).texts].count(story)
    return _expect(kept == 2, f"{kept} of 2 files written and read back")


def _models() -> str:
    for spec in scoring_models():
        prepared.require(spec, thorough=True)
    return f"the checksums of {len(scoring_models())} models match"


def _dsi(score: _Score, story: str) -> str:
    dsi = score(story).dsi
    holds = dsi is not None and abs(dsi - SAMPLE_DSI) <= _DSI_TOLERANCE
    return _expect(holds, f"DSI {dsi:.6f} against the reference's {SAMPLE_DSI}")


def _perplexity(score: _Score, story: str) -> str:
    found = score(story).perplexity
    holds = found is not None and abs(found / SAMPLE_PERPLEXITY - 1) <= _PERPLEXITY_TOLERANCE
    return _expect(holds, f"perplexity {found:.2f} against the reference's {SAMPLE_PERPLEXITY}")


def _guard(score: _Score, story: str) -> str:
    words = story.split()
    random.Random(0).shuffle(words)
    intact, shuffled = score(story).verdict, score(" ".join(words)).verdict
    holds = intact not in (None, *SENSELESS) and shuffled is Verdict.NOISE
    return _expect(holds, f"the sample story is {intact} and its shuffled words are {shuffled}")
