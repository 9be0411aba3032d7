from cnstudio.text.memo import Memo


def test_an_edit_costs_one_piece_and_old_versions_are_let_go():
    worked_on = []
    memo = Memo(lambda piece: worked_on.append(piece) or piece.upper())
    pieces = [f"paragraph {number}" for number in range(500)]
    memo.each(pieces)
    for edit in range(2000):
        pieces[250] = f"version {edit}"
        results = memo.each(pieces)
    assert results == [piece.upper() for piece in pieces]
    assert len(worked_on) == 500 + 2000
    memo("version 0")
    assert worked_on[-1] == "version 0"
