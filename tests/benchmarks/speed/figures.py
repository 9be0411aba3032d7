"""The lines that the benchmark prints."""


def at_least(work, ratio, target, details):
    _show(work, f"{ratio:.2f}x", f"≥ {target}x", ratio >= target, details)


def at_most(work, value, target, unit, details=""):
    _show(work, f"{value:,.4g}{unit}", f"≤ {target:,}{unit}", value <= target, details)


def note(work, details):
    print(f"{work:52}{'':30}{details}", flush=True)


def _show(work, result, target, is_met, details):
    print(
        f"{work:52}{result:>10}{target:>12}{'met' if is_met else 'MISS':>6}  {details}", flush=True
    )
