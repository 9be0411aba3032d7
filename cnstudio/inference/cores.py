"""How much of the computer the models get."""

import psutil

GPU_SWITCH = "CNSTUDIO_GPU"  # an environment variable; 0 keeps the models on the processor
ON_GPU = "+gpu"  # follows the identity of a model that a graphics card ran


def model_threads() -> int:
    """One for each physical core that this process may use: more only get in each other's way."""
    physical = psutil.cpu_count(logical=False) or 1
    process = psutil.Process()
    # macOS has no affinity.
    allowed = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else physical
    return int(min(physical, allowed))
