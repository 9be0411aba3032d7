"""The sentences of a methods section that say where the scores came from."""

from collections.abc import Collection
from contextlib import suppress
from platform import python_version

from cnstudio import __version__
from cnstudio.analysis.cells import tidy
from cnstudio.analysis.dataset import Dataset
from cnstudio.corpora.listing import summarise
from cnstudio.errors import UserError
from cnstudio.inference.installed import installed_models, is_masked
from cnstudio.metrics.cn import NEIGHBOURS
from cnstudio.reference.file import corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.formulas import EARLIER_METHODS

CAUTION = (
    "DSI is validated on short English stories, and CN and guarded CN are experimental. "
    "No score is a diagnosis, or fit for a high-stakes decision."
)
SOURCES = (
    "The measures are from Johnson et al. (2023), Behavior Research Methods, 55, and from "
    "Thorarinson and Hensgen (2026), Coherent Novelty: Extending Perplexity-Based Creativity "
    "Metrics with Coherence Operators."
)


def scoring_methods(dataset: Dataset, used: Collection[str]) -> str:
    """`used` holds the scores that the report is about."""
    provenance = dataset.provenance()
    if provenance is None or not used:
        return "The measures were taken from the table, which does not say how they were made."
    titles = {model.identity: model.title for model in installed_models()}
    models = [
        f"{tidy(titles[each])} ({each})" if each in titles else each
        for each in provenance.models.split()
    ]
    sentences = [f"Texts were scored with CN Studio (method version: {provenance.method})."]
    if provenance.corpus and set(used) - {"dsi", "words"}:
        pseudo = "Pseudo-perplexity (Salazar et al., 2020), sentence by sentence,"
        perplexity = pseudo if is_masked(provenance.models) else "Perplexity"
        sentences.append(
            "Coherent Novelty (CN; Thorarinson & Hensgen, 2026) is surprise S times σ(Δ), where Δ "
            f"is likeness to a reference corpus, from the {NEIGHBOURS} nearest passages. "
            f"{perplexity} came from {models[0]}, and embeddings from {' '.join(models[1:-1])}. "
            f"The corpus was {_corpus(provenance.corpus)}."
        )
    if "guarded_cn" in used and provenance.corpus:
        sentences.append(
            "Guarded CN, which is CN Studio's own variant, replaces S with the rank of a text's "
            "surprise among reference texts of its length, and discounts typos and nonsense."
            if provenance.method == EARLIER_METHODS[0]
            else "Guarded CN, which is CN Studio's own variant, is the rank of a text's surprise "
            "among reference texts of its length, times the share of it that makes sense. "
            "Mistakes, names, stock phrases and showy words earn no surprise."
        )
        if provenance.method not in EARLIER_METHODS[:2]:
            sentences.append(
                "It is marked down for the flaws that a linear model finds in the text's mean "
                "BERT vector, fitted to editors' marks and to simulated mistakes and clichés."
            )
    if "dsi" in used and models:
        sentences.append(
            "Divergent Semantic Integration (DSI; Johnson et al., 2023) is the mean cosine "
            f"distance among the word vectors of layers 6 and 7, from {models[-1]}."
        )
    if "predicted_rating" in used:
        bases = dataset.labels(column) if (column := dataset.last_named("rating_basis")) else []
        named = ", ".join(sorted({each for each in bases if each and "@" in each}))
        sentences.append(
            f"The predicted rating is from a regression{f' ({named})' if named else ''}, and is "
            "flattered on any texts that it was fitted to. CN Studio's own was fitted to Study 1 "
            "of Johnson et al."
        )
    return " ".join(sentences)


def software() -> str:
    import scipy
    import statsmodels

    return (
        f"Analyses were run in CN Studio {__version__} (Python {python_version()}, "
        f"SciPy {scipy.__version__}, statsmodels {statsmodels.__version__})."
    )


def _corpus(identity: str) -> str:
    with suppress(UserError):  # it need not be on this computer
        corpus = ReferenceCorpus(corpus_path(identity.rpartition("@")[0]))
        if corpus.identity == identity:
            summary = summarise(corpus.path)
            return (
                f"{identity}: {tidy(corpus.description)} ({summary.documents:,} documents, "
                f"calibrated on {summary.sampled:,}; mean perplexity "
                f"{corpus.perplexity_base:.1f}, 99th percentile {corpus.perplexity_ceiling:.1f})"
            )
    return identity
