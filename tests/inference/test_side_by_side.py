"""Work for each core. The runs here stand in for the models', to control their timing."""

import struct
import threading
from types import SimpleNamespace

import pytest

from cnstudio.errors import UserError
from cnstudio.inference import cores
from cnstudio.inference import side_by_side as module
from cnstudio.inference.side_by_side import counting, on_a_core, own_copy, side_by_side, threads_now
from cnstudio.progress import Progress, finish, quietly

PATIENCE = 30
pytestmark = pytest.mark.usefixtures("four_cores")


def test_runs_overlap_while_all_else_stays_on_the_calling_thread():
    together, threads = threading.Barrier(4, timeout=PATIENCE), set()

    def work(number):
        yield from on_a_core(together.wait)
        threads.add(threading.current_thread())
        return number

    assert finish(side_by_side([quietly(work(number)) for number in range(8)])) == [*range(8)]
    assert threads == {threading.current_thread()}


def test_work_inside_work_shares_out_its_own_cores_and_has_its_own_copies():
    together = threading.Barrier(4, timeout=PATIENCE)

    def inner():
        threads = yield from on_a_core(lambda: (threads_now(), together.wait())[0])
        return threads, own_copy("reader", object)

    pairs = finish(side_by_side([side_by_side([inner(), inner()]) for _ in range(2)]))
    threads, copies = zip(*pairs[0], *pairs[1], strict=True)
    assert threads == (1, 1, 1, 1)
    assert (copies[0], len(set(copies))) == (None, 4)


def test_the_last_work_gets_every_core():
    def work(runs):
        found = []
        for _ in range(runs):
            found.append((yield from on_a_core(threads_now)))
        return found

    assert finish(side_by_side([work(0), work(3)]))[1][-1] == 4


def test_dropped_work_keeps_the_runs_that_had_begun_and_begins_no_more():
    begun, kept, release = [], [], threading.Event()

    def endless():
        while True:
            kept.append((yield from on_a_core(lambda: (begun.append(1), release.wait(PATIENCE)))))

    steps = side_by_side([side_by_side([endless(), endless()]) for _ in range(50)])
    while len(begun) < 4:
        next(steps)
    release.set()
    steps.close()
    assert len(begun) == len(kept) == 4


def test_a_fault_on_another_core_is_passed_on():
    def refuse():
        raise UserError("Do this.")

    with pytest.raises(UserError, match=r"Do this\."):
        finish(side_by_side([on_a_core(int), on_a_core(refuse), on_a_core(int)]))


def test_counting_goes_on_from_where_the_work_had_got():
    steps = counting([on_a_core(int) for _ in range(3)], Progress("Scoring", 5, 9))
    assert [update.done for update in steps if update] == [5, 6, 7, 8]


@pytest.mark.parametrize(("load", "threads"), [(0.3, 4), (0.8, 3), (2.1, 2), (9, 1)])
def test_a_run_leaves_out_the_cores_that_other_programs_keep_busy(monkeypatch, load, threads):
    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(module, "idle_threads", cores.idle_threads)
    monkeypatch.setattr(cores, "model_threads", lambda: 4)
    monkeypatch.setattr(cores, "_others", cores._OtherPrograms())
    monkeypatch.setattr(cores, "time", SimpleNamespace(monotonic=lambda: clock.now))
    monkeypatch.setattr(cores, "_seconds_of_others", lambda: 100 + load * clock.now)
    assert threads_now() == 4
    clock.now = 1
    assert threads_now() == threads


def test_a_system_that_hides_its_load_gets_every_core(monkeypatch):
    def refuse(percpu):
        raise OSError(22, "Invalid function")

    monkeypatch.setattr(cores, "model_threads", lambda: 4)
    monkeypatch.setattr(cores, "_others", cores._OtherPrograms())
    monkeypatch.setattr(cores.psutil, "cpu_times", refuse)
    assert cores.idle_threads() == 4


def test_efficiency_cores_are_told_from_the_others(tmp_path, monkeypatch):
    """Of a processor with two cores of two threads each, and eight efficiency cores."""
    threads = [(0, 1), (0, 1), (2, 1), (2, 1), *((core, 0) for core in range(4, 12))]
    records = (
        struct.pack("<IIIHBBBBB13x", 32, 0, 256 + number, 0, number, core, 0, 0, kind)
        for number, (core, kind) in enumerate(threads)
    )
    assert cores._fastest_of_cpu_sets(b"".join(records)) == 2
    (listed := tmp_path / "cpus").write_text("4-10,11\n")
    monkeypatch.setattr(cores, "sys", SimpleNamespace(platform="linux"))
    monkeypatch.setattr(cores, "_LINUX_EFFICIENCY_CORES", listed)
    monkeypatch.setattr(cores, "_physical_cores", lambda: 10)
    assert cores._performance_cores() == 2
