"""A right boggle.py, with types and careful errors. Examples edit this text: leave it as it is."""

import sys
import time

Board = list[list[str]]
Position = tuple[int, int]  # (row, column)

# Tables and helper functions of your own can go here.
### BEGIN SOLUTION
POINTS = [0, 0, 0, 1, 1, 2, 3, 5, 11]  # by word length; longer words score the last


def readText(filename: str) -> str:
    """The contents of a text file, in upper case."""
    with open(filename, encoding="utf-8-sig") as file:
        return file.read().upper()


def startsAWord(letters: str, sorted_words: list[str]) -> bool:
    """Whether any word begins with these letters, by binary search."""
    low, high = 0, len(sorted_words)
    while low < high:
        middle = (low + high) // 2
        if sorted_words[middle] < letters:
            low = middle + 1
        else:
            high = middle
    return low < len(sorted_words) and sorted_words[low].startswith(letters)


def findWords(board: Board, words: list[str], clever: bool) -> tuple[set[str], int]:
    """Walk every path depth first. Return the words found and the number of moves made."""
    tiles = {(r, c): letter for r, row in enumerate(board) for c, letter in enumerate(row)}
    neighbors = {position: possibleMoves(position, board) for position in tiles}
    dictionary, sorted_words = set(words), sorted(words)
    promising: dict[str, bool] = {}  # startsAWord's answers so far
    found = set()

    def explore(position: Position, letters: str, path: set[Position]) -> int:
        letters += tiles[position]
        if letters in dictionary:
            found.add(letters)
        if clever:
            if letters not in promising:
                promising[letters] = startsAWord(letters, sorted_words)
            if not promising[letters]:
                return 1
        moves = 1
        path.add(position)
        for step in neighbors[position] - path:
            moves += explore(step, letters, path)
        path.remove(position)
        return moves

    return found, sum(explore(start, "", set()) for start in tiles)


### END SOLUTION


def loadBoard(filename: str) -> Board:
    """Read a file of N lines, each of N letters with spaces between, into an N x N matrix.

    Spaces at the end of a line, and blank lines at the end of the file, mean nothing.
    """
    ### BEGIN SOLUTION
    lines = readText(filename).replace(",", " ").replace(";", " ").splitlines()
    board = [list("".join(line.split())) for line in lines if line.strip()]
    if not board:
        raise ValueError(f"{filename} is empty")
    for row in board:
        if len(row) != len(board) or not "".join(row).isalpha():
            raise ValueError(
                f"{filename} is not a square of letters: it has {len(board)} rows, "
                f"so each needs {len(board)} letters, but one is {' '.join(row)[:60]!r}"
            )
    return board
    ### END SOLUTION


def printBoard(board: Board) -> None:
    """Print the board, one row to a line."""
    ### BEGIN SOLUTION
    for row in board:
        print(" ".join(row))
    ### END SOLUTION


def possibleMoves(position: Position, board: Board) -> set[Position]:
    """The positions on the board that touch this one, at a side or a corner."""
    ### BEGIN SOLUTION
    rows, columns = (range(max(i - 1, 0), min(i + 2, len(board))) for i in position)
    return {(row, column) for row in rows for column in columns} - {position}
    ### END SOLUTION


def legalMoves(moves: set[Position], path: list[Position]) -> set[Position]:
    """Those of the moves that the path has not used yet."""
    ### BEGIN SOLUTION
    return set(moves) - set(path)
    ### END SOLUTION


def examineState(
    board: Board, position: Position, path: list[Position], dictionary: set[str]
) -> tuple[str, str]:
    """The word spelled by the path and then position, and 'Yes' or 'No': is it in the dictionary?

    The path does not include position. The dictionary is in lower case. Example: ('mopy', 'Yes').
    """
    ### BEGIN SOLUTION
    word = "".join(board[row][column] for row, column in [*path, position]).lower()
    return word, "Yes" if word in dictionary else "No"
    ### END SOLUTION


def runBoard(board_file: str, dictionary_file: str, clever: bool = True) -> None:
    """Part 2: find every word on the board, and print the report that docs/boggle.md shows.

    With clever=False, follow every path to its end. With clever=True, find the same words faster.
    """
    ### BEGIN SOLUTION
    board, words = loadBoard(board_file), readText(dictionary_file).split()
    if not words:
        raise ValueError(f"{dictionary_file} has no words in it")
    if not clever and len(board) > 4:
        raise ValueError("without cleverness, a board larger than 4x4 would take hours or more")
    printBoard(board)
    print(f"\nAnd we're off!\nRunning with cleverness {'ON' if clever else 'OFF'}")
    started = time.perf_counter()
    found, moves = findWords(board, words, clever)
    seconds = time.perf_counter() - started
    print(f"All done\n\nSearched total of {moves} moves in {seconds:.3f} seconds\n\nWords found:")
    listed = sorted(found)
    for length in sorted({len(word) for word in listed}):
        print(length, "-letter words:", ", ".join(word for word in listed if len(word) == length))
    print(f"\nFound {len(listed)} words in total.\nAlpha-sorted list words:\n{', '.join(listed)}")
    print(f"\nTotal score: {sum(POINTS[min(len(word), 8)] for word in listed)} points")
    ### END SOLUTION


def main() -> None:
    """The command line. It is finished: you need not change it."""
    files = [argument for argument in sys.argv[1:] if argument != "--no-clever"]
    if len(files) not in (1, 2) or any(name.startswith("-") for name in files):
        sys.exit("usage: python boggle.py BOARD [DICTIONARY] [--no-clever]")
    if len(files) == 1:
        files.append(__file__.removesuffix("boggle.py") + "twl06.txt")
    try:
        runBoard(files[0], files[1], "--no-clever" not in sys.argv)
    except NotImplementedError as error:
        trace = error.__traceback__
        while trace and trace.tb_next:
            trace = trace.tb_next
        sys.exit(f"{trace and trace.tb_frame.f_code.co_name} in boggle.py is still to write")
    except UnicodeDecodeError:
        sys.exit(f"{files[0]} or {files[1]} is not UTF-8 text: save it again as UTF-8")
    except (OSError, ValueError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
