"""Make a random N x N Boggle board."""

import argparse
import random
import string
import sys
from pathlib import Path

LARGEST = 1000


def random_board(size: int, seed: int | None = None) -> str:
    """The text of a board file, with every letter equally likely."""
    rng = random.Random(seed)
    rows = (rng.choices(string.ascii_uppercase, k=size) for _ in range(size))
    return "".join(" ".join(row) + "\n" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", metavar="N", type=int, help=f"tiles on a side, 1 to {LARGEST}")
    parser.add_argument("outfile", nargs="?", type=Path, help="where to save it (default: print)")
    parser.add_argument("--seed", type=int, help="the same seed gives the same board")
    args = parser.parse_args()
    if not 1 <= args.size <= LARGEST:
        sys.exit(f"N must be from 1 to {LARGEST}, not {args.size}")
    board = random_board(args.size, args.seed)
    if args.outfile is None:
        print(board, end="")
        return
    try:
        args.outfile.write_text(board, encoding="utf-8")
    except OSError as error:
        sys.exit(f"Cannot write {args.outfile}: {error.strerror}")


if __name__ == "__main__":
    main()
