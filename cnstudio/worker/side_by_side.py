"""Several pieces of stepwise work at once, each on a thread."""

from collections.abc import Generator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")


def side_by_side(
    works: Sequence[Generator[object, None, T]], threads: int
) -> Generator[None, None, list[T]]:
    """The results in order. While it is paused, only the steps that were handed out go on."""
    waiting = list(reversed(range(len(works))))
    running: dict[Future[object], int] = {}
    results: dict[int, T] = {}
    with ThreadPoolExecutor(threads) as pool:
        while waiting or running:
            while waiting and len(running) <= threads:  # one in hand, so that no thread idles
                number = waiting.pop()
                running[pool.submit(next, works[number])] = number
            for step in wait(running, return_when=FIRST_COMPLETED).done:
                number = running.pop(step)
                try:
                    step.result()
                    waiting.append(number)
                except StopIteration as end:
                    results[number] = end.value
            yield
    return [results[number] for number in range(len(works))]
