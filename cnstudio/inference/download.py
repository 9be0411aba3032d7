"""Fetching one source file, with resume and a checksum. The only code that uses the network."""

import os
import time
from collections.abc import Iterator
from http import HTTPStatus
from pathlib import Path

import requests

from cnstudio.errors import UserError
from cnstudio.inference.catalogue import ModelSpec, SourceFile
from cnstudio.inference.prepared import file_sha256

_CHUNK_BYTES = 1 << 18
_TIMEOUT_SECONDS = 120
_FRUITLESS_TRIES = 3
RETRY_PAUSE_SECONDS = 1.0


def source_url(spec: ModelSpec, source: SourceFile) -> str:
    hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    return f"{hub.rstrip('/')}/{spec.repository}/resolve/{spec.revision}/{source.path}"


def download(url: str, source: SourceFile, target: Path) -> Iterator[int]:
    """Complete `target`, yielding how many bytes it holds. A wrong checksum deletes it."""
    target.touch()
    resumed = target.stat().st_size > 0
    yield from _complete(url, source, target)
    if file_sha256(target) == source.sha256:
        return
    target.unlink()
    if not resumed:
        raise UserError(
            f"{url} arrived damaged (its checksum is wrong) and was discarded. Try again; if it "
            "happens again, a proxy or a sign-in page on this network may be altering downloads."
        )
    # The fault may lie in what an earlier run left, so start afresh once.
    yield from download(url, source, target)


def _complete(url: str, source: SourceFile, target: Path) -> Iterator[int]:
    fruitless = 0
    while (held := target.stat().st_size) < source.size:
        yield held
        cause = "the connection closed early"
        try:
            with target.open("ab") as file:
                for chunk in _fetch(url, *_next_span(source, held)):
                    file.write(chunk)
                    yield file.tell()
        except requests.HTTPError as error:
            cause = f"the server answered {error.response.status_code}"
        except requests.exceptions.SSLError:
            cause = "the server's certificate is not trusted"
        except requests.RequestException:
            cause = "the server cannot be reached"
        if target.stat().st_size > held:
            fruitless = 0
            continue
        fruitless += 1
        if fruitless == _FRUITLESS_TRIES:
            raise UserError(
                f"Could not download {url}: {cause}. Check the connection and try again; "
                "the download resumes where it stopped."
            )
        time.sleep(RETRY_PAUSE_SECONDS)


def _next_span(source: SourceFile, held: int) -> tuple[int, int]:
    for start, end in source.spans:
        if held < end - start:
            return start + held, end
        held -= end - start
    raise ValueError(f"the spans of {source.path} are shorter than its size")


def _fetch(url: str, start: int, end: int) -> Iterator[bytes]:
    headers = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
    with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as response:
        response.raise_for_status()
        # A server may ignore the range and send the whole file.
        position = start if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
        for chunk in response.iter_content(_CHUNK_BYTES):
            yield chunk[max(start - position, 0) : end - position]
            position += len(chunk)
            if position >= end:
                return
