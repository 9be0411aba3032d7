"""Several pieces of stepwise work at once, each with a core for its runs of the models.

Only those runs leave the calling thread, so caches and databases need no locks. No run's result
depends on the core that it had, or on how many.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, suppress
from contextvars import ContextVar, copy_context
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from cnstudio.inference.cores import idle_threads, usable_cores
from cnstudio.progress import Progress, Steps, quietly

T = TypeVar("T")
U = TypeVar("U")

_LONGEST_WAIT_SECONDS = 0.01  # then the worker looks for a key again


@dataclass(eq=False)
class _Share:
    """One piece of work, and its part of the computer."""

    pool: ThreadPoolExecutor
    place: int
    work: Generator[Any, None, Any]
    kept: dict[object, Any] | None
    cores: int = 1
    threads: int = 1
    awaited: set[Future[Any]] = field(default_factory=set)

    @property
    def can_go_on(self) -> bool:
        return not self.awaited or any(run.done() for run in self.awaited)

    def step(self) -> Any:
        self.awaited = set()
        before = _share.set(self)
        try:
            return next(self.work)
        finally:
            _share.reset(before)

    def stop(self) -> None:
        """A run that has begun is taken in, or quick typing could drop the same one for ever."""
        if self.awaited:
            wait(self.awaited)
            with suppress(Exception):
                self.step()
        self.work.close()


_share: ContextVar[_Share | None] = ContextVar("share", default=None)
_running: set[Future[Any]] = set()


def side_by_side(works: Sequence[Generator[U, None, T]]) -> Generator[U | None, None, list[T]]:
    """The results in order. While it is paused, only the runs that have begun go on."""
    if len(works) < 2:
        return [(yield from works[0])] if works else []
    outer, every_core = _share.get(), usable_cores()
    waiting, going, results = deque(enumerate(works)), deque[_Share](), {}
    unused = [outer.kept if outer else None]
    with ExitStack() as stack:
        pool = outer.pool if outer else stack.enter_context(ThreadPoolExecutor(every_core))
        stack.callback(_stop, going)
        while waiting or going:
            cores = outer.cores if outer else every_core
            while waiting and len(going) < cores:
                going.append(_Share(pool, *waiting.popleft(), unused.pop() if unused else {}))
            share = next((each for each in going if each.can_go_on), None)
            if share is None:
                yield from _waiting_for({run for each in going for run in each.awaited})
                continue
            share.cores = max(cores // len(going), 1)
            going.remove(share)
            try:
                update = share.step()
            except StopIteration as end:
                results[share.place] = end.value
                unused.append(share.kept)
            else:
                going.append(share)
                if update is not None or not share.awaited:
                    yield update
    return [results[place] for place in range(len(works))]


def in_turn(works: Sequence[Generator[U, None, T]]) -> Generator[U | None, None, list[T]]:
    """The same, but one after another, each with all the cores."""
    results = []
    for work in works:
        results.append((yield from work))
    return results


def counting(works: Sequence[Generator[object, None, T]], begun: Progress) -> Steps[list[T]]:
    """The same, reporting only how many are done, from `begun` on."""
    done = begun.done

    def counted(work: Generator[object, None, T]) -> Steps[T]:
        nonlocal done
        result = yield from quietly(work)
        done += 1
        yield replace(begun, done=done)
        return result

    yield begun
    return (yield from side_by_side([counted(work) for work in works]))


def on_a_core(run: Callable[[], T]) -> Generator[None, None, T]:
    """`run` must be safe on another thread, and spend its time outside Python."""
    share = _share.get()
    if share is None:
        return run()
    yield  # so that work which has been stopped begins no run
    share.threads = min(share.cores, _spare_threads())
    future = share.pool.submit(copy_context().run, run)
    _running.add(future)
    future.add_done_callback(_running.discard)
    yield from _waiting_for({future})
    return future.result()


def threads_now() -> int:
    """For a run whose threads go in lockstep, and so crawl if any of them has to share a core."""
    share = _share.get()
    return share.threads if share else _spare_threads()


def own_copy(key: object, make: Callable[[], T]) -> T | None:
    """Of something that cannot be shared, until the work ends. None if the original is free."""
    share = _share.get()
    if share is None or share.kept is None:
        return None
    if key not in share.kept:
        share.kept[key] = make()
    copy: T = share.kept[key]
    return copy


def _stop(shares: Iterable[_Share]) -> None:
    for share in shares:
        share.stop()


def _spare_threads() -> int:
    return max(idle_threads() - len(_running), 1)


def _waiting_for(runs: set[Future[Any]]) -> Generator[None, None, None]:
    if share := _share.get():
        share.awaited = runs
    yield
    wait(runs, _LONGEST_WAIT_SECONDS, FIRST_COMPLETED)
