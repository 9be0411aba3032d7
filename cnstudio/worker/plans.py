"""Work of several jobs, written once for the window, the command line and Python."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import dataclass
from typing import Any, TypeVar

from cnstudio.errors import UserError
from cnstudio.progress import quietly
from cnstudio.worker.messages import Job
from cnstudio.worker.state import WorkerState

T = TypeVar("T")

# A plan runs in the worker's owner. It yields a job, and is sent the result or thrown the error.
# Anything else that it yields is an update. Closing it cancels it.
Plan = Generator[object, Any, T]


@dataclass(frozen=True)
class _WithoutUpdates:
    job: Job

    def run(self, state: WorkerState) -> Generator[None, None, object]:
        return quietly(self.job.run(state))


def result_of(job: Job, *, with_updates: bool = True) -> Plan[Any]:
    return (yield job if with_updates else _WithoutUpdates(job))


def carry_out(
    work: Job | Plan[Any],
    steps_of: Callable[[Job], Generator[object, None, object]],
    on_update: Callable[[Any], object],
) -> Any:
    """Waits for the result. `steps_of` runs a job, in this process or in another."""
    with closing(result_of(work) if isinstance(work, Job) else work) as plan:
        outcome = None
        while True:
            try:
                step = resume(plan, outcome)
            except StopIteration as end:
                return end.value
            if isinstance(step, Job):
                outcome = _outcome(steps_of(step), on_update)
            else:
                outcome = None
                on_update(step)


def resume(plan: Plan[Any], outcome: object) -> object:
    """Its next job or update, given its last job's result or error."""
    return plan.throw(outcome) if isinstance(outcome, UserError) else plan.send(outcome)


def _outcome(steps: Generator[object, None, object], on_update: Callable[[Any], object]) -> object:
    with closing(steps):
        try:
            while True:
                if (update := next(steps)) is not None:
                    on_update(update)
        except StopIteration as end:
            return end.value
        except UserError as error:
            return error
