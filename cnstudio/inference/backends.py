"""Starting llama.cpp's back ends: the machine code for this processor, and any graphics card."""

import llama_cpp


def start_backends() -> None:
    llama_cpp.llama_backend_init()
