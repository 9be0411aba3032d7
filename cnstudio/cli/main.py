"""The command line, as documented in docs/command-line.md."""

from collections.abc import Sequence
from pathlib import Path

from cnstudio import __version__
from cnstudio.batch.results import FAST_DSI, RANKABLE
from cnstudio.cli import corpus, models
from cnstudio.cli.analysis_arguments import define_analyses
from cnstudio.cli.arguments import Add, Parser, define_output, subcommands, with_signed_values
from cnstudio.cli.console import run_command
from cnstudio.cli.diagnostics import diagnostics
from cnstudio.cli.notes import notes
from cnstudio.cli.score import score
from cnstudio.cli.selftest import selftest
from cnstudio.cli.study import define_study
from cnstudio.cli.sweep import sweep
from cnstudio.corpora.listing import OWN_CORPUS
from cnstudio.files.inputs import INPUT_SUFFIXES
from cnstudio.files.tables import USUAL_TEXT_COLUMNS
from cnstudio.metrics.sampling import Cuts
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.temperature.sweep import USUAL_TEMPERATURES, Sweep, list_temperatures


def run_cli(arguments: Sequence[str]) -> int:
    parser = Parser(
        prog="cnstudio",
        usage="cnstudio [FILE] | cnstudio COMMAND ...",
        description="Measure creativity in writing, offline. Without a command, opens the app.",
    )
    parser.add_argument("--version", action="version", version=f"CN Studio {__version__}")
    add = subcommands(parser, "cnstudio")
    _define_score(add("score", score, "score documents, folders, or the rows of tables"))
    _define_notes(add("notes", notes, "list what an editor might query, and what to keep"))
    _define_corpus(subcommands(add("corpus", None, "build, change and share reference corpora")))
    _define_models(subcommands(add("models", None, "prepare, list, add or choose models")))
    summary = "sample and score texts at several temperatures"
    _define_sweep(add("sweep", sweep, summary, "prompt"))
    define_analyses(add)
    define_study(subcommands(add("study", None, "create, merge, score, export or erase a study")))
    summary = "describe this installation, with its log and none of your text"
    define_output(
        add("diagnostics", diagnostics, summary), "a text file (default: standard output)"
    )
    add("selftest", selftest, "check this installation")
    options = vars(parser.parse_args(with_signed_values(arguments)))
    command = options.pop("command")
    return run_command(lambda: command(**options))


def _define_inputs(parser: Parser) -> None:
    kinds = ", ".join(INPUT_SUFFIXES)
    parser.add_argument("files", metavar="FILE", nargs="+", type=Path, help=f"a folder, or {kinds}")
    parser.add_argument(
        "--text-column",
        metavar="NAME",
        help=f"the column that holds the texts (default: {' or '.join(USUAL_TEXT_COLUMNS)})",
    )


def _define_score(parser: Parser) -> None:
    _define_inputs(parser)
    parser.add_argument(
        "--corpus",
        metavar="NAME",
        default=DEFAULT_CORPUS,
        help=f"the reference corpus, or {OWN_CORPUS} for these very texts (default: %(default)s)",
    )
    parser.add_argument(
        "--only", choices=["dsi", FAST_DSI], help="compute DSI alone, exactly or within about 0.001"
    )
    parser.add_argument("--rating-model", metavar="FILE", type=Path, help="one from `rate fit`")
    parser.add_argument("--rank-by", choices=RANKABLE, help="add a column `rank`; 1 is the highest")
    parser.add_argument(
        "--word-vectors",
        metavar="FILE",
        type=Path,
        action="append",
        default=[],
        help="also give DSI from a GloVe or word2vec file; repeat it for several and their mean",
    )
    summary = "a .csv, .tsv, .xlsx or .jsonl file (default: CSV on standard output)"
    define_output(parser, summary)


def _define_notes(parser: Parser) -> None:
    _define_inputs(parser)
    summary = "a .csv, .tsv, .xlsx or .jsonl file, or a .docx copy of one document with comments"
    define_output(parser, f"{summary} (default: CSV on standard output)")


def _define_sweep(parser: Parser) -> None:
    for name, default, summary in (
        ("temperatures", list_temperatures(USUAL_TEMPERATURES), "separated by commas"),
        ("samples", Sweep.samples, "texts at each temperature"),
        ("max-tokens", Sweep.max_tokens, "the most in each text"),
        ("seed", Sweep.seed, "the same seed and settings give the same texts"),
        ("corpus", DEFAULT_CORPUS, "the reference corpus"),
        ("top-k", Cuts.top_k, "0 is off"),
        ("top-p", Cuts.top_p, "1 is off"),
        ("min-p", Cuts.min_p, "0 is off"),
    ):
        described = f"{summary} (default: %(default)s)"
        parser.add_argument(f"--{name}", type=type(default), default=default, help=described)
    parser.add_argument("--model", metavar="NAME", help="any GGUF model of `cnstudio models list`")
    parser.add_argument(
        "--continue",
        dest="continues",
        action="store_true",
        help="PROMPT is a document to go on with",
    )
    parser.add_argument("--refine", action="store_true", help="then sample again near the peak")
    summary = "a table as for `score`, or a .png or .svg figure"
    define_output(parser, summary, several=True)


def _define_corpus(add: Add) -> None:
    for parser in (
        add("build", corpus.build, "build a corpus; run it again to resume", "name"),
        add("add", corpus.add, "add documents to a corpus", "name"),
    ):
        _define_inputs(parser)
        parser.add_argument(
            "--title-column", metavar="NAME", help="the column that names each text"
        )
        parser.add_argument("--date-column", metavar="NAME", help="the column of years or dates")
    add("list", corpus.list_corpora, "list the corpora")
    add("resume", corpus.resume, "go on with a build that was stopped", "name")
    add("recalibrate", corpus.recalibrate, "measure a corpus with the chosen models", "name")
    parser = add("restrict", corpus.restrict, "make a corpus of one period", "name", "new_name")
    parser.add_argument("--from", dest="first", metavar="DATE", default="", help="such as 2015")
    parser.add_argument("--to", dest="last", metavar="DATE", default="", help="which is included")
    add("timeline", corpus.timeline, "give a text's CN against each period", "name", "file")
    parser = add("export", corpus.export, "write a corpus as one .cncorpus file", "name", "file")
    parser.add_argument("--without-text", action="store_true", help="keep only what scoring needs")
    parser = add("import", corpus.import_corpus, "check a .cncorpus file and take it in", "file")
    parser.add_argument("--name", help="default: the file's name")
    add("remove", corpus.remove, "delete a corpus of your own", "name")


def _define_models(add: Add) -> None:
    parser = add("prepare", models.prepare_models, "download and prepare the scoring models")
    parser.add_argument("--all", dest="every", action="store_true", help="and the one that writes")
    add("list", models.list_models, "list the models and verify their checksums")
    summary = "add a GGUF file, a folder of prepared models, or a sentence-transformers encoder"
    parser = add("add", models.add_models, summary, "source")
    parser.add_argument("--prefix", help="what an encoder wants before every text")
    parser.add_argument("--masked", action="store_true", help="as a masked model, such as SciBERT")
    add("use", models.use_model, "choose the model that new corpora are measured with", "name")
    add("remove", models.remove_model, "delete a model that was added", "name")
