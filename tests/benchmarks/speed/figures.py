"""The lines that the benchmark prints."""


def note(work, result):
    print(f"{work:52}{result}", flush=True)
