"""Fetching one source file, with resume and a checksum. The only code that uses the network."""

import math
import os
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests
import truststore
from requests.adapters import HTTPAdapter
from urllib3.exceptions import InvalidHeader
from urllib3.util import Retry

from cnstudio.errors import UserError
from cnstudio.inference.catalogue import ModelSpec, SourceFile
from cnstudio.inference.prepared import file_sha256

_CHUNK_BYTES = 1 << 18
_TIMEOUT_SECONDS = 120
_FRUITLESS_TRIES = 3
_LONGEST_WAIT_SECONDS = 600
_WAITING_STEP_SECONDS = 0.05  # between two steps, the worker can do other jobs or drop this one
RETRY_PAUSE_SECONDS = 1.0


class Held(NamedTuple):
    size: int
    is_asked_to_wait: bool = False


class _FetchError(Exception):
    """Its message gives the cause, and what to do."""

    def __init__(self, message: str, asked_seconds: float = 0) -> None:
        super().__init__(message)
        self.asked_seconds = asked_seconds


class _SystemCertificates(HTTPAdapter):
    """Many universities put a certificate of their own there, which requests alone would refuse.

    `truststore.inject_into_ssl` would also change the program of whoever uses our `api`.
    """

    def build_connection_pool_key_attributes(self, *arguments: Any, **options: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **options)
        return host, {**pool, "ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}


def source_url(spec: ModelSpec, source: SourceFile) -> str:
    hub = os.environ.get("HF_ENDPOINT") or "https://huggingface.co"
    return f"{hub.rstrip('/')}/{spec.repository}/resolve/{spec.revision}/{source.path}"


def download(url: str, source: SourceFile, target: Path) -> Iterator[Held]:
    """Complete `target`, yielding how many bytes it holds. A wrong checksum deletes it."""
    target.touch()
    resumed = target.stat().st_size > 0
    yield from _complete(url, source, target)
    if file_sha256(target) == source.sha256:
        return
    target.unlink()
    if not resumed:
        raise UserError(
            f"The file {target.name} arrived damaged (its checksum is wrong), so it was deleted. "
            "Try again. If it happens again, this network may be changing downloads, or may "
            "want you to sign in."
        )
    # The fault may lie in what an earlier run left, so start afresh once.
    yield from download(url, source, target)


def _complete(url: str, source: SourceFile, target: Path) -> Iterator[Held]:
    fruitless = 0
    while (held := target.stat().st_size) < source.size:
        yield Held(held)
        try:
            with target.open("ab") as file:
                for chunk in _fetch(url, *_next_span(source, held)):
                    file.write(chunk)
                    yield Held(file.tell())
            fruitless = 0
        except _FetchError as error:
            fruitless = 0 if target.stat().st_size > held else fruitless + 1
            if fruitless == _FRUITLESS_TRIES or error.asked_seconds > _LONGEST_WAIT_SECONDS:
                raise UserError(
                    f"The download stopped. {error} It will carry on from where it is now."
                ) from None
            if fruitless:
                until = time.monotonic() + max(error.asked_seconds, RETRY_PAUSE_SECONDS)
                while time.monotonic() < until:
                    yield Held(held, error.asked_seconds > 0)
                    time.sleep(_WAITING_STEP_SECONDS)


def _next_span(source: SourceFile, held: int) -> tuple[int, int]:
    for start, end in source.spans:
        if held < end - start:
            return start + held, end
        held -= end - start
    raise ValueError(f"the spans of {source.path} are shorter than its size")


def _fetch(url: str, start: int, end: int) -> Iterator[bytes]:
    """The hub sends large files from another host, which a network may treat differently."""
    headers = {"Range": f"bytes={start}-{end - 1}", "Accept-Encoding": "identity"}
    with requests.Session() as session:
        session.mount("https://", _SystemCertificates())
        try:
            response = session.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS)
        except OSError as error:
            raise _FetchError(_why_unreached(error)) from None
        with response:
            if not response.ok:
                raise _refusal(response)
            # A server may ignore the range and send the whole file.
            position = start if response.status_code == HTTPStatus.PARTIAL_CONTENT else 0
            with suppress(requests.RequestException):
                for chunk in response.iter_content(_CHUNK_BYTES):
                    yield chunk[max(start - position, 0) : end - position]
                    position += len(chunk)
                    if position >= end:
                        return
    raise _FetchError(
        f"{_host(response.url)} sent only part of a file. Check the connection, and try again."
    )


def _why_unreached(error: OSError) -> str:
    if not isinstance(error, requests.RequestException):
        return f"{error}. Correct REQUESTS_CA_BUNDLE, and try again."
    if error.request is None:
        return "HF_ENDPOINT or HTTPS_PROXY is not a web address. Correct it, and try again."
    url = str(error.request.url)
    host = _host(url)
    if isinstance(error, requests.exceptions.ProxyError):
        proxy = requests.utils.select_proxy(url, requests.utils.get_environ_proxies(url))
        return (
            f"The proxy {_host(proxy or '')} did not connect you to {host}. "
            "Check this computer's proxy settings, and try again."
        )
    if isinstance(error, requests.exceptions.SSLError):
        return (
            f"This computer does not trust the connection to {host}. Check its clock, or ask "
            "your IT staff to install this network's certificate. Then try again."
        )
    return (
        f"{host} cannot be reached. Check that you are online and that this network allows "
        "that address, and try again."
    )


def _refusal(response: requests.Response) -> _FetchError:
    host = _host(response.url)
    try:
        seconds = Retry().parse_retry_after(response.headers["Retry-After"])
    except (KeyError, InvalidHeader):
        status = response.status_code
        return _FetchError(f"{host} answered {status} instead of sending a file. Try again later.")
    minutes = max(math.ceil(seconds / 60), 2)
    return _FetchError(f"{host} is busy. Try again in {minutes} minutes.", seconds)


def _host(url: str) -> str:
    """Without any password in the address. A proxy's may lack the scheme."""
    return urlsplit(url if "//" in url else f"//{url}").netloc.rpartition("@")[2]
