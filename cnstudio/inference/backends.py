"""Starting llama.cpp's back ends: the machine code for this processor, and any graphics card."""

import re

import llama_cpp
from llama_cpp._ggml import libggml, libggml_base_path  # no public call loads a back end

_FEATURE = re.compile(r"(\w+) = 1")


def start_backends() -> None:
    # pip links in the kernels for this computer. An installer has a library for each generation of
    # processors, and llama.cpp would look for those beside the program and in the current folder.
    if not libggml.ggml_backend_reg_count():
        libggml.ggml_backend_load_all_from_path(bytes(libggml_base_path))
    llama_cpp.llama_backend_init()


def kernel_features() -> list[str]:
    """What the kernels in use were compiled for, such as AVX2."""
    return _FEATURE.findall(llama_cpp.llama_print_system_info().decode())
