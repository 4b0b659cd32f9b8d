"""What the search kit needs to know. Students get this file, so keep the rules out of it."""

from searchlab.kits.search import Search


class Kit(Search):
    problem = "Starter"
    # The arguments of each problem. The first is its initial state.
    instances = (
        ((0, 0), (7, 9)),
        ((2, 2), (7, 9)),
        ((7, 0), (0, 9)),
        ((0, 8), (2, 3)),
    )
    state_word = "square"

    def show(self, state: tuple[int, int]) -> str:
        row, column = state
        return f"({row}, {column})"
