# One folder, without PyTorch:  pyinstaller packaging/cnstudio.spec
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_dynamic_libs, collect_submodules

root = Path(SPECPATH).parent

analysis = Analysis(
    [str(root / "cnstudio" / "__main__.py")],
    pathex=[str(root)],
    # llama-cpp-python has no hook, and loads its libraries by path.
    binaries=collect_dynamic_libs("llama_cpp", search_patterns=["*.dll", "*.dylib", "lib*.so*"]),
    datas=[
        (str(root / "resources"), "cnstudio/resources"),
        (str(root / "models"), "cnstudio/models"),
        (str(root / "LICENSE"), "."),
        (str(root / "NOTICE.md"), "."),
        *collect_data_files("wordfreq", includes=["data/large_en.*", "data/small_*"]),
    ],
    # The compiled modules of pyreadstat import these, where PyInstaller cannot see it.
    hiddenimports=collect_submodules("pyreadstat"),
    # Optional imports of our dependencies, which a development environment would drag in.
    excludes=[
        "huggingface_hub",
        "hypothesis",
        "mypy",
        "pytest",
        "sentence_transformers",
        "sympy",
        "tkinter",
        "torch",
        "transformers",
    ],
    # wordfreq finds its data beside its source files.
    module_collection_mode={"wordfreq": "py"},
)
program = EXE(PYZ(analysis.pure), analysis.scripts, exclude_binaries=True, name="cnstudio")
COLLECT(program, analysis.binaries, analysis.datas, name="cnstudio")
