"""Right work in many styles. All of it is owed full marks."""

from functools import partial

from . import Example

# These edit the solutions in bases/polished/.
dogcat = partial(Example, "dogcat")
boggle = partial(Example, "boggle")


def with_report(*lines):
    """A runBoard that searches as the base does, and then runs these lines."""
    head = [
        "def runBoard(board_file, dictionary_file, clever=True):",
        "board = loadBoard(board_file)",
        "found, moves = findWords(board, readText(dictionary_file).split(), clever)",
        "words = sorted(word.lower() for word in found)",
        "groups = {n: [w for w in words if len(w) == n] for n in sorted(set(map(len, words)))}",
    ]
    return "\n    ".join([*head, *lines])


EXAMPLES = [
    dogcat(
        "generator-of-tuples-and-other-names",
        swap={
            "self.cost": "self.measure",
            "return bool(state == self.goal)": "return state == self.goal or None",
        },
        methods="""
            def actions(self, state):
                for word in NEIGHBORS[state]:
                    yield next((new, i) for i, new in enumerate(word) if new != state[i])
            def result(self, state, action):
                return state[: action[1]] + action[0] + state[action[1] + 1 :]
            def __repr__(self):
                return f"<{self.measure.upper()} ladder from {self.initial!r} to {self.goal!r}>"
        """,
    ),
    dogcat(
        "dict-of-strings-and-sys-exit",
        swap={"raise ValueError(": "exit(", "Path(__file__).parent / dict_file": "dict_file"},
        methods="""
            def __init__(self, initial="dog", goal="cat", cost="steps"):
                super().__init__(initial.lower(), goal.lower(), cost)
            def actions(self, state):
                return {f"{i}{w[i]}": w for w in NEIGHBORS[state] for i in range(len(w)) if w[i] != state[i]}
            def result(self, state, action):
                return state[: int(action[0])] + action[1] + state[int(action[0]) + 1 :]
        """,
    ),
    dogcat(
        "list-actions-and-h-that-uses-the-node",
        swap={"raise ValueError(": "raise KeyError("},
        methods="""
            def actions(self, state):
                return [[0, word] for word in NEIGHBORS[state]]
            def result(self, state, action):
                return action[1]
            def path_cost(self, *step):
                return round(super().path_cost(*step), 5)
            def h(self, node):
                if not hasattr(node, "h"):
                    node.h = super().h(node.path()[-1]) * (1 + 1e-12)
                return node.h
        """,
    ),
    dogcat(
        "h-uses-is-and-is-admissible-either-way",
        swap={'estimate and self.cost == "frequency"': 'estimate and self.cost is "frequency"'},
    ),
    dogcat(
        "inconsistent-h",
        says="No. With goal .* h falls from",
        methods="""
            def h(self, node):
                return super().h(node) if node.state[-1] < "n" else 0
        """,
    ),
    dogcat(
        "perfect-h-from-init",
        says="checked on fewer goals",
        add="import heapq, math",
        methods="""
            def __init__(self, *args):
                super().__init__(*args)
                self.exact, frontier = {}, [(0, self.goal)]
                while frontier:
                    cost, word = heapq.heappop(frontier)
                    if word not in self.exact:
                        self.exact[word] = cost
                        for other in NEIGHBORS[word]:
                            heapq.heappush(frontier, (self.path_cost(cost, other, word, word), other))
            def h(self, node):
                return self.exact.get(node.state, math.inf)
        """,
    ),
    dogcat(
        "slow-h-and-slow-actions",
        says=r"fewer goals: [\d,]+ pairs",
        add="import time",
        methods="""
            def actions(self, state):
                time.sleep(0.0014)
                return super().actions(state)
            def h(self, node):
                time.sleep(0.0015)
                return super().h(node)
        """,
    ),
    dogcat(
        "helper-module-and-a-demo-at-import",
        swap={
            "NEIGHBORS = find_neighbors(dictionary)": "from graph import same\nNEIGHBORS = same(find_neighbors(dictionary))"
        },
        add="import numpy\nprint(search.astar_search(DC()).solution())",
        beside={"graph.py": "def same(x):\n    return x\n"},
    ),
    boggle(
        "lists-of-lists",
        add="""
            def possibleMoves(position, board, model=possibleMoves):
                return [list(move) for move in model(position, board)]
            def legalMoves(moves, path):
                return [move for move in moves if move not in path]
        """,
        swap={
            "position: possibleMoves(position, board)": "position: set(map(tuple, possibleMoves(position, board)))"
        },
    ),
    boggle(
        "x-then-y-and-a-bool",
        add="""
            def examineState(board, position, path, dictionary):
                path.append(position)
                word = "".join(board[y][x] for x, y in path)
                return word, word.lower() in dictionary
        """,
    ),
    boggle(
        "three-arguments-and-a-global-dictionary",
        add="""
            WORDS = set(open("twl06.txt").read().split())
            def examineState(board, position, path, model=[examineState]):
                return model[0](board, position, path, WORDS)
            examineState = (lambda f: lambda board, position, path: f(board, position, path))(examineState)
        """,
    ),
    boggle(
        "solves-a-board-at-import",
        says="opens 'board3.txt'.*costs nothing",
        add="""
            myBoard = loadBoard("board3.txt")
            printBoard(myBoard)
            runBoard("board3.txt", "C:/Users/me/twl06.txt")
        """,
    ),
    boggle("slow-demo-at-import", add="print(time.sleep(1.1))"),
    boggle(
        "always-clever-and-no-score",
        swap={
            "dictionary_file: str, clever: bool = True) -> None:": "dictionary_file: str) -> None:",
            "    board, words = loadBoard": "    clever = True\n    board, words = loadBoard",
            '    print(f"\\nTotal score': '    str(f"\\nTotal score',
        },
    ),
    boggle(
        "script-with-no-runboard",
        swap={"runBoard": "solve", 'if __name__ == "__main__":': "if True:"},
    ),
    boggle(
        "python-reprs",
        add=with_report(
            "print(board)",
            "print('time', 1e-05, 'checked', f'{moves:,}')",
            "print(groups)",
            "print(len(words))",
            "print(words)",
        ),
    ),
    boggle(
        "french-labels-one-word-a-line",
        add=with_report(
            "print('Le plateau de', board_file); printBoard(board)",
            "print(f'Durée : 0,02 s ; {moves} coups')",
            "for n, group in groups.items(): print(f'Mots de {n} lettres ({len(group)})', *group, sep='\\n - ')",
            "print(f'Il y a {len(words)} mots' if words else 'Aucun mot: 0')",
            "print('La liste', *words, sep='\\n')",
        ),
    ),
    boggle(
        "chatty-with-labels-that-are-words",
        add=with_report(
            "for i, row in enumerate(board): print(i, '|', ' | '.join(row).lower(), '|')",
            "for word in [*found, *found, board[0][0] * 3]: print('trying', word)",
            "print('all done at last, so here it is; it took 12 ms to try', moves, 'paths')",
            "for n in range(1, 17): print(' '.join(groups.get(n, ['none'])), f'({n} letters, {POINTS[min(n, 8)]} points each)')",
            "print(f'we saw {len(words)} in all' if words else 'No words found')",
            "print('a to z'); print(';'.join(words))",
            "print('Score:'); print(sum(POINTS[min(len(w), 8)] for w in words))",
        ),
    ),
    boggle(
        "a-file-that-is-closed-by-returning",
        part="1",
        add="""
            notes = []
            def note(text):
                scratch = open("note.txt", "w")
                scratch.write(text)
                time.sleep(0.25)
            def loadBoard(filename, load=loadBoard):
                if not notes:
                    note("begun")
                    notes.append(open("note.txt").read())
                assert notes == ["begun"]
                return load(filename)
        """,
    ),
    boggle(
        "a-file-that-is-closed-by-letting-go",
        part="1",
        add="""
            notes = []
            def loadBoard(filename, load=loadBoard):
                if not notes:
                    scratch = open("note.txt", "w")
                    scratch.write("begun")
                    time.sleep(0.25)
                    scratch = None
                    notes.append(open("note.txt").read())
                assert notes == ["begun"]
                return load(filename)
        """,
    ),
    boggle(
        "textbook-prefix-set",
        swap={
            "    promising: dict": "    prefixes = {w[:i] for w in words for i in range(1, len(w) + 1)}\n    promising: dict",
            "= startsAWord(letters, sorted_words)": "= letters in prefixes",
            'board = [list("".join(line.split()))': 'board = [("".join(line.split()))',
        },
    ),
]
