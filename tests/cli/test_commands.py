"""The real command, in its own process."""

import csv
import json
import random
import re
import signal
import subprocess
import sys

import pytest

from cnstudio.inference import prepared
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.temperature.store import list_experiments
from tests.support import ROOT, SHORT_STORY, cnstudio, little_stories, write_csv

CONTRACT = (
    "words guarded_cn verdict sense surprise_rank dsi cn perplexity surprise retention alignment "
    "generativity coherence status"
)
# Loaded by every Python process of the command, the worker included.
NO_NETWORK = """
import os, sys
def forbid(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto"):
        os._exit(99)
    if event == "import" and arguments[0] in ("torch", "PySide6"):
        os._exit(98)
sys.addaudithook(forbid)
"""


@pytest.fixture
def story(tmp_path):
    path = tmp_path / "story é.txt"
    path.write_text(SHORT_STORY, encoding="utf-8")
    return path


@pytest.fixture
def table(tmp_path):
    path = tmp_path / "table.csv"
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(
            [
                ["id", "Story", "dsi"],
                ["007", SHORT_STORY, "1.50"],
                ["007", "", ""],
                ["9", "😀\r\n!", ""],
            ]
        )
    return path


def link_model(role, folder):
    spec = default_model(role)
    folder.mkdir()
    (folder / spec.name).symlink_to(prepared.model_folder(spec))


def test_a_document_is_scored_without_network_or_pytorch_and_leaves_no_text(story, tmp_path, score):
    home = tmp_path / "home"
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    result = cnstudio("score", story, PYTHONPATH=tmp_path, CNSTUDIO_HOME=home)
    messages = re.sub(r"(?m)^.*: \d+%.*\n", "", result.stderr)  # a slow machine shows progress
    assert (result.returncode, messages) == (0, "")
    (row,) = result.rows
    assert list(row)[:15] == ["file", *CONTRACT.split()]
    expected = score(SHORT_STORY)
    assert (row["file"], row["status"], row["verdict"]) == (str(story), "ok", expected.verdict)
    for name in ("guarded_cn", "dsi", "perplexity", "coherence"):
        assert float(row[name]) == pytest.approx(getattr(expected, name), rel=1e-5)
    assert row["corpus"] == expected.provenance.corpus
    assert {path.parent.name for path in home.rglob("*") if path.is_file()} == {"indexes"}


def test_a_table_keeps_its_rows_and_columns(table):
    result = cnstudio("score", table, LC_ALL="C", PYTHONUTF8=0)
    assert [list(row.values())[:3] for row in result.rows] == [
        ["007", SHORT_STORY, "1.50"],
        ["007", "", ""],
        ["9", "😀\r\n!", ""],
    ]
    assert [row["status"] for row in result.rows] == ["ok", "empty", "no_words"]
    assert [bool(row["dsi_2"]) for row in result.rows] == [True, False, False]
    assert "dsi is in dsi_2" in result.stderr


def test_messages_are_utf_8_as_the_results_are(tmp_path):
    result = cnstudio("score", tmp_path / "Zoë 字.txt", PYTHONIOENCODING="cp1252")
    assert "Zoë 字.txt" in result.stderr


def test_dsi_alone_needs_one_model_and_several_files_join(story, table, tmp_path, score):
    link_model(Role.DSI, tmp_path / "models")
    output = tmp_path / "scores.jsonl"
    result = cnstudio(
        "score", story, table, "--only", "dsi", "-o", output, CNSTUDIO_MODELS=tmp_path / "models"
    )
    assert (result.returncode, result.stdout) == (0, "")
    rows = [json.loads(line) for line in output.read_text().splitlines()]
    assert [(row["file"], row["id"]) for row in rows[:2]] == [(str(story), ""), (str(table), "007")]
    assert rows[0]["dsi_2"] == rows[1]["dsi_2"] == pytest.approx(score(SHORT_STORY).dsi, abs=1e-6)
    assert (rows[0]["status"], rows[0]["cn"]) == ("ok", None)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("score absent.txt", "No such file"),
        ("score models", "holds no document"),
        ("score run.py", "Save it as"),
        ("score {table} --corpus poetry", "ml-abstracts"),
        ("score {table} --text-column essay", "'id', 'Story', 'dsi'"),
        ("score {table} -o {table}", "one of the inputs"),
        ("score {table} -o out.pdf", ".xlsx"),
        ("score README.md", "cnstudio models prepare"),
        ("score {table} --corpus self", "at least 50 different documents"),
        ("score {table} --only dsi --rank-by cn", "no cn to rank by"),
        (f"corpus build {DEFAULT_CORPUS} {{table}}", "already"),
        ("corpus build ../up {table}", "cannot name a corpus"),
        (f"corpus remove {DEFAULT_CORPUS}", "starter corpus"),
        ("corpus import README.md", "not a CN Studio corpus"),
        ("models use gpt-9", "no model named"),
        ("sweep Hello --temperatures=-0.5,1", "cannot be negative"),
        ("sweep Hello --temperatures -0.5,1", "cannot be negative"),
        ("sweep Hello --samples 0", "Samples must be"),
        ("sweep Hello --model gpt-9", "no model named"),
        ("sweep Hello", "cnstudio models prepare"),
        ("selftest", "cnstudio models prepare"),
        ("models add README.md", "not a GGUF model"),
    ],
)
def test_bad_input_gives_one_message(table, no_models, arguments, cause):
    result = cnstudio(*(argument.format(table=table) for argument in arguments.split()))
    assert result.returncode == 1
    assert cause in result.stderr
    # On a slow machine, a line of progress may come first.
    assert len([line for line in result.stderr.splitlines() if not line.endswith("%")]) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_the_app_without_a_screen_says_so():
    result = cnstudio(DISPLAY="", WAYLAND_DISPLAY="", QT_QPA_PLATFORM="")
    assert (result.returncode, "no screen" in result.stderr) == (1, True)


def test_a_mistyped_command_gives_the_usage():
    result = cnstudio("scroe")
    assert (result.returncode, "usage:" in result.stderr) == (2, True)


def test_a_gguf_file_is_added_and_listed(tmp_path):
    gguf = prepared.model_folder(default_model(Role.LANGUAGE)) / prepared.GGUF_FILE
    link_model(Role.ENCODER, tmp_path / "models é")
    folder = {"CNSTUDIO_MODELS": tmp_path / "models é"}
    truncated = tmp_path / "truncated.gguf"
    truncated.write_bytes(gguf.read_bytes()[:50_000_000])
    assert "damaged" in cnstudio("models", "add", truncated, **folder).stderr
    scrambled = bytearray(gguf.read_bytes())
    scrambled[40_000_000:90_000_000] = random.Random(0).randbytes(50_000_000)
    truncated.write_bytes(scrambled)
    assert "damaged" in cnstudio("models", "add", truncated, **folder).stderr
    assert cnstudio("models", "add", gguf, **folder).returncode == 0
    listed = cnstudio("models", "list", **folder).rows
    assert [row["state"] for row in listed] == ["missing", "ready", *["missing"] * 3, "ready"]
    assert listed[-1]["name"].startswith("model-")


def test_selftest_passes():
    result = cnstudio("selftest")
    assert result.returncode == 0
    assert {row["result"] for row in result.rows} == {"ok"}
    assert {"study", "dsi", "analysis", "window"} <= {row["check"] for row in result.rows}


def test_a_killed_batch_resumes_and_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path / "home"))
    stories = little_stories(25)
    table = write_csv(tmp_path / "stories.csv", ["text"], [[story] for story in stories])
    command = [sys.executable, "-m", "cnstudio", "score", table]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8") as first:
        before = [first.stdout.readline() for _ in range(4)]
        first.send_signal(getattr(signal, "SIGKILL", signal.SIGTERM))
    (journal,) = (tmp_path / "home" / "batches").glob("*.sqlite")
    assert stories[0][:20].encode() not in journal.read_bytes()

    result = cnstudio("score", table)
    assert "went on from an earlier run" in result.stderr
    assert result.stdout.startswith("".join(before))
    assert [row["text"] for row in result.rows] == stories
    assert not list((tmp_path / "home" / "batches").iterdir())


def test_a_corpus_is_exported_imported_used_and_removed(own_home, tmp_path, story):
    file = tmp_path / "shared.cncorpus"
    assert "no text" in cnstudio("corpus", "export", "TALES", file, "--without-text").stderr
    assert "not the CN paper's 1,000" in cnstudio("corpus", "import", file).stderr
    assert "55 documents" in cnstudio("corpus", "restrict", "tales", "early", "--to", 2010).stderr
    assert cnstudio("corpus", "remove", "tales").returncode == 0
    listed = [(row["name"], row["documents"]) for row in cnstudio("corpus", "list").rows]
    assert ("ml-abstracts", "7959") in listed
    assert listed[-2:] == [("early", "55"), ("shared", "60")]
    result = cnstudio("score", story, "--corpus", "shared", "--rank-by", "dsi")
    assert (result.rows[0]["rank"], result.rows[0]["corpus"][:7]) == ("1", "shared@")
    assert "uncertain by about 13 points" in result.stderr


def test_a_sweep_gives_a_row_for_each_sample_and_a_second_run_the_stored_ones(own_home, tmp_path):
    arguments = [
        "sweep",
        "Tell a story.",
        "--temperatures",
        "0.2,1",
        "--samples",
        2,
        "--max-tokens",
        20,
    ]
    result = cnstudio(*arguments, "-o", tmp_path / "figure.png", QT_QPA_PLATFORM="", DISPLAY="")
    assert list(result.rows[0])[:17] == ["temperature", "seed", "text", *CONTRACT.split()]
    assert [row["temperature"] for row in result.rows] == ["0.2", "0.2", "1.0", "1.0"]
    assert {(row["top_k"], row["top_p"], row["min_p"]) for row in result.rows} == {
        ("0", "1.0", "0.0")
    }
    assert "too few samples" in result.stderr
    assert (tmp_path / "figure.png").read_bytes().startswith(b"\x89PNG")
    assert cnstudio(*arguments).rows == result.rows
    assert len(list_experiments()) == 1
