"""How much of the computer the models get."""

import ctypes
import struct
import sys
import time
from functools import cache
from pathlib import Path

import psutil

GPU_SWITCH = "CNSTUDIO_GPU"  # an environment variable; 0 keeps the models on the processor
ON_GPU = "+gpu"  # follows the identity of a model that a graphics card ran

_LINUX_EFFICIENCY_CORES = Path("/sys/devices/cpu_atom/cpus")
_WINDOWS_CPU_SET = struct.Struct("<12xHxB2xB13x")  # its group, its core and its efficiency class
_SECONDS_BETWEEN_LOOKS = 0.3  # the system counts in hundredths of a second
_BUSY_SHARE = 0.6  # of a core. Our own window takes less while its user types.


@cache
def usable_cores() -> int:
    """The physical ones that this process may use: more threads only get in each other's way."""
    return min(_physical_cores(), len(_allowed()))


@cache
def model_threads() -> int:
    """For one run of a model. An efficiency core would hold the others back."""
    return min(usable_cores(), _performance_cores() or usable_cores())


def idle_threads() -> int:
    """The same, less the cores that other programs have lately kept busy."""
    try:
        return max(model_threads() - _others.busy_cores(), 1)
    except OSError:  # a system that hides its load must still score
        return model_threads()


class _OtherPrograms:
    def __init__(self) -> None:
        self._last: tuple[float, float] | None = None
        self._busy = 0

    def busy_cores(self) -> int:
        now = time.monotonic()
        if self._last is None or now - self._last[0] >= _SECONDS_BETWEEN_LOOKS:
            seconds = _seconds_of_others()
            if self._last:
                load = (seconds - self._last[1]) / (now - self._last[0])
                self._busy = max(int(load + 1 - _BUSY_SHARE), 0)
            self._last = now, seconds
        return self._busy


_others = _OtherPrograms()


def _seconds_of_others() -> float:
    allowed = _allowed()
    used = (each for cpu, each in enumerate(psutil.cpu_times(percpu=True)) if cpu in allowed)
    every = sum(each.user + each.system + getattr(each, "nice", 0.0) for each in used)
    return every - time.process_time()


def _physical_cores() -> int:
    return psutil.cpu_count(logical=False) or 1


def _allowed() -> list[int]:
    process = psutil.Process()
    if hasattr(process, "cpu_affinity"):  # macOS has none
        return list(process.cpu_affinity())
    return list(range(psutil.cpu_count() or 1))


def _performance_cores() -> int:
    """0 where the system does not say."""
    if sys.platform == "darwin":
        count, size = ctypes.c_int(), ctypes.c_size_t(4)
        ask = ctypes.CDLL(None).sysctlbyname
        name = b"hw.perflevel0.physicalcpu"
        ask(name, ctypes.byref(count), ctypes.byref(size), None, ctypes.c_size_t(0))
        return count.value
    if sys.platform == "win32":
        buffer, length = ctypes.create_string_buffer(1 << 16), ctypes.c_ulong()
        ask = ctypes.windll.kernel32.GetSystemCpuSetInformation
        ask(buffer, len(buffer), ctypes.byref(length), None, 0)
        return _fastest_of_cpu_sets(buffer.raw[: length.value])
    if not _LINUX_EFFICIENCY_CORES.exists():
        return 0
    spans = [
        each.split("-") for each in _LINUX_EFFICIENCY_CORES.read_text().replace(",", " ").split()
    ]
    return max(_physical_cores() - sum(int(span[-1]) - int(span[0]) + 1 for span in spans), 0)


def _fastest_of_cpu_sets(records: bytes) -> int:
    whole = records[: len(records) - len(records) % _WINDOWS_CPU_SET.size]
    classes = [kind for *_, kind in set(_WINDOWS_CPU_SET.iter_unpack(whole))]
    return classes.count(max(classes, default=0))
