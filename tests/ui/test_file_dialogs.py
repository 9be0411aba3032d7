from pathlib import Path

from PySide6.QtWidgets import QFileDialog

from cnstudio.ui.widgets.dialogs import choose_files, use_folder_of
from cnstudio.ui.widgets.save_dialog import choose_destination


def test_a_dialog_opens_where_the_last_one_ended_and_never_in_the_working_folder(
    app, tmp_path, monkeypatch
):
    offered = []
    (stick := tmp_path / "stick").mkdir()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: ([str(stick / "a.csv")], ""))
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *a: offered.append(a[2]) or ("", ""))
    assert choose_files(None, "", "Tables", [".csv"]) == [stick / "a.csv"]
    assert choose_destination(None, "", "a scores", {".csv": "CSV"}) is None
    use_folder_of("another screen")
    choose_destination(None, "", "a draft", {".csv": "CSV"})
    assert stick not in Path(offered.pop()).parents
    choose_files(None, "", "Tables", [".csv"])
    stick.rmdir()
    choose_destination(None, "", "a scores", {".csv": "CSV"})
    beside, without_the_stick = map(Path, offered)
    assert beside == stick / "a scores"
    assert without_the_stick.parent.is_dir()
    assert not without_the_stick.resolve().is_relative_to(tmp_path)
