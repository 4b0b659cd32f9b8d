"""Works out the answers that are the same for every student, before grade-class starts on them."""

from searchlab.options import Options

from . import games, oracle, trials
from .evidence import BOARDS_FOR_WORDS


def warm_up(options: Options) -> None:
    ten_by_ten = oracle.Game(games.random_board(options.rng("boggle/ten-by-ten"), 10))
    for game in (*map(games.with_twl06, games.REFERENCE_BOARDS), games.SAMPLE, ten_by_ten):
        oracle.words_on(game)
    for size in (2, 3, 4):
        trials.with_nothing_to_load(trials.seeded_board(size, 1))
    for seed in range(1, BOARDS_FOR_WORDS + 1):
        games.with_twl06(trials.seeded_board(4, seed))
