"""Compile llama.cpp for any processor of this kind, where pip would compile it for this one.

    python packaging/llama_libraries.py SOURCES TARGET [CMAKE_OPTION...]

SOURCES is llama-cpp-python's unpacked source archive. The options are for cross-compiling.
"""

import shutil
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

_HASWELL = ("SSE42", "AVX", "F16C", "FMA", "AVX2", "BMI2")
# llama.cpp loads the best of these that the processor can run. GGML_CPU_ALL_VARIANTS would
# compile fourteen, of which the other ten suit servers, or differ in nothing that Q8_0 uses.
X86_KERNELS = {
    "sse42": ("SSE42",),
    "haswell": _HASWELL,
    "alderlake": (*_HASWELL, "AVX_VNNI"),
    "icelake": (*_HASWELL, "AVX512", "AVX512_VBMI", "AVX512_VNNI"),
}
_EVERYWHERE = [
    "-DCMAKE_BUILD_TYPE=Release",
    "-DBUILD_SHARED_LIBS=ON",
    "-DGGML_NATIVE=OFF",
    "-DCMAKE_PLATFORM_NO_VERSIONED_SONAME=ON",
    "-DCMAKE_BUILD_WITH_INSTALL_RPATH=ON",
    "-DCMAKE_WINDOWS_EXPORT_ALL_SYMBOLS=ON",
    *(f"-DLLAMA_BUILD_{part}=OFF" for part in ("COMMON", "TESTS", "TOOLS", "EXAMPLES", "APP")),
]
_APPLE_SILICON = [
    "-DCMAKE_INSTALL_RPATH=@loader_path",
    "-DGGML_METAL=ON",
    "-DGGML_METAL_EMBED_LIBRARY=ON",
    "-DGGML_OPENMP=OFF",  # it would be Homebrew's, which users lack
]
_X86 = ["-DCMAKE_INSTALL_RPATH=$ORIGIN", "-DGGML_BACKEND_DL=ON"]


def compile_llama(sources: Path, target: Path, options: Sequence[str] = ()) -> None:
    """`target` appears only when it is complete."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=target.parent) as folder:
        work, finished = Path(folder, "work"), Path(folder, "finished")
        finished.mkdir()
        configure = ["cmake", "-S", str(sources / "vendor" / "llama.cpp"), "-B", str(work)]
        configure += [*_EVERYWHERE, *options]
        if sys.platform == "darwin":
            _build([*configure, *_APPLE_SILICON], work, "llama")
        else:
            features = sorted(set().union(*X86_KERNELS.values()))
            for name, wanted in X86_KERNELS.items():
                switches = [f"-DGGML_{each}={int(each in wanted)}" for each in features]
                _build([*configure, *_X86, *switches], work, "ggml-cpu")
                (kernels,) = _libraries(work, "*ggml-cpu")
                shutil.copy(kernels, finished / kernels.with_stem(f"{kernels.stem}-{name}").name)
            _build(configure, work, "llama")
            kernels.unlink()
        for library in _libraries(work, "*"):
            shutil.copy(library, finished)
        finished.rename(target)


def _build(configure: list[str], work: Path, library: str) -> None:
    subprocess.check_call(configure)
    subprocess.check_call(["cmake", "--build", work, "--config", "Release", "--target", library])


def _libraries(work: Path, stem: str) -> list[Path]:
    kinds = ("so", "dll", "dylib")
    return [path for kind in kinds for path in (work / "bin").rglob(f"{stem}.{kind}")]


if __name__ == "__main__":
    compile_llama(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])
