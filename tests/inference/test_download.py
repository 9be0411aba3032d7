"""What a network does to a download, against servers on this machine."""

import hashlib
import ipaddress
import sys
from datetime import UTC, datetime, timedelta
from email.utils import formatdate
from types import SimpleNamespace

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from cnstudio.errors import UserError
from cnstudio.inference import download
from cnstudio.inference.catalogue import SourceFile
from tests.hub import serving

CONTENT = b"weights" * 1000
SOURCE = SourceFile("model", len(CONTENT), hashlib.sha256(CONTENT).hexdigest(), ((0, 7000),))


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Waiting takes no time, and is added up."""
    clock = SimpleNamespace(now=0.0, monotonic=lambda: clock.now)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(download, "time", clock)
    for name in ("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "HTTPS_PROXY", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)
    return clock


@pytest.fixture
def hub():
    with serving(CONTENT) as hub:
        yield hub


@pytest.fixture
def fetch(tmp_path):
    def fetch(address):
        steps = list(download.download(f"{address}/model", SOURCE, tmp_path / "model"))
        assert (tmp_path / "model").read_bytes() == CONTENT
        return steps

    return fetch


@pytest.fixture
def failure(fetch):
    def failure(address):
        with pytest.raises(UserError) as raised:
            fetch(address)
        assert "secret" not in str(raised.value)
        return str(raised.value)

    return failure


@pytest.fixture
def certificate(tmp_path):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name, day = x509.Name.from_rfc4514_string("CN=A university"), timedelta(days=1)
    address = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - day, now + day)
    signed = builder.add_extension(address, critical=False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    (path := tmp_path / "certificate.pem").write_bytes(signed.public_bytes(pem) + private)
    return path


@pytest.mark.skipif(sys.platform != "linux", reason="only there does a variable name the store")
@pytest.mark.parametrize("variable", ["SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"])
def test_a_certificate_is_trusted_once_the_system_has_it(
    certificate, fetch, failure, monkeypatch, variable
):
    with serving(CONTENT, certificate) as hub:
        assert f"does not trust the connection to {hub.host}" in failure(hub.address)
        assert not hub.asked
        monkeypatch.setenv(variable, str(certificate))
        assert "does not trust" in failure(hub.address.replace("127.0.0.1", "localhost"))
        fetch(hub.address)


@pytest.mark.parametrize("status", [429, 503])
def test_a_busy_server_is_given_the_seconds_that_it_asks_for(hub, fetch, clock, status):
    hub.refusals = [(status, {"Retry-After": 40})]
    steps = fetch(hub.address)
    assert clock.now == pytest.approx(40, abs=0.1)
    assert sum(step.is_asked_to_wait for step in steps) > 400  # each is a chance to cancel


def test_it_may_ask_by_date(hub, fetch, clock):
    later = datetime.now(UTC).timestamp() + 300
    hub.refusals = [(429, {"Retry-After": formatdate(later, usegmt=True)})]
    fetch(hub.address)
    assert 240 < clock.now < 301


def test_a_wait_that_cannot_be_read_is_the_usual_pause(hub, fetch, clock):
    hub.refusals = [(429, {"Retry-After": "soon"})]
    fetch(hub.address)
    assert clock.now == pytest.approx(download.RETRY_PAUSE_SECONDS, abs=0.1)


def test_a_long_wait_is_left_to_the_user(hub, failure, clock):
    hub.refusals = [(429, {"Retry-After": 3600})]
    assert f"{hub.host} is busy. Try again in 60 minutes." in failure(hub.address)
    assert (clock.now, len(hub.asked)) == (0, 1)


def test_a_server_that_stays_busy_is_given_up(hub, failure):
    hub.refusals = [(429, {"Retry-After": 5})] * 10
    assert "is busy" in failure(hub.address)
    assert len(hub.asked) == 3


@pytest.mark.parametrize(
    ("fault", "cause"),
    [({"status": 403}, "answered 403"), ({"cut_at": 0}, "sent only part")],
)
def test_the_host_that_the_hub_sent_us_to_is_named(hub, failure, fault, cause):
    with serving(CONTENT) as files:
        vars(files).update(fault)
        hub.redirect = files.address
        assert f"{files.host} {cause}" in failure(hub.address)
    message = failure(hub.address)
    assert f"{files.host} cannot be reached" in message
    assert hub.host not in message


def test_so_is_one_that_is_not_trusted(hub, failure, certificate):
    with serving(CONTENT, certificate) as files:
        hub.redirect = files.address
        assert f"does not trust the connection to {files.host}" in failure(hub.address)


@pytest.mark.parametrize("scheme", ["http://", ""])
def test_a_proxy_that_fails_is_named_without_its_password(
    hub, failure, certificate, monkeypatch, scheme
):
    password = "ingrid:secret@" if scheme else ""
    monkeypatch.setenv("HTTPS_PROXY", f"{scheme}{password}{hub.host}")  # it makes no tunnels
    with serving(CONTENT, certificate) as files:
        assert f"proxy {hub.host} did not connect you to {files.host}" in failure(files.address)


def test_a_mistyped_setting_is_named(hub, failure, certificate, monkeypatch, tmp_path):
    assert "HF_ENDPOINT or HTTPS_PROXY is not a web address" in failure(hub.host)
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "missing.pem"))
    with serving(CONTENT, certificate) as secure:
        assert "Correct REQUESTS_CA_BUNDLE" in failure(secure.address)
