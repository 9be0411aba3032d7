# run.py has CMake read this at the start of llama.cpp. The Python bindings force on the library
# that llama.cpp's own programs share, which is never loaded. A plain variable overrides that.
set(LLAMA_BUILD_COMMON OFF)
