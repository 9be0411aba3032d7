"""The options of the group-by-condition analysis, and of validation."""

from collections import Counter

from PySide6.QtWidgets import QCheckBox

from cnstudio.analysis.cells import fold, natural_order
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import Analyse
from cnstudio.analysis.requests import (
    ALL_JUDGES,
    NO_COLUMN,
    USUAL_MEASURES,
    GroupByCondition,
    Validation,
)
from cnstudio.analysis.session import Memory
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.reports.apa import SCORE_TITLES
from cnstudio.scoring.columns import LEADING_COLUMNS
from cnstudio.scoring.scores import MIN_WORDS
from cnstudio.ui.analysis.fields import AnalysisForm, One, Several, corpus_options, number_box
from cnstudio.worker.messages import Job

_PARTICIPANT = ("participant", "participant_id", "subject", "pid", "id")
_MOST_LEVELS = 100
_CORPUS = "CN is relative to this corpus. Choosing another scores the texts again."


def _levels(dataset: Dataset, column: str) -> list[str]:
    found = {each for each in dataset.labels(column) if each} if column in dataset.columns else ()
    return sorted(found, key=natural_order)[:_MOST_LEVELS]


def own_columns(dataset: Dataset, names: list[str]) -> dict[str, str]:
    """Without our scores, the text, and any name that does not pick out one column."""
    counts = Counter(map(fold, dataset.columns))
    names = [name for name in names if counts[fold(name)] == 1]
    ours = dataset.score_columns().values() if dataset.is_scored else ()
    return {
        name: name for name in names if name and name not in ours and name != dataset.text_column
    }


class _ScoringForm(AnalysisForm):
    def __init__(self) -> None:
        super().__init__()
        self.corpus = One()
        self._dataset = Dataset.of("", [], [])

    def forget_source(self) -> None:
        self.corpus.clear()  # or the last table's would replace this one's own scores

    def show_dataset(self, dataset: Dataset) -> None:
        self._dataset = dataset
        self.corpus.offer(corpus_options(dataset), None if dataset.is_scored else DEFAULT_CORPUS)


class GroupsForm(_ScoringForm):
    def __init__(self) -> None:
        super().__init__()
        self.participant, self.between, self.within = One(), One(), One()
        self.measures, self.covariates, self.factors = Several(""), Several("None"), Several("None")
        self.order, self.adhd, self.supported = One(), One(), One()
        self.averages, self.cuts = QCheckBox(), QCheckBox()
        self.first_words = number_box(MIN_WORDS - 1, 5000, 0, 5, 0)
        self.first_words.setSpecialValueText("Automatic")
        self.cuts.setChecked(True)
        self.cuts.toggled.connect(self.first_words.setEnabled)
        self.section("Design")
        self.field("Participant", self.participant, "Who wrote each row.")
        self.field("Group", self.between, "The factor between participants.")
        self.field("Condition", self.within, "The factor within participants.")
        further = "Such as visit or arm. The data show whether each is within participants."
        self.field("Further factors", self.factors, further)
        self.field("Measures", self.measures, "Each gets an ANOVA of its own.")
        self.field("Covariates", self.covariates, "One number or category for each participant.")
        self.field("Corpus", self.corpus, _CORPUS)
        self.field("Average repeated rows", self.averages, "For several texts in one condition.")
        self.section("The paper's predictions")
        self.field("ADHD group", self.adhd, "The group that the predictions are about.")
        self.field("Supported", self.supported, "The quiet, untimed condition.")
        self.section("Checks")
        self.field("Order", self.order, "Each participant's order, or each trial's position.")
        self.field("Test again on the first words", self.cuts, "Timed texts are shorter.")
        self.field("Words", self.first_words, "Automatic is about the shortest text's length.")
        for box in (self.between, self.within):
            box.activated.connect(self._offer_levels)

    def show_dataset(self, dataset: Dataset) -> None:
        has_same_factors = dataset.study_factors() == self._dataset.study_factors()
        super().show_dataset(dataset)
        own = own_columns(dataset, dataset.columns)
        further = [name for name in dataset.study_factors() if name != "condition"]
        none = {"(None)": NO_COLUMN} if own else {}
        self.participant.offer_columns(list(own), "Choose…", _PARTICIPANT)
        self.between.offer_columns(list(own), "Choose…", ("group", "diagnosis"), **none)
        self.within.offer_columns(list(own), "Choose…", ("condition",), **none)
        self.factors.offer(own, None if has_same_factors else further)
        self.order.offer_columns(list(own), "None", ("order", "position"))
        columns, numbers = dataset.score_columns(), own_columns(dataset, dataset.number_columns())
        computable = LEADING_COLUMNS if dataset.text_column else ()
        scores = {
            title: columns.get(name, name) if dataset.is_scored else name
            for name, title in SCORE_TITLES.items()
            if name in (columns if dataset.is_scored else computable)
            if dataset.is_scored or not dataset.has(name)
        }
        usual = [
            SCORE_TITLES[each] for each in USUAL_MEASURES if each in columns or dataset.text_column
        ]
        self.measures.blank = ", ".join(usual) or "Choose…"
        if len(usual) == len(USUAL_MEASURES):
            self.measures.blank = "CN, S, Δ, guarded CN, DSI"
        self.measures.offer(scores | numbers)
        self.covariates.offer(own)
        self.rows.setRowVisible(self.averages, not dataset.frozen)
        for field in (self.corpus, self.cuts, self.first_words):
            self.rows.setRowVisible(field, bool(dataset.text_column))
        self._offer_levels()

    def job(self, dataset: Dataset, memory: Memory) -> Job | str:
        design = (self.participant.value, self.between.value, self.within.value)
        if not all(design):
            return (
                "Choose the columns that give each row's participant, group and condition.\n\n"
                "The table needs one row for each participant in each condition."
            )
        words = int(self.first_words.value())
        request = GroupByCondition(
            *design,
            measures=self.measures.value,
            covariates=self.covariates.value,
            order=self.order.value,
            averages=self.averages.isChecked(),
            adhd=self.adhd.value,
            supported=self.supported.value,
            first_words=(words if words >= MIN_WORDS else None) if self.cuts.isChecked() else 0,
            corpus=self.corpus.value,
            factors=tuple(each for each in self.factors.value if each not in design),
        )
        return Analyse(dataset, request, memory)

    def _offer_levels(self) -> None:
        for box, column in ((self.adhd, self.between), (self.supported, self.within)):
            box.offer_columns(_levels(self._dataset, column.value), "Automatic")


class ValidationForm(_ScoringForm):
    def __init__(self) -> None:
        super().__init__()
        self.criteria, self.scores = Several("Choose…"), Several("None")
        self.covariates, self.also, self.strata = (Several("None") for _ in range(3))
        self.only, self.group, self.participant, self.prompt = (One() for _ in range(4))
        self.where, self.equals = One(), One()
        self.lexical, self.logarithm, self.extremes, self.length = (QCheckBox() for _ in range(4))
        self.lexical.setChecked(True)
        self.only.offer({"All": None, "DSI alone": "dsi", "None": "columns"})
        self.section("Criterion")
        self.field("Ratings", self.criteria, "Or citations. Several columns are raters, averaged.")
        self.field("Rank within", self.strata, "For citations: such as venue and year.")
        self.field("Take the logarithm", self.logarithm, "Of 1 + the criterion, for counts.")
        self.field("Only the top and bottom tenths", self.extremes, "As in Experiment 1.")
        self.field("Further ratings", self.also, "Such as novelty, or the Torrance scales.")
        self.section("Scores")
        self.field("Our scores", self.only, "Which of CN Studio's scores to give the texts.")
        self.field("Corpus", self.corpus, _CORPUS)
        self.field("Your scores", self.scores, "Columns to validate beside ours.")
        self.field("Covariates", self.covariates, "Predictors that a score must add to.")
        lexical = "Word count, frequency, readability and MTLD, as covariates."
        self.field("Also length and vocabulary", self.lexical, lexical)
        self.field("Analyse text length (takes minutes)", self.length, "The DSI paper's Study 5.")
        self.section("Sample")
        self.field("Compare groups", self.group, "Whether the scores are as valid in each.")
        self.field("Participant", self.participant, "Where people wrote several texts each.")
        self.field("Prompt", self.prompt, "For ω and the latent correlation.")
        self.field("Only rows where", self.where, "To analyse a part of the table.")
        self.field("Is", self.equals, "The value that those rows have.")
        self.where.activated.connect(self._offer_values)

    def show_dataset(self, dataset: Dataset) -> None:
        super().show_dataset(dataset)
        own = own_columns(dataset, dataset.columns)
        numbers = own_columns(dataset, dataset.number_columns())
        scales = {scale + ALL_JUDGES: scale + ALL_JUDGES for scale in dataset.raters}
        for several in (self.criteria, self.also):
            several.offer(scales | numbers)
        self.scores.offer(numbers)
        for several in (self.covariates, self.strata):
            several.offer(own)
        self.group.offer_columns(list(own), "None", ("group",) if dataset.frozen else ())
        self.participant.offer_columns(list(own), "None", ("participant",))
        self.prompt.offer_columns(list(own), "None")
        self.where.offer_columns(list(own), "All rows")
        for field in (self.only, self.corpus, self.lexical, self.length):
            self.rows.setRowVisible(field, bool(dataset.text_column))
        self._offer_values()

    def job(self, dataset: Dataset, memory: Memory) -> Job | str:
        if not self.criteria.value:
            return (
                "Choose the ratings or citations to test the scores against.\n\n"
                "Tick one column for each rater. To collect ratings, go to Blind rating."
            )
        request = Validation(
            self.criteria.value,
            scores=self.scores.value,
            covariates=self.covariates.value,
            lexical=self.lexical.isChecked(),
            also=self.also.value,
            where=((self.where.value, self.equals.value),) if self.equals.value else (),
            logarithm=self.logarithm.isChecked(),
            strata=self.strata.value,
            extremes=self.extremes.isChecked(),
            group=self.group.value,
            participant=self.participant.value,
            prompt=self.prompt.value,
            length=self.length.isChecked() and bool(dataset.text_column),
            only=self.only.value if dataset.text_column else None,
            corpus=self.corpus.value,
        )
        return Analyse(dataset, request, memory)

    def _offer_values(self) -> None:
        self.equals.offer({each: each for each in _levels(self._dataset, self.where.value)})
        self.rows.setRowVisible(self.equals, bool(self.where.value))
