"""The boards and dictionaries that the Boggle checks play on."""

import itertools
import random
import string
from collections.abc import Iterator

from hypothesis import strategies as st

from . import oracle
from .oracle import Game, Position


def game(board: str, words: str) -> Game:
    return Game(board, tuple(sorted(words.split())))


# No label in any language is spelled with these letters, so whatever else is printed is a label.
NONSENSE = game(
    "MXK/VJW/BFG",
    "mx xk mxk vjw bfg mxkw vjwg mxkwj mxkwjv mxkwjvb mxkwjvbf mxkwjvbfg kxm gfbv mkg",
)

SHORT_NONSENSE = game(NONSENSE.board, "mx xk mxk vjw bfg kxm gfbv mkg")
ENDS = game(NONSENSE.board, "bfg mxk vjw")

# No letter is on these boards twice, so each word has just one path.
EVERY_LENGTH = game(
    "REL/ITA/ONS",
    "el ti ale tie ion tea real tire tale later alter retina elation relation elations relations"
    " rat star tree",
)
SHORTER = game(EVERY_LENGTH.board, "ale ion tea tie real tale tire rat star tree")
LONG_WORDS = game(
    "UNCO/IRYP/GHTA/SELB",
    "tab copy able right alright copyright rightable uncopyright copyrightable uncopyrightable",
)

TWO_PATHS = game("OT/WO", "ow tow wot twt")  # either O will do for all three words
NO_WORDS = game("VV/VV", "cat dog")
DEAD_ENDS = [game("JE/NO", "jeo jeon"), game("CAR/STE/XXX", "car stac")]
# Each has one word that is there, and others that need a tile twice, a jump or a wrap-around.
TRAPS = [game("AB/CD", "abd aba aab abca"), game("ABC/DEF/GHI", "abc aei aca aga aia cde ceg")]
LETTER_Q = game("QAT/VVE/VVV", "ate qat quat")
SHORT_WORDS = game("OWL/VVV/VVV", "o ow owl")
ONE_TILE = game("O", "o oo ox")
FRENCH = game("ÉTÉ/VVS/VVV", "ete thé tés étés")
JOPY = "JOPY/CMPV/XFEG/PGVU"
WITH_Q = "JOQY/CMPV/XFEG/PGVU"
ABOUT_Q = "the letter Q"  # the cause of a failure on that board alone
LARGEST = 10  # tiles on a side, as in the handout
SMALL_4X4 = game(JOPY, "cop mop mopy")
SAMPLE = Game("YWAB/YXID/QMDJ/PLNA")
REFERENCE_BOARDS = ["EN/JO", "ZLB/QMU/RFQ", "SAWW/RJFG/KDFB/QRSP", JOPY, "ARES/STAP/ENIL/DRES"]

LETTERS = "ABCDEFGHIJKLMNOPRSTUVWXYZ"  # Q has a check of its own
COMMON_LETTERS = "AAAEEEEIIOOURRSSTTLLNNDDCMPBGH"


def with_twl06(board: str) -> Game:
    """The same answers as with all of twl06.txt, at a fraction of the loading time."""
    words = oracle.spelled_with("".join(sorted(set(board) - {"/"})))
    return Game(board, words or ("aardvark",))  # a solver may refuse an empty dictionary


def random_board(rng: random.Random, size: int, letters: str = string.ascii_uppercase) -> str:
    return "/".join("".join(rng.choices(letters, k=size)) for _ in range(size))


def with_real_words(rng: random.Random, board: str) -> Game:
    """The board's words from twl06.txt, among a few hundred that are not on it."""
    full = with_twl06(board)
    decoys = rng.sample(full.dictionary or (), min(300, len(full.dictionary or ())))
    return Game(board, tuple(sorted({*oracle.words_on(full), *decoys})))


def around_the_edge(size: int) -> Game:
    """Words along the last row and column, and others that would have to wrap around."""
    rows = ["".join(LETTERS[(r * size + c) * 7 % 25] for c in range(size)) for r in range(size)]
    bottom, right = rows[-1], "".join(row[-1] for row in rows)
    words = [rows[0][:2] + rows[1][1], bottom[-2:] + right[-2], right[-2:] + bottom[-2]]
    words += [bottom[-2:] + bottom[0], right[-2:] + right[0]] if size > 2 else []
    return game("/".join(rows), " ".join({word.lower() for word in words}))


def round_trip(size: int) -> list[Position]:
    """The longest path on a board of even size. It ends beside its start."""
    there = [(r, c if r % 2 == 0 else size - c) for r in range(size) for c in range(1, size)]
    return [(0, 0), *there, *((r, 0) for r in range(size - 1, 0, -1))]


def every_triple(board: str) -> Game:
    """Any three of the board's letters, whether or not they touch."""
    letters = sorted(set(board.lower()) - {"/"})
    return Game(board, tuple(map("".join, itertools.product(letters, repeat=3))))


def every_way_up(game: Game) -> Iterator[Game]:
    """The game itself, and then its board turned and reflected."""
    rows = game.rows
    for _ in range(4):
        yield game._replace(board="/".join(rows))
        rows = ["".join(column) for column in zip(*rows)]
        yield game._replace(board="/".join(rows))
        rows.reverse()


# These draw whole strings, as hypothesis is slower at one letter a draw.


@st.composite
def boards(draw: st.DrawFn, smallest: int = 1, largest: int = 5) -> str:
    size = draw(st.integers(smallest, largest))
    letters = draw(st.sampled_from([LETTERS, LETTERS[:4]]))  # few make repeats
    tiles = draw(st.text(letters, min_size=size * size, max_size=size * size))
    return "/".join(tiles[first : first + size] for first in range(0, len(tiles), size))


@st.composite
def paths(draw: st.DrawFn, size: int, shortest: int = 1) -> list[Position]:
    length = draw(st.integers(shortest, size * size))
    start, *turns = draw(st.binary(min_size=length, max_size=length))
    path = [divmod(start % (size * size), size)]
    for turn in turns:
        if free := sorted(oracle.touching(path[-1], size) - set(path)):
            path.append(free[turn % len(free)])
    return path


@st.composite
def games(draw: st.DrawFn) -> Game:
    """A small board, at least one word on it, and near misses that jump or use a tile twice."""
    board = draw(boards(2, 3))
    on_it = paths(board.count("/") + 1, shortest=2).map(lambda path: oracle.spell(board, path))
    tiles = board.replace("/", "").lower()
    near_misses = st.binary(min_size=2, max_size=4).map(
        lambda picks: "".join(tiles[pick % len(tiles)] for pick in picks)
    )
    words = draw(st.lists(on_it, min_size=1, max_size=6)) + draw(st.lists(near_misses, max_size=6))
    return Game(board, tuple(sorted(set(words))))
