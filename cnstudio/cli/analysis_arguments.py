"""The arguments of `cnstudio analyze`, `validate`, `rate` and `power`."""

from pathlib import Path

from cnstudio.analysis.rating.scales import POINTS, QUESTIONS, USUAL_POINTS
from cnstudio.analysis.requests import GroupByCondition, PowerPlan
from cnstudio.cli import analysis, rating
from cnstudio.cli.arguments import Add, Parser, define_codes, define_output, subcommands
from cnstudio.reference.file import DEFAULT_CORPUS


def define_analyses(add: Add) -> None:
    summary = "run the group-by-condition ANOVA on a table or a study"
    _define_analyze(add("analyze", analysis.analyze, summary, "file"))
    summary = "test the scores against ratings or citations"
    _define_validate(add("validate", analysis.validate, summary, "file"))
    _define_rate(subcommands(add("rate", None, "have judges rate texts, and predict the rest")))
    _define_power(add("power", analysis.power, "plan the size of a group-by-condition study"))


def _define_analyze(parser: Parser) -> None:
    for name, summary in (
        ("participant", "who wrote each row"),
        ("between", "each participant's group, or none"),
        ("within", "each row's condition, or none"),
    ):
        default, described = getattr(GroupByCondition, name), f"{summary} (default: %(default)s)"
        parser.add_argument(f"--{name}", metavar="COL", default=default, help=described)
    _columns(parser, "--measure", "measures", "default: CN, S, Δ, guarded CN and DSI")
    _columns(parser, "--covariate", "covariates", "one number or category for each participant")
    option = parser.add_argument
    summary = "further factors, between or within participants, or none (default: a study's own)"
    option("--factor", dest="factors", metavar="COL", nargs="+", action="extend", help=summary)
    option("--order", metavar="COL", help="the order of conditions, or each trial's position")
    option("--average", dest="averages", action="store_true", help="a condition's repeated rows")
    option("--adhd", metavar="GROUP", default="", help="for the paper's predictions")
    option("--supported", metavar="CONDITION", default="", help="likewise")
    option("--first-words", metavar="N", type=int, help="test again on each text's first N words")
    _define_scoring(parser)


def _define_validate(parser: Parser) -> None:
    summary = "ratings or citations; several columns are raters, and are averaged"
    _columns(parser, "--criterion", "criteria", summary, required=True)
    _columns(parser, "--score", "scores", "the table's own scores, to validate too")
    _columns(parser, "--covariate", "covariates", "further predictors that a score must beat")
    _columns(parser, "--also", "also", "further ratings to correlate with, such as Torrance's")
    _columns(
        parser, "--strata", "strata", "rank the criterion within these, such as venue and year"
    )
    option = parser.add_argument
    option("--where", metavar="COL=VALUE", action="append", default=[], help="only these rows")
    option("--log", dest="logarithm", action="store_true", help="use log(1 + criterion)")
    option("--extremes", action="store_true", help="only the top and bottom tenths")
    option("--no-lexical", dest="lexical", action="store_false", help="only your own covariates")
    option("--group", metavar="COL", default="", help="compare validity between these groups")
    option("--participant", metavar="COL", help="who wrote each text (default: participant)")
    option("--prompt", metavar="COL", default="", help="for ω and the latent correlation")
    option("--length", action="store_true", help="add the text-length analysis; takes minutes")
    option("--only", choices=["dsi", "columns"], help="DSI alone, or no model at all")
    _define_scoring(parser)


def _define_rate(add: Add) -> None:
    sheet = add("sheet", rating.sheet, "write a judge's shuffled, recoded sheet", "file")
    sheet.add_argument("--judge", metavar="NAME", required=True)
    sheet.add_argument("--points", type=int, choices=POINTS, default=USUAL_POINTS)
    scales = sheet.add_mutually_exclusive_group()
    scales.add_argument("--torrance", action="store_true", help="add the four Torrance scales")
    scales.add_argument("--scale", choices=QUESTIONS, help="ask for this one alone")
    summary = "only N texts that this judge has yet to rate, for a rating model to learn from"
    sheet.add_argument("--next", dest="count", metavar="N", type=int, help=summary)
    define_output(sheet, "the sheet, as .xlsx or .csv", required=True)
    read = add("read", rating.read, "take in sheets that judges have filled in", "file")
    read.add_argument("sheets", metavar="SHEET", nargs="+", type=Path)
    agreement = add("agreement", rating.agreement, "give the judges' ICC for each scale", "file")
    _define_outputs(agreement)
    export = add("export", rating.export, "give the table with its ratings", "file")
    define_output(export, "a table as for `score` (default: CSV on standard output)")
    remove = add("remove", rating.remove, "delete one judge's ratings", "file")
    remove.add_argument("--judge", metavar="NAME", required=True)
    fit = add("fit", rating.fit, "fit a rating model to the rated texts, and test it", "file")
    define_output(fit, "the model, as a .cnrating file")
    predict = add(
        "predict", rating.predict, "fit one, and predict the other texts' ratings", "file"
    )
    define_output(predict, "the table with predictions (default: CSV on standard output)")
    for parser in (fit, predict):
        _define_fit(parser)
    for parser in (sheet, read, agreement, export, remove, fit, predict):
        _define_text_column(parser)


def _define_fit(parser: Parser) -> None:
    summary = "the ratings to learn; several columns are raters, and are averaged"
    _columns(parser, "--criterion", "criteria", summary, required=True)
    option = parser.add_argument
    summary = "who wrote each text; their texts are held out together (default: participant)"
    option("--participant", metavar="COL", help=summary)
    option("--prompt", metavar="COL", help="also test on each prompt, unseen (default: prompt)")
    option("--group", metavar="COL", default="", help="compare validity between these groups")
    option(
        "--where", metavar="COL=VALUE", action="append", default=[], help="learn from these rows"
    )
    define_codes(parser)
    option(
        "--report", metavar="FOLDER", type=Path, help="a new folder for the report and the model"
    )


def _define_power(parser: Parser) -> None:
    for name, summary in (
        ("supported", "the first group minus the second when supported, in SDs"),
        ("unsupported", "the same when unsupported"),
        ("condition", "supported minus unsupported, over both groups"),
        ("correlation", "between a participant's two scores"),
        ("alpha", "the level of each test"),
        ("target", "the power wanted"),
    ):
        default, described = getattr(PowerPlan, name), f"{summary} (default: %(default)s)"
        parser.add_argument(f"--{name}", metavar="X", type=float, default=default, help=described)
    described = "of each group (default: 30)"
    parser.add_argument("--sizes", metavar="N", nargs="+", type=int, default=[30], help=described)
    _define_outputs(parser)


def _columns(parser: Parser, flag: str, name: str, summary: str, required: bool = False) -> None:
    parser.add_argument(
        flag,
        dest=name,
        metavar="COL",
        nargs="+",
        action="extend",
        default=[],
        required=required,
        help=summary,
    )


def _define_text_column(parser: Parser) -> None:
    parser.add_argument("--text-column", metavar="NAME", help="default: the one that holds prose")


def _define_scoring(parser: Parser) -> None:
    _define_text_column(parser)
    define_codes(parser)
    summary = f"score the texts with it (default: the table's own scores, or else {DEFAULT_CORPUS})"
    parser.add_argument("--corpus", metavar="NAME", help=summary)
    _define_outputs(parser)


def _define_outputs(parser: Parser) -> None:
    summary = "the table as for `score`, or the report as .html or .docx"
    define_output(parser, summary, several=True)
    summary = "a new folder for the whole report: HTML, Word, figures, data and an R script"
    parser.add_argument("--report", metavar="FOLDER", type=Path, help=summary)
