"""Works out the answers that are the same for every student, before grade-class starts on them."""

from searchlab.options import Options

from . import games, oracle


def warm_up(options: Options) -> None:
    ten_by_ten = oracle.Game(games.random_board(options.rng("boggle/ten-by-ten"), 10))
    for game in (*map(games.with_twl06, games.REFERENCE_BOARDS), games.SAMPLE, ten_by_ten):
        oracle.words_on(game)
