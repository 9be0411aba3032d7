"""The Write screen's entries in the window's menus."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from cnstudio.files.documents.styled import BOLD, ITALIC
from cnstudio.ui.write.preferences import USUAL_ZOOM
from cnstudio.ui.write.screen import WriteScreen

_Key = QKeySequence.StandardKey
_ZOOM_STEP = 10
# A title, its keys and what it does; or an action that the screen has; or a separator.
_Entry = tuple[str, str | _Key, Callable[[], object]] | QAction | None


def fill_menus(screen: WriteScreen, file: QMenu, edit: QMenu, view: QMenu) -> list[QAction]:
    """Returns the entries that make sense only while the draft is in sight."""
    open_draft, editor, find_bar = screen.open_draft, screen.editor, screen.find_bar
    tabs = screen.sidebar.panel.tabs
    _add(
        file,
        [
            ("&New draft", _Key.New, open_draft.new_draft),
            ("&Open a text…", _Key.Open, open_draft.choose_file),
            ("&Link a file…", "Ctrl+Shift+O", partial(open_draft.choose_file, link=True)),
            ("Link a &folder of chapters…", "", open_draft.choose_folder),
            open_draft.link.detach,
            ("Open the sample s&tory", "", open_draft.open_sample),
            None,
            ("Ren&ame…", "F2", screen.header.rename),
            ("D&uplicate", "", lambda: open_draft.duplicate(open_draft.draft.id)),
            ("&Move to trash", "", lambda: open_draft.trash(open_draft.draft.id)),
            None,
            ("Take a &snapshot…", _Key.Save, screen.versions.name),
            ("&Export the text…", "Ctrl+Shift+S", open_draft.export),
            ("Export a &report…", "Ctrl+Shift+R", screen.report.start),
            ("Export notes as Word &comments…", "Ctrl+Shift+M", screen.comments.start),
        ],
    )
    spelling, theme = QMenu("&Spelling", edit), QMenu("Light or dar&k", view)
    languages = screen.spelling.language.actions()
    _add(spelling, [*languages, None, ("&My dictionary…", "", screen.spelling.edit_dictionary)])
    _add(theme, screen.preferences.theme.actions())
    editing: list[_Entry] = [
        ("&Undo", _Key.Undo, editor.undo),
        ("&Redo", _Key.Redo, editor.redo),
        None,
        ("Cu&t", _Key.Cut, editor.cut),
        ("&Copy", _Key.Copy, editor.copy),
        ("&Paste", _Key.Paste, editor.paste),
        ("Select &all", _Key.SelectAll, editor.selectAll),
        None,
        ("&Italics", _Key.Italic, partial(editor.toggle_emphasis, ITALIC)),
        ("&Bold", _Key.Bold, partial(editor.toggle_emphasis, BOLD)),
        screen.preferences.smart,
        spelling.menuAction(),
        None,
        ("&Find and replace…", _Key.Find, find_bar.open),
        ("Find &next", _Key.FindNext, find_bar.find_next),
        ("Find pre&vious", _Key.FindPrevious, partial(find_bar.find_next, backwards=True)),
        None,
        screen.notes_tab.next,
        screen.notes_tab.previous,
        screen.notes_tab.dismiss,
        screen.offer_words,
    ]
    viewing: list[_Entry] = [
        None,
        screen.show_drafts,
        screen.focus_mode,
        screen.sidebar.panel.details_switch,
        None,
        *screen.layers.switches.values(),
        ("E&xplain the word at the cursor", "Ctrl+E", screen.layers.explain_at_cursor),
        None,
        *(
            (tabs.tabText(number), f"F{number + 5}", partial(tabs.setCurrentIndex, number))
            for number in range(tabs.count())
        ),
        None,
        ("&Larger text", "Ctrl++; Ctrl+=", lambda: screen.set_zoom(screen.zoom + _ZOOM_STEP)),
        ("&Smaller text", "Ctrl+-", lambda: screen.set_zoom(screen.zoom - _ZOOM_STEP)),
        ("&Usual size", "Ctrl+0", lambda: screen.set_zoom(USUAL_ZOOM)),
        ("Fo&nt…", "", screen.preferences.choose_font),
    ]
    for_the_draft = _add(edit, editing) + _add(view, viewing)
    view.addMenu(theme)
    return for_the_draft


def _add(menu: QMenu, entries: Sequence[_Entry]) -> list[QAction]:
    before = len(menu.actions())
    for entry in entries:
        if entry is None:
            menu.addSeparator()
        elif isinstance(entry, QAction):
            menu.addAction(entry)
        else:
            title, keys, act = entry
            action = menu.addAction(title)
            if isinstance(keys, str):
                action.setShortcuts(QKeySequence.listFromString(keys))
            else:
                action.setShortcuts(keys)
            action.triggered.connect(lambda _=False, act=act: act())
    return menu.actions()[before:]
