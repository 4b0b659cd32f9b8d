"""The runs that go into a Boggle packet."""

from pathlib import Path

from searchlab.errors import Failure, UsageError
from searchlab.worker.student import Student

from . import games, oracle, probe, solver
from .oracle import Game, Position


def run(student: Student, board_file: Path, part: str) -> str:
    game = read_board(board_file)
    if part == "1":
        return part_1(student, game, board_file.name)
    return solver.play(student, game).printed.replace(probe.BOARD_FILE, board_file.name)


def read_board(path: Path) -> Game:
    return as_board(path.read_text(encoding="utf-8-sig", errors="replace"), str(path))


def as_board(text: str, name: str) -> Game:
    lines = text.upper().replace(",", " ").replace(";", " ").splitlines()
    rows = ["".join(line.split()) for line in lines if line.strip()]
    if not "".join(rows).isalpha() or any(len(row) != len(rows) for row in rows):
        raise UsageError(f"{name} is not a board: it should be N lines of N letters.")
    return Game("/".join(rows))


def part_1(student: Student, game: Game, name: str) -> str:
    """Each of the five functions at work, set out like a session at Python's prompt."""
    rows, size = game.rows, len(game.rows)
    student.call(probe.loaded, game.board_file())
    lines = [f">>> board = loadBoard({name!r})", ">>> printBoard(board)"]
    lines.append(student.call(probe.printed_board, rows).rstrip())
    for position in dict.fromkeys([(0, 0), (size // 2, size // 2)]):
        moves = student.call(probe.possible_moves, rows, position)
        lines += [f">>> possibleMoves({position}, board)", str(sorted(moves))]
    snake = [(r, size - 1 - c if r % 2 else c) for r in range(size) for c in range(size)]
    for path in filter(None, [a_word_on(game), snake[: size + 2]]):
        *before, here = path
        form = student.call(probe.form_of_moves) or ("set", "tuple")
        legal = student.call(probe.legal_moves, sorted(oracle.touching(here, size)), before, form)
        lines += [f">>> legalMoves(possibleMoves({here}, board), {before})", str(sorted(legal))]
        word, is_word = examine(student, game, path)
        lines.append(f">>> examineState(board, {here}, {before}, dictionary)")
        lines.append(str((word, "Yes" if is_word else "No")))
    return "\n".join(lines)


def examine(student: Student, game: Game, path: list[Position]) -> tuple[str, bool]:
    """With the dictionary in the first form that the student's examineState accepts."""
    words, failures = games.with_twl06(game.board).dictionary, []
    for form in probe.DICTIONARY_FORMS:
        try:
            return student.call(probe.examined, game.rows, path, words, form)[:2]
        except Failure as failure:
            failures.append(failure)
    raise failures[0]


def a_word_on(game: Game) -> list[Position]:
    """The path of one of the board's longest words, if it has any."""
    words = sorted(oracle.words_on(games.with_twl06(game.board)), key=lambda w: (-len(w), w))
    return list(oracle.tracer(game)(words[0])[0]) if words else []
