"""`cnstudio selftest`: check an installation end to end, leaving the user's drafts alone."""

import random
import tempfile
from collections.abc import Callable, Generator
from functools import cache, partial
from pathlib import Path

from cnstudio.cli import selftest_features as features
from cnstudio.cli.console import print_row, say
from cnstudio.cli.selftest_features import expect
from cnstudio.errors import UserError
from cnstudio.files.documents import read_document
from cnstudio.inference import prepared
from cnstudio.inference.catalogue import SCORING_ROLES, Role, catalogue, default_model
from cnstudio.locations import SAMPLE_STORY
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.scoring.jobs import ScoreText, Scoring
from cnstudio.scoring.scores import SENSELESS, Scores, Verdict
from cnstudio.worker.state import WorkerState
from cnstudio.worker.supervisor import BlockingWorker
from cnstudio.write.note_table import notes_on
from cnstudio.write.notes.results import FAULTS

# The sample story under transformers in fp32: all of BERT-large, and SmolLM2-135M unquantised.
SAMPLE_DSI = 0.834401
SAMPLE_PERPLEXITY = 41.57
_DSI_TOLERANCE = 0.0001
_PERPLEXITY_TOLERANCE = 0.05
_STOCK_PHRASES = (
    "Marit opened the letter on the stairs. Her heart skipped a beat, and a shiver ran down her "
    "spine. She took a deep breath and let out a sigh of relief."
)

_Score = Callable[[str], Scores]


def selftest() -> int:
    """It stops at the first failure. What needs no model comes first, for a study's laptop."""
    story = read_document(SAMPLE_STORY)
    print_row(["check", "result", "detail"])
    with BlockingWorker() as worker:
        score = cache(lambda text: worker.run(ScoreText(text, Scoring(DEFAULT_CORPUS))))
        checks: dict[str, Callable[[], str]] = {
            "drafts": partial(_in_a_folder, partial(features.drafts, story)),
            "files": partial(_in_a_folder, partial(features.files, story)),
            "comments": partial(_in_a_folder, partial(features.comments, story)),
            "study": partial(_in_a_folder, partial(features.study, story)),
            "sound": partial(_in_a_folder, features.sound),
            "volume": features.volume,
            "languages": partial(features.languages, story),
            "spelling": features.spelling,
            "thesaurus": features.thesaurus,
            "analysis": partial(features.analysis, worker),
            "modules": partial(worker.run, features.ImportEverything()),
            "window": partial(_in_a_folder, features.window),
            "models": _models,
            "dsi": partial(_dsi, score, story),
            "perplexity": partial(_perplexity, score, story),
            "processor": partial(worker.run, _RunKernels()),
            "guard": partial(_guard, score, story),
            "rating": partial(_rating, score, story),
            "notes": partial(_notes, worker),
        }
        for name, check in checks.items():
            try:
                print_row([name, "ok", check()])
            except UserError as error:
                print_row([name, "failed", str(error)])
                say(f"cnstudio: the self-test failed. {error}")
                return 1
    return 0


def _in_a_folder(check: Callable[[Path], str]) -> str:
    # Named as many users' folders are. Windows may hold on to the files of an ended process.
    with tempfile.TemporaryDirectory(prefix="cnstudio é 字 ", ignore_cleanup_errors=True) as folder:
        return check(Path(folder))


def _models() -> str:
    """The one that writes is fetched on first use, and so may be missing."""
    specs = [
        spec
        for spec in catalogue()
        if spec.role in SCORING_ROLES or prepared.model_state(spec) is not prepared.State.MISSING
    ]
    for spec in specs:
        prepared.require(spec)
    return f"the checksums of {len(specs)} models match"


class _RunKernels:
    def run(self, state: WorkerState) -> Generator[None, None, str]:
        from cnstudio.inference import llama  # for the worker alone

        yield
        model = llama.Model(prepared.require(default_model(Role.LANGUAGE)) / prepared.GGUF_FILE)
        context = llama.Context(model, llama.BATCH_TOKENS)  # it owns the logits
        logits = context.decode(model.tokenise("Once upon a"), 0)
        word = model.token_bytes(int(logits[-1].argmax())).decode(errors="replace").strip()
        expect(word == "time", f"llama.cpp follows 'Once upon a' with '{word}'")
        found = llama.kernel_features()
        is_fallback = "SSSE3" in found and "AVX2" not in found
        warning = ". Without AVX2 the models run more slowly" if is_fallback else ""
        return f"llama.cpp ran with {' '.join(found)}{warning}"


def _dsi(score: _Score, story: str) -> str:
    dsi = score(story).dsi
    holds = dsi is not None and abs(dsi - SAMPLE_DSI) <= _DSI_TOLERANCE
    return expect(holds, f"DSI {dsi:.6f} against the reference's {SAMPLE_DSI}")


def _perplexity(score: _Score, story: str) -> str:
    found = score(story).perplexity
    holds = found is not None and abs(found / SAMPLE_PERPLEXITY - 1) <= _PERPLEXITY_TOLERANCE
    return expect(holds, f"perplexity {found:.2f} against the reference's {SAMPLE_PERPLEXITY}")


def _guard(score: _Score, story: str) -> str:
    words = story.split()
    random.Random(0).shuffle(words)
    intact, shuffled = score(story).verdict, score(" ".join(words)).verdict
    holds = intact not in (None, *SENSELESS) and shuffled is Verdict.NOISE
    return expect(holds, f"the sample story is {intact} and its shuffled words are {shuffled}")


def _rating(score: _Score, story: str) -> str:
    opening = "\u2029".join(story.split("\u2029")[:2])  # the whole is too long to be rated
    found = score(opening).predicted_rating
    shown = "missing" if found is None else f"{found:.1f}"
    return expect(found is not None, f"the predicted rating of the sample's opening is {shown}")


def _notes(worker: BlockingWorker) -> str:
    (notes,) = worker.run(notes_on([_STOCK_PHRASES]))
    found = sum(note.kind in FAULTS for note in notes)
    return expect(found > 0, f"a passage full of stock phrases gets notes: {found}")
