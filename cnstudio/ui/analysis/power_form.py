"""The options of the power calculator."""

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import PlanPower
from cnstudio.analysis.requests import PowerPlan
from cnstudio.analysis.session import Memory
from cnstudio.ui.analysis.fields import AnalysisForm, number_box
from cnstudio.worker.messages import Job


class PowerForm(AnalysisForm):
    needs_data = False

    def __init__(self) -> None:
        super().__init__()
        usual = PowerPlan()
        self.supported, self.unsupported, self.condition = (
            number_box(-5, 5, each, 0.1, 2)
            for each in (usual.supported, usual.unsupported, usual.condition)
        )
        self.correlation = number_box(-0.99, 0.99, usual.correlation, 0.1, 2)
        self.first, self.second = (number_box(2, 100_000, each, 1, 0) for each in usual.sizes)
        self.alpha = number_box(0.001, 0.2, usual.alpha, 0.005, 3)
        self.target = number_box(0.5, 0.99, usual.target, 0.05, 2)
        self.section("ADHD minus controls, in SDs")
        self.field("Supported", self.supported, "Cohen's d between the groups when supported.")
        self.field("Unsupported", self.unsupported, "The same when unsupported.")
        self.section("Supported and unsupported")
        self.field("Difference, in SDs", self.condition, "Over both groups.")
        self.field("Correlation", self.correlation, "Between a participant's two scores.")
        self.section("The study")
        self.field("ADHD group", self.first, "Its complete participants.")
        self.field("Controls", self.second, "Their complete participants.")
        self.field("α", self.alpha, "The level of each two-sided test.")
        self.field("Power wanted", self.target, "The chance of finding a true effect.")

    def job(self, dataset: Dataset, memory: Memory) -> Job | str:
        plan = PowerPlan(
            self.supported.value(),
            self.unsupported.value(),
            self.condition.value(),
            self.correlation.value(),
            (int(self.first.value()), int(self.second.value())),
            self.alpha.value(),
            self.target.value(),
        )
        return PlanPower(plan)
