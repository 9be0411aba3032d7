"""A corpus for a screen that cannot be shown without one."""

from contextlib import suppress

from cnstudio.errors import UserError
from cnstudio.reference.file import DEFAULT_CORPUS, STARTER_FOLDER, SUFFIX, corpus_path
from cnstudio.reference.reference import ReferenceCorpus


def corpus_or_starter(name: str) -> tuple[ReferenceCorpus, str]:
    """That one, or else a starter corpus that can be read, with what was wrong."""
    try:
        return ReferenceCorpus(corpus_path(name)), ""
    except UserError as error:
        starters = sorted(path.stem for path in STARTER_FOLDER.glob(f"*{SUFFIX}"))
        for other in (DEFAULT_CORPUS, *starters):
            with suppress(UserError):
                return ReferenceCorpus(corpus_path(other)), str(error)
        raise
