"""Evidence for Boggle's written questions, from the student's own solver."""

import random
import re
import statistics
from collections import Counter
from typing import NamedTuple

from tqdm import tqdm

from searchlab.errors import Failure, Stopped
from searchlab.worker.student import Student
from searchlab.writeup.analyze import Evidence

from . import games, oracle, probe, solver
from .oracle import Game
from .report import Report

SIZES = (2, 3, 4)
BOARDS_OF_EACH_SIZE = 3
BOARDS_FOR_WORDS = 20


class Trial(NamedTuple):
    size: int
    board: str
    clever: bool
    moves: int | None  # None if it was stopped at the limit
    seconds: float | None  # the whole run, with loading the dictionary


def seeded_board(size: int, seed: int) -> str:
    """The board that `python genboard.py SIZE --seed SEED` makes."""
    return games.random_board(random.Random(seed), size)


def growth(student: Student, evidence: Evidence) -> None:
    modes = (True, False) if solver.abilities(student)[1] else (True,)
    if modes == (True,):
        print("Your runBoard has no `clever` parameter, so it is measured one way only.")
    seeds = range(1, BOARDS_OF_EACH_SIZE + 1)
    plan = [(size, seed, clever) for clever in modes for size in SIZES for seed in seeds]
    trials: list[Trial] = []
    for size, seed, clever in tqdm(plan, "Moves and time", unit="board"):
        if all(trial.moves for trial in trials if trial.clever == clever):
            trials.append(measure(student, size, seed, clever))
    evidence.table("boggle-growth", Trial._fields, trials)

    with evidence.plots("boggle-growth", "Moves, and time with loading, by board size", 2) as plots:
        for plot, column in zip(plots, ("moves", "seconds")):
            for clever in modes:
                done = [trial for trial in trials if trial.clever == clever and trial.moves]
                values = {
                    t.size: [getattr(u, column) for u in done if u.size == t.size] for t in done
                }
                means = [statistics.mean(runs) for runs in values.values()]
                label = f"{'with' if clever else 'without'} cleverness"
                (line,) = plot.plot(list(values), means, "-" if clever else "--", label=label)
                points = [t.size for t in done], [getattr(t, column) for t in done]
                plot.scatter(*points, s=18, color=line.get_color())
            plot.set(yscale="log", xlabel="board size", ylabel=f"{column} (log scale)")
            plot.set_xticks(SIZES, [f"{size}x{size}" for size in SIZES])
            plot.legend()


def measure(student: Student, size: int, seed: int, clever: bool) -> Trial:
    habits, game = solver.habits(student), Game(seeded_board(size, seed))
    try:
        text = game.board_file(habits.file_ending)
        printed, seconds = student.call(probe.timed_report, text, clever)
    except Stopped as stop:
        tqdm.write(f"On {game.board}: {stop.feedback().what} --seconds raises the time limit.")
        return Trial(size, game.board, clever, None, None)
    counts = Report(printed, game, habits.style).move_counts
    labeled = [number for number in counts if re.search("move|check|explor|search", number.line)]
    if not counts:
        raise Failure("Looked for the number of moves.", printed=solver.excerpt(printed))
    moves = max(number.value for number in labeled or counts)
    return Trial(size, game.board, clever, int(moves), round(seconds, 5))


def word_lengths(student: Student, evidence: Evidence) -> None:
    rows = []
    for seed in tqdm(range(1, BOARDS_FOR_WORDS + 1), "Words by length", unit="board"):
        game = games.with_twl06(seeded_board(4, seed))
        lengths = Counter(map(len, solver.play(student, game).listed))
        for length, words in sorted(lengths.items()):
            rows.append((seed, game.board, length, words, words * oracle.score(["x" * length])))
    evidence.table("boggle-word-lengths", ["seed", "board", "length", "words", "points"], rows)

    title = f"Words and points by word length, over {BOARDS_FOR_WORDS} random 4x4 boards"
    with evidence.plots("boggle-word-lengths", title, 2) as plots:
        for plot, column, label in zip(plots, (3, 4), ("words found", "points")):
            totals: Counter[int] = Counter()
            for row in rows:
                totals[row[2]] += int(row[column])
            plot.bar_label(plot.bar(list(totals), list(totals.values())))
            plot.set(xlabel="letters in the word", ylabel=label, xticks=list(totals))


STUDIES = [growth, word_lengths]
