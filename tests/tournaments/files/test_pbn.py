import datetime
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from games.rules.cards import PACK, Trump
from games.rules.deals import check_whole_pack, deal_out
from games.rules.seats import Seat, Tally
from games.tournaments.files import PBN_MAX_BYTES, BadFile, Board, PlayedBoard, distinct_boards, read_pbn, write_pbn

N, E, S, W = "AKQJ.AKQ.AKQ.AKQ", "T98.JT98.JT9.JT9", "765.765.8765.876", "432.432.432.5432"
DEAL = f'[Deal "N:{N} {E} {S} {W}"]'
OTHER_DEAL = f'[Deal "E:{N} {E} {S} {W}"]'
RECORD = f'[Board "7"]\n[Dealer "E"]\n{DEAL}\n'
fuzz = settings(max_examples=150, derandomize=True, deadline=None, database=None)


def read(text):
    return read_pbn(text.encode())


def outline(text):
    return [(board.board, board.dealer) for board in read(text)]


def test_a_record():
    [board] = read(RECORD)
    assert (board.board, board.dealer, board.trump) == (7, Seat.E, None)
    assert " ".join(board.cards.E) == "ST S9 S8 HJ HT H9 H8 DJ DT D9 CJ CT C9"
    assert " ".join(board.deal.cards.W) == "S4 S3 S2 H4 H3 H2 D4 D3 D2 C5 C4 C3 C2"


@pytest.mark.parametrize(
    "deal",
    [
        f"E:{E} {S} {W} {N}",
        f"S:{S} {W} {N} {E}",
        f"w:{W} {N} {E} {S}".lower(),
        f"N:- {E} {S} {W}",
        f"W:{W} {N} - {S}",
        f" N: {N}  {E.replace('T', '10')}\t{S} 234.243.324.2345 ",
    ],
)
def test_every_spelling_of_a_deal(deal):
    assert read(f'[Board "7"][Dealer "e"][Deal "{deal}"]') == read(RECORD)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r", "\r\r\n"])
@pytest.mark.parametrize("encoding", ["latin-1", "utf-8-sig", "utf-16"])
def test_all_that_surrounds_a_deal_is_passed_over(encoding, line_end):
    text = f"""% PBN 2.1 {{ [
; only a comment {{

[Event "Vår; 100% {{kveld}} \\"A\\" [1]"] [Site "C:\\"] [West "Bo "B" Dahl"]
[ Board
  "7" ] ; [Dealer "W"]
{{ across lines;

{OTHER_DEAL} }}
[Dealer "E"]
[Dealer "S"]
{DEAL}
{DEAL}
[Scoring "?"]
[Auction "E"]
1C =1= Pass $3 1NT! AP
[Note "1:}} strong"]
[Play "S"]
S7 S4 SA -
*
[ScoreTable "Names\\20L;Score\\4R"]
"Lee [x] {{; Dahl" 420

Hands dealt: 1
"""
    assert read_pbn(text.replace("\n", line_end).encode(encoding)) == read(RECORD)


@pytest.mark.parametrize(
    "change", [str, lambda text: text.replace("\n\n", "\n"), lambda text: text.replace("\n", "\n \n")]
)
def test_records_keep_their_order_and_repeats_whatever_the_empty_lines(change):
    text = f'{RECORD}\n{RECORD}\n[Board "2"]\n{OTHER_DEAL}\n[Dealer "W"]\n'
    assert outline(change(text)) == [(7, "E"), (7, "E"), (2, "W")]


THREE = [f'[Board "{number}"]\n[Dealer "W"]\n[Deal "{seat}:{N} {E} {S} {W}"]\n' for number, seat in enumerate("NES", 1)]


@pytest.mark.parametrize("later", ["", "{a remark}", '[Note "1:} strong"]', '[Event "{A}"]', "{also open"])
@pytest.mark.parametrize(
    "fault",
    [
        "{first remark]",
        "{ two\n\nparagraphs [1]",
        '[Event "Club night]',
        '[Event "Club; {night"',
        "[Event Club night]",
        '[Event "Club\nnight"]',
        '[Home Team "A"]',
        "[Event]",
        "[",
        'Event "Club night]',
        '[BoardName "x]',
        f'[Before "N:{N} {E} {S} {W}"]',
    ],
)
def test_a_fault_in_what_is_never_used_loses_nothing(fault, later):
    lines = "\n".join(f"{record}{later}\n" for record in THREE).split("\n")
    for place in (0, 1, 2, 3, 6, len(lines) - 2):
        for end in "\n ":
            text = "\n".join([*lines[:place], fault + end + lines[place], *lines[place + 1 :]])
            assert read(text) == read("\n".join(THREE)), text


def test_an_open_comment_ends_with_its_record():
    assert outline(f'[Board "1"]{DEAL}\n{{open\n\n[Dealer "W"][Board "2"]{DEAL}{{shut}}') == [(1, "N"), (2, "W")]


def test_no_slip_of_one_character_loses_a_board_without_a_word():
    text = "\n".join(f'[Event "Club night"]\n{record}{{a remark}}\n' for record in THREE)
    deals, readable = [board.cards for board in read(text)], 0
    for place in range(len(text) // 3, 2 * len(text) // 3):
        for slip in ("", *(letter + text[place] for letter in '{}[]"\\\n')):
            with suppress(BadFile):
                assert [board.cards for board in read(text[:place] + slip + text[place + 1 :])] == deals, (place, slip)
                readable += 1
    assert readable > 200


def test_a_board_may_be_numbered_0():
    assert outline(f'[Board "0"][Dealer "N"]{DEAL}\n\n[Dealer "E"]{OTHER_DEAL}') == [(0, "N"), (1, "E")]


def test_the_export_of_release_1_is_read():
    assert read(f'{RECORD}[Declarer ""]\n[Contract ""]\n[Result "NS 9 EW 4"]\n[Round "2"]\n') == read(RECORD)


def test_inherited_values():
    first, second, third = read(
        f'{RECORD}[Trump "##H"]\n\n[Board "#"][Dealer "#"][Deal "#"]\n\n[Board "8"][Dealer "#"]{OTHER_DEAL}'
    )
    assert first == second
    assert (third.board, third.dealer, third.trump) == (8, Seat.E, Trump.H)


def test_records_without_a_deal_are_left_out():
    text = f'[Event "A"]\n\n[Board "1"][Deal "?"]\n\n[Board "2"][Deal ""]\n\n[Deal "N:- - - -"]\n\n{RECORD}'
    assert outline(text) == [(7, "E")]


def test_an_unknown_dealer_follows_the_board_number_or_else_the_first_seat():
    assert outline(f'[Board "7"][Dealer "?"]{DEAL}\n\n[Board "?"]{OTHER_DEAL}') == [(7, "S"), (8, "E")]


@pytest.mark.parametrize(
    ("tag", "cause"),
    [
        (f'[Deal "N:{N} {E} - -"]', "S and W are left out"),
        (f'[Deal "N:{N} {E} {S}"]', "has 3"),
        (f'[Deal "{N} {E} {S} {W}"]', "start with a seat"),
        (f'[Deal "N:- {E} {S} {W[:-1]}"]', "W has 12 cards"),
        (f'[Deal "N:- {E}A {S} {W}"]', "E has 14 cards"),
        (f'[Deal "N:{N} {E} {S} {W[:-1]}A"]', "more than once: CA. Missing: C2"),
        (f'[Deal "N:{N} {E} {S} {W[:-1]}X"]', "“X” in the hand"),
        (f'[Deal "N:{N} {E} {S} 432.432"]', "4 suits"),
        (f'[Board "one"]{DEAL}', "board number “one”"),
        (f'[Dealer "Q"]{DEAL}', "dealer “Q”"),
        (f'[Trump "Q"]{DEAL}', "trump “Q”"),
        (DEAL[:30], "not a complete tag"),
        (f"[Board 8]{DEAL}", "not a complete tag"),
        ('[Event "Club ni', "the file ends there"),
        (DEAL[1:], "looks like a deal"),
        (DEAL.replace("Deal", "Dael") + f"\n\n{RECORD}", "looks like a deal"),
        (f'[Board "8"]{DEAL.replace("Deal", "De al")}\n{RECORD}', "looks like a deal"),
        (DEAL.replace(" T98", " " * 200 + "T98"), "too long"),
    ],
)
def test_a_refusal_names_the_line_and_the_cause(tag, cause):
    with pytest.raises(BadFile, match=f"^Line 7: .*{cause}"):
        read(f"{RECORD}{{\n}}\n\n{tag}")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b" \n", "empty"),
        (lambda: b"Name\nAnn", "No deals"),
        (lambda: b'[Deal "#"]', "there is none"),
        (lambda: b"%PDF-1.7", "PDF"),
        (lambda: b"%" * (PBN_MAX_BYTES + 1), "6 MB"),
        (lambda: b'[Board "1"][Deal "?"]\n\n' * 20_001, "Line 40001: .*20,000 records"),
        (lambda: b"{}" * 1_000_001, "1,000,000 tags and comments"),
        (lambda: b"{" * 20_001, "20,000 broken tags and comments"),
    ],
)
def test_files_that_cannot_be_used(make, cause):
    with pytest.raises(BadFile, match=cause):
        read_pbn(make())


def test_a_deal_counts_once_whatever_its_number():
    boards = read(f'{RECORD}\n{RECORD}\n[Board "7"]{OTHER_DEAL}\n\n[Board "30"]{DEAL}')
    assert distinct_boards(boards) == [boards[0], boards[2]]


def test_what_is_written():
    played = PlayedBoard(read(RECORD + '[Trump "NT"]')[0], {Seat.N: 'Åse "\\"\n', Seat.E: "#"}, 2, 3, Tally(9, 4))
    assert write_pbn([played], event="Vår", date=datetime.date(2026, 3, 4)).decode("latin-1").split("\r\n") == [
        *("% PBN 2.1", "% EXPORT", "%Content-type: text/x-pbn; charset=ISO-8859-1"),
        *('[Event "Vår"]', '[Site "?"]', '[Date "2026.03.04"]', '[Board "7"]'),
        *('[West "?"]', '[North "Åse \\"\\\\\\""]', '[East " #"]', '[South "?"]'),
        *('[Dealer "E"]', '[Vulnerable "None"]', f'[Deal "E:{E} {S} {W} {N}"]'),
        *('[Scoring ""]', '[Declarer "N"]', '[Contract ""]', '[Result "9"]'),
        *('[Round "2"]', '[Table "3"]', '[Trump "NT"]', ""),
    ]


PIECES = st.sampled_from([DEAL, '[Deal "#"]', '[Board "', '[Dealer "', '"]', "##", "N:", N, *'\n\n{};%\\"[ -1²'])
BOARDS = st.builds(
    Board,
    st.integers(1, 999),
    st.sampled_from(Seat),
    st.permutations(PACK).map(lambda pack: deal_out(pack, Seat.N)),
    st.none() | st.sampled_from(Trump),
)


@settings(fuzz, max_examples=50)
@given(st.lists(BOARDS, min_size=1, max_size=3), st.lists(PIECES | st.text(max_size=3)).map("".join))
def test_boards_come_back_whatever_the_names(boards, name):
    played = [PlayedBoard(board, dict.fromkeys(Seat, name)) for board in boards]
    assert read_pbn(write_pbn(played, event=name, site=name)) == boards
    assert read_pbn(write_pbn(boards)) == boards


@fuzz
@given(st.integers(0, len(RECORD)), st.lists(PIECES.map(str.encode) | st.binary(max_size=2), max_size=8))
def test_any_file_gives_whole_packs_or_is_refused(place, pieces):
    try:
        boards = read_pbn(b"".join([RECORD[:place].encode(), *pieces, RECORD[place:].encode()]))
    except BadFile as refusal:
        assert str(refusal).isprintable()
    else:
        for board in boards:
            check_whole_pack(board.cards, "cards")
