"""Which row is the header, which are data, and how a line is cut into cells."""

import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cnstudio.errors import UserError
from cnstudio.files.inputs import read_inputs
from cnstudio.files.tables import read_columns, read_table

A = "The ferry left at dawn, and the keeper counted all the gulls."
B = "A violin washed up on the sand; it was still humming a tune."


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    def save(content, suffix=".csv"):
        path = tmp_path_factory.getbasetemp() / f"table{suffix}"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


def lines(*rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


SURVEY_MONKEY = [["101", "Often", "", A], ["102", "Never", "Poems", B]]
ABOVE_TWO_TEXTS = {
    "pandas' index": ([["", "task", "text"], [0, "story", A], [1, "poem", B]], None, ""),
    "pandas' index alone": ([["", "text"], [0, A], [1, B]], None, ""),
    "names for IDs": ([["", "task", "text"], ["Ann", "story", A], ["Bo", "poem", B]], None, ""),
    "columns with no name": ([["id", "text", "", ""], ["Ann", A, "x", "y"], ["Bo", B]], None, ""),
    "a missing ID": ([["id", "text"], ["", A], [2, B]], None, ""),
    "a missing age": ([["who", "age", "text"], ["Ann", "NA", A], ["Bo", 30, B]], None, ""),
    "a header merged downwards": (
        [["id", "text", "rater", ""], ["id", "text", "r1", "r2"], [1, A, 3, 4], [2, B, 4, 5]],
        None,
        "Row 2",
    ),
    "a title": ([["Story"], [], ["id", "text"], [1, A], [2, B]], None, "header is row 3"),
    "fences": ([["```csv"], ["id", "text"], [1, A], [2, B], ["```"]], None, "header is row 2"),
    "two titles": (
        [["Study", "Ferries"], ["Run", 2], ["id", "age", "text"], [1, 20, A], [2, 30, B]],
        None,
        "from 'Study', was passed over",
    ),
    "a title over one column": ([["Mine"], ["text"], [A], [B]], None, "header is row 2"),
    "groups of columns": (
        [["Who", "", "What"], ["id", "age", "text"], [1, 20, A], [2, 30, B]],
        None,
        "header is row 2",
    ),
    "SurveyMonkey": (
        [
            ["Respondent ID", "Write?", "Read?", "Story"],
            ["", "Response", "Poems", ""],
            *SURVEY_MONKEY,
        ],
        None,
        "column 'Story'. Row 2",
    ),
    "SurveyMonkey in Dutch": (
        [["Nummer", "Lees je?", "", "Verhaal"], ["", "Romans", "Poëzie", "Open"], *SURVEY_MONKEY],
        "verhaal",
        "Row 2, from 'Romans', was passed over",
    ),
    "Qualtrics in Japanese": (
        [["ResponseId", "Q1"], ["回答ID", "Write"], ["R_abc", A], ["R_def", B]],
        "Q1",
        "Row 2, from '回答ID', was passed over",
    ),
    "Qualtrics by its question": (
        [["EndDate", "Q1"], ["Fin", "Écris"], ["1/2/24 9:05 AM", A], ["1/2/24 9:15 AM", B]],
        "écris",
        "column 'Q1'. Row 2",
    ),
    "a question called 1": (
        [["ResponseId", "Q1", "Q2"], ["ID", "1", "Write"], ["R_a", 5, A], ["R_b", 6, B]],
        "Q2",
        "Row 2",
    ),
    "SoSci": ([["CASE", "ST01"], ["Interview", "Story: [01]"], [11, A], [12, B]], "ST01", "Row 2"),
    "any labels": (
        [["a", "b", "text"], ["Nummer", "Alter", "Geschichte"], [1, 20, A], [2, 30, B]],
        None,
        "Row 2, from 'Nummer', was passed over",
    ),
    "units": ([["id", "age", "text"], ["", "years", ""], [1, 20, A], [2, 30, B]], None, "Row 2"),
    "no units": ([["id", "age", "text"], ["", "-", "-"], [1, 20, A], [2, 30, B]], None, "Row 2"),
    "scales": (
        [["id", "mood", "rate", "text"], ["Units", "1-7", "(1/s)"], ["a", 2, 1, A], ["b", 3, 2, B]],
        None,
        "Row 2, from 'Units', was passed over",
    ),
    "pasted together": (
        [["id", "text"], [1, A], ["id", "text"], [2, B]],
        None,
        "repeat the header",
    ),
    "a pilot": ([["id", "text"], ["pilot", A], [2, B]], None, "'pilot', was read as data"),
    "other prose": ([["text", "prompt"], [A, B], [B, B]], None, "from the column 'text'"),
    "a choice named Response": ([["Response", "Story"], ["Yes", A], ["No", B]], None, "'Story'"),
}


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(("rows", "column", "note"), ABOVE_TWO_TEXTS.values(), ids=ABOVE_TWO_TEXTS)
def test_every_respondent_is_read_and_nothing_else(saved, delimiter, rows, column, note):
    table = read_inputs([saved(lines(*rows, delimiter=delimiter))], column)
    assert table.texts == [A, B]
    assert note in " ".join(table.notes) if note else not table.notes


@pytest.mark.parametrize(
    "first", [["", "", "25"], ["", "", "25 years"], ["", "ADHD", "twenty"], ["pilot", "-", "-"]]
)
def test_someone_with_few_answers_is_no_row_of_units(saved, first):
    path = saved(lines(["id", "group", "age"], first, [1, "ADHD", 20], [2, "Control", 30]))
    assert read_columns(path, ["id"]).rows[0] == first


@pytest.mark.parametrize(
    "rows",
    [
        [["", "task", "essay"], [0, "story", A], [1, "poem", B]],
        [["", "task", "essay"], ["Ann", "story", A], ["Bo", "poem", B]],
        [["Story"], ["id", "essay"], [1, A], [2, B]],
        [
            ["Respondent ID", "Write?", "", "Essay"],
            ["", "Response", "Poems", "Open"],
            *SURVEY_MONKEY,
        ],
    ],
)
def test_a_usual_name_outside_the_header_names_no_column(saved, rows):
    path = saved(lines(*rows))
    with pytest.raises(UserError, match="no column that is clearly the text"):
        read_table(path)
    guessed = read_table(path, guess=True)
    assert guessed.texts == [A, B]
    assert "column 'essay'" in guessed.notes[0].lower()
    assert len(read_columns(path, ["story"]).rows) == 2


@pytest.mark.parametrize("short", ["NA", "Nothing"])
def test_a_short_answer_beside_a_usual_name_is_no_header(saved, short):
    rows = [["who", "task", "essay"], ["Ann", "poem", A], ["Bo", "story", short]]
    assert read_table(saved(lines(*rows)), guess=True).texts == [A, short]


def test_a_lone_column_keeps_its_commas_whatever_its_name(saved):
    assert read_table(saved(f"essay\n{A}\n{A}\n"), guess=True).texts == [A, A]


SPEECH = '"Wait," he said, "for me."'


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (f"id\ttext\n1\t{SPEECH}\n2\t{B}\n", [SPEECH, B]),
        (f'id\ttext\n1\t"Wait\n2\t{A}\n3\tme."\n', ['"Wait', A, 'me."']),
        (f'id\ttext\n1\t"Wait\n2\t{A}\n', ['"Wait', A]),
        (f"text\n{SPEECH}\n{A}\n", [SPEECH, A]),
        (lines(["id", "text"], [1, SPEECH], [2, "a\nb"], delimiter="\t"), [SPEECH, "a\nb"]),
        (f'"id"\t"text"\n"1"\t"p1"\t"{A}"\n"2"\t"p2"\t"{B}"\n', [A, B]),
        (f'"text"\n"7"\t"{A}"\n"9"\t"{B}"\n', [A, B]),
        (f"id\ttext\nAnn\tp1\t{A}\nBo\tp2\t{B}\n", [A, B]),
        (f'"id","text"\n"1","p1","{A}"\n"2","p2","{B}"\n', [A, B]),
        ('"id"\t"text"\n"1"\t"p1"\t"\\"Wait,\\" he said, \\"for me.\\""\n', [SPEECH]),
        (f'"id" "text"\n"1" 5 "{A}"\n"2" 6 "{B}"\n', [A, B]),
        (f'\ufeff"id","text"\n1,"{A}"\n\ufeff"id","text"\n2,"{B}"\n', [A, B]),
        (f'id, text\n1, "{A}"\n2, "{B}"\n', [A, B]),
        (f'"id", "text"\r1, "{A}"\r2, Short\r', [A, "Short"]),
        (f'id,text\n1, "{A}"\n', [A]),
        ("id,text\n1, indented\n2,b\n3,c\n", [" indented", "b", "c"]),
        (f"id\ttext\t\n1\t{A}\t\t\n", [A]),
    ],
)
@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_dialects(saved, suffix, content, texts):
    if suffix == ".csv" and content.startswith(("text\n", '"text"\n')):  # it names no delimiter
        with pytest.raises(UserError, match="quotation mark"):
            read_table(saved(content))
    else:
        assert read_table(saved(content, suffix)).texts == texts


def test_a_comma_in_every_text_is_not_taken_for_row_names(saved):
    with pytest.raises(UserError, match=r"Line 2 .* 3 cells"):
        read_table(saved("id,text\n1,Well, then\n2,Yes, no\n"))


def trials(*responses):
    cells = [each if isinstance(each, str) else json.dumps(each) for each in responses]
    return lines(["rt", "response"], *enumerate(cells))


def test_jspsych_answers_come_out_of_their_json(saved):
    path = saved(trials("f", {"age": 23}, {"Q0": f"{SPEECH}\n{A}"}))
    for column in (None, "response", "response.q0"):
        table = read_table(path, column)
        assert table.texts == ["", "", f"{SPEECH}\n{A}"]
        assert table.columns == ["rt", "response", "response.age", "response.Q0"]
    older = trials({"Q0": A}).replace("response", "responses")
    assert read_table(saved(older)).texts == [A]
    nested = json.dumps({"response": {"Q0": A}})
    assert read_table(saved(f"{nested}\r{nested}\r", ".jsonl")).texts == [A, A]


def test_jspsych_answers_may_have_gone_through_pandas(saved):
    path = saved(trials(str({"Q0": SPEECH, "done": True}), str({"Q0": A}), "{'"))
    assert read_table(path, "response.Q0").texts == [SPEECH, A, ""]


def test_a_txt_file_is_a_table_only_under_a_header(saved):
    for header, column in (("id\ttext", None), ('"id"\t"Essay"', "essay")):
        path = saved(f"{header}\r\n1\t{A}\r\n2\t{B}\r\n".encode("utf-16"), ".txt")
        table = read_inputs([path], column)
        assert table.texts == [A, B]
        assert "read as a table" in table.notes[0]
    assert read_inputs([saved(f"\tStory\n\n{A}", ".txt")], None).texts == [f"\tStory\u2029{A}"]


def test_two_stories_in_one_jspsych_cell_need_a_choice(saved):
    path = saved(trials({"Q0": A, "Q1": B}))
    with pytest.raises(UserError, match=r"more than one column .* 'response\.Q1'"):
        read_table(path)
    assert read_table(path, "response.Q1").texts == [B]


def test_a_story_among_others_may_be_written_as_json(saved):
    assert read_table(saved(trials(A, B, {"log": A}))).texts == [A, B, json.dumps({"log": A})]


def test_the_notes_on_several_tables_name_their_files(saved):
    paths = [saved(f"id\tstory\n1\t{A}", suffix) for suffix in (".csv", ".tsv")]
    assert read_inputs(paths, None).notes == [
        "table.csv, table.tsv: The texts are from the column 'story'."
    ]


@pytest.mark.parametrize(
    ("suffix", "content"),
    [
        (".jsonl", "".join(f'{{"text": "a", "k{n}": 1}}\n' for n in range(5000))),
        (".csv", "text" + ",a" * 9000 + "\n" + "1\n" * 3000),
        (".csv", "text" + ",a" * 20_000),
    ],
    ids=["new keys", "short rows", "columns"],
)
def test_a_table_that_is_mostly_empty_cells_is_refused(saved, suffix, content):
    with pytest.raises(UserError, match="The limit is 16,384 columns"):
        read_table(saved(content, suffix))


WORDS = [
    "story",
    "text",
    "The",
    "café",
    "it’s",
    "“No”",
    '"Wait,"',
    "so;",
    "then,",
    "a|b",
    "7",
    "\n",
]
TEXTS = st.lists(st.sampled_from(WORDS), min_size=4, max_size=12).map(
    lambda words: " ".join(["It", *words, "ends."])
)


@settings(max_examples=200)
@given(
    texts=st.lists(TEXTS, min_size=1, max_size=5),
    order=st.permutations(range(3)),
    delimiter=st.sampled_from(",;\t|"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL, csv.QUOTE_NONNUMERIC]),
    line_end=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252", "mac_roman"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
    titles=st.lists(
        st.sampled_from([[], ["Story"], ["My study, 2024"], ["Run", "two"]]), max_size=2
    ),
    suffix=st.sampled_from([".csv", ".TSV"]),
)
def test_a_table_reads_the_same_however_it_was_saved(
    saved, texts, order, delimiter, quoting, line_end, encoding, case, titles, suffix
):
    rows = [[*map(case, ["id", "task", "text"])], *([n, "story", t] for n, t in enumerate(texts))]
    rows = [[row[place] for place in order] for row in rows]
    content = lines(*titles, *rows, delimiter=delimiter, quoting=quoting, lineterminator=line_end)
    assert read_table(saved(content.encode(encoding), suffix)).texts == texts


PIECES = [*',;\t"\n\r \\{}[]:1a\0', "text", "response", "ResponseId", '{"Q0": "a"}', '{""Q0"":1}']


@settings(max_examples=400)
@given(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join) | st.binary(),
    st.sampled_from([".csv", ".tsv", ".jsonl"]),
)
def test_any_table_gives_rows_or_a_message(saved, content, suffix):
    path = saved(content, suffix)
    try:
        table = read_table(path, guess=True)
    except UserError as error:
        table, told = None, str(error)
    if table:
        assert [len(row) for row in table.rows] == [len(table.columns)] * len(table.texts)
    else:
        assert path.name in told
