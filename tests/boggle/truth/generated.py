"""Hypothesis's strategies for boards, paths and games.

They draw bytes. Hypothesis is slower at one letter a draw, and for text it first reads through
all of Unicode.
"""

from hypothesis import strategies as st

from . import oracle
from .games import LETTERS, board_of
from .oracle import Game, Position


@st.composite
def boards(draw: st.DrawFn, smallest: int = 1, largest: int = 5) -> str:
    size = draw(st.integers(smallest, largest))
    letters = draw(st.sampled_from([LETTERS, LETTERS[:4]]))  # with only four, many are repeated
    choices = draw(st.binary(min_size=size * size, max_size=size * size))
    return board_of(_picked_from(letters, choices), size)


@st.composite
def paths(draw: st.DrawFn, size: int, shortest: int = 1) -> list[Position]:
    """A legal path on a board of this size."""
    length = draw(st.integers(shortest, size * size))
    start, *choices = draw(st.binary(min_size=length, max_size=length))
    path = [divmod(start % (size * size), size)]
    for choice in choices:
        free = sorted(oracle.touching(path[-1], size) - set(path))
        if free:
            path.append(free[choice % len(free)])
    return path


@st.composite
def games(draw: st.DrawFn) -> Game:
    """A small board, at least one word on it, and near misses that jump or use a tile twice."""
    board = draw(boards(2, 3))
    tiles = board.replace("/", "").lower()

    def along(path: list[Position]) -> str:
        return oracle.spell(board, path)

    def from_anywhere(choices: bytes) -> str:
        return _picked_from(tiles, choices)

    on_the_board = paths(Game(board).size, shortest=2).map(along)
    near_misses = st.binary(min_size=2, max_size=4).map(from_anywhere)
    words = draw(st.lists(on_the_board, min_size=1, max_size=6))
    others = draw(st.lists(near_misses, max_size=6))
    return Game(board, tuple(sorted({*words, *others})))


def _picked_from(letters: str, choices: bytes) -> str:
    return "".join(letters[choice % len(letters)] for choice in choices)
