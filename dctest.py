"""Solve nine word ladders under each of the three costs. Usage: python dctest.py"""

from dcsolve import COSTS, dcsolver, plain_errors

PAIRS = [
    ("dog", "cat"),
    ("kit", "zap"),
    ("ask", "why"),
    ("face", "pill"),
    ("oozy", "aqua"),  # no ladder joins these two
    ("icky", "poop"),
    ("quiz", "kook"),
    ("quad", "zoom"),
    ("icky", "murk"),
]


def main() -> None:
    with plain_errors():
        for initial, goal in PAIRS:
            for cost in COSTS:
                dcsolver(initial, goal, cost)
            print()


if __name__ == "__main__":
    main()
