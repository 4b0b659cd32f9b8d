"""Wrong work. Each fault loses the checks that name it or follow from it, and no others."""

from .right import boggle, dogcat, with_report


def h_is(expression, when):
    """An edit that makes h this expression away from the goal, whenever `when` holds."""
    last_lines = "        if estimate and self.cost"
    return {
        last_lines: f"        if estimate and {when}:\n            return {expression}\n{last_lines}"
    }


def h_plus(extra, when):
    return h_is(f"estimate + (self.cost == 'frequency') * dictionary[self.goal] + {extra}", when)


SCRABBLE, FREQUENCY = "self.cost == 'scrabble'", "self.cost == 'frequency'"
SEARCHES = "optimal-* new-ladders-*"
LOOK_UP = "        if letters in dictionary:\n"

DOGCAT = [
    dogcat(
        "j-and-x-cost-8",
        "path-cost-scrabble",
        "should give 6, but path_cost gives 8",
        {'6: "jx"': '8: "jx"'},
    ),
    dogcat(
        "one-letter-too-cheap",
        "path-cost-scrabble",
        "brings in V",
        {'"fhvwy"': '"fhwy"', '"bcmp"': '"bcmpv"'},
        slow=True,
    ),
    dogcat(
        "drops-the-running-total",
        "path-cost-steps",
        "c = 10.25",
        {"return c + 1\n": "return 1\n"},
        slow=True,
    ),
    dogcat(
        "frequency-lacks-the-1",
        "path-cost-frequency",
        "1 plus the rarity",
        {"c + 1 + dictionary": "c + dictionary"},
        slow=True,
    ),
    dogcat(
        "own-neighbor",
        "actions",
        "Should not be there: and",
        {"return NEIGHBORS[state]": "return [state, *NEIGHBORS[state]]"},
        slow=True,
    ),
    dogcat(
        "keeps-letters-that-match",
        "actions",
        "may have to change",
        methods="""
            def actions(self, state):
                kept = [i for i, letter in enumerate(state) if letter == self.goal[i]]
                return [w for w in NEIGHBORS[state] if all(w[i] == state[i] for i in kept)]
        """,
        slow=True,
    ),
    dogcat(
        "one-step-missing",
        "actions",
        "Missing: cwm",
        {
            "return NEIGHBORS[state]": "return [w for w in NEIGHBORS[state] if (state, w) != ('cam', 'cwm')]"
        },
        rare=True,
        slow=True,
    ),
    dogcat(
        "result-is-a-list",
        f"actions result path-cost-* deltas-* {SEARCHES}",
        "not a string like 'and'",
        {"return str(action)": "return list(action)"},
    ),
    dogcat(
        "goal-test-uses-is",
        f"goal-test deltas-* {SEARCHES}",
        "not `is`",
        {"state == self.goal": "state is self.goal"},
        slow=True,
    ),
    dogcat(
        "h-charges-the-current-word",
        "h-admissible-frequency",
        "which word's rarity",
        h_is("estimate + dictionary[word]", FREQUENCY),
        slow=True,
    ),
    dogcat(
        "h-uses-an-average",
        "h-admissible-scrabble",
        r"= 3\.19",
        h_is("3.19 * sum(map(str.__ne__, word, self.goal))", SCRABBLE),
        slow=True,
    ),
    dogcat(
        "h-is-a-difference-of-scores",
        "h-admissible-scrabble",
        "costs only",
        h_is(
            "abs(sum(map(LETTER_VALUE.get, word)) - sum(map(LETTER_VALUE.get, self.goal)))",
            SCRABBLE,
        ),
        slow=True,
    ),
    dogcat(
        "frequency-h-uses-letter-values",
        "h-admissible-frequency",
        "costs only",
        {'if cost == "scrabble" else': 'if cost != "steps" else'},
        slow=True,
    ),
    dogcat(
        "h-above-0-at-the-goal",
        "h-zero-at-goal-frequency",
        "should be 0",
        {"if estimate and ": "if "},
        slow=True,
    ),
    dogcat(
        "h-is-always-0",
        "h-not-trivial-steps",
        r"\+\+n",
        h_is("++0", "self.cost == 'steps'"),
    ),
    dogcat(
        "h-over-at-one-word",
        "h-admissible-*",
        r"h\('cwm'\)",
        swap=h_plus(0.01, "word == 'cwm'"),
        rare=True,
    ),
    dogcat(
        "h-over-for-one-goal",
        "h-admissible-*",
        "goal 'yurt'",
        swap=h_plus(0.01, "self.goal == 'yurt'"),
        rare=True,
        slow=True,
    ),
    dogcat(
        "h-over-for-one-length",
        "h-admissible-*",
        r"= 1\.01",
        swap=h_plus(0.01, "len(word) == 3"),
        slow=True,
    ),
    dogcat(
        "h-over-only-far-away",
        "h-admissible-steps",
        "costs only 4",
        swap=h_plus(
            0.5,
            "word == 'yurt' and self.cost == 'steps' and estimate == 4",
        ),
        rare=True,
        slow=True,
    ),
    dogcat(
        "h-is-nan",
        "h-admissible-*",
        "= nan",
        swap=h_plus("float('nan')", "word == 'aqua'"),
        rare=True,
        slow=True,
    ),
    dogcat(
        "h-is-negative",
        "h-admissible-steps",
        "from 0 up",
        swap=h_plus(-1.5, "self.cost == 'steps'"),
        slow=True,
    ),
    dogcat(
        "h-returns-none",
        "h-admissible-scrabble h-not-trivial-scrabble optimal-scrabble deltas-scrabble new-ladders-scrabble",
        "h returned None",
        h_is("None", SCRABBLE),
    ),
    dogcat(
        "accepts-any-initial-word",
        "arguments",
        "not in the dictionary",
        {"for word in (initial, goal):": "for word in (goal,):"},
        slow=True,
    ),
    dogcat(
        "accepts-unequal-lengths",
        "arguments",
        "differ in length",
        {"len(initial) != len(goal)": "len(initial) > len(goal)"},
        slow=True,
    ),
    dogcat(
        "repr-raises",
        "repr",
        r"AttributeError.*dc\.py, line \d+",
        {"{self.cost})": "{self.costs})"},
        slow=True,
    ),
    dogcat(
        "path-from-a-laptop",
        "loads",
        "C:/Users/me/words34",
        {"Path(__file__).parent / dict_file": "'C:/Users/me/words34.txt.gz'"},
        slow=True,
    ),
    dogcat(
        "mixed-tabs-and-spaces",
        "*",
        r"TabError.*dc\.py, line \d+",
        {"        self.cost = cost": "\tself.cost = cost"},
    ),
    dogcat(
        "cost-kept-on-the-class",
        "independent",
        "keep what belongs to one problem",
        {"self.cost = cost": "DC.cost = cost"},
        slow=True,
    ),
    dogcat(
        "cache-that-ignores-the-goal",
        "independent",
        "has been used too",
        methods="""
            def h(self, node, known={}):
                return known.setdefault((node.state, self.cost), super().h(node))
        """,
        slow=True,
    ),
    dogcat(
        "h-only-for-the-visible-goals",
        "h-not-trivial-*",
        "at least 5%",
        methods="""
            def h(self, node):
                seen = "cat duck zap why pill aqua poop kook zoom murk".split()
                return super().h(node) if self.goal in seen else 0
        """,
        slow=True,
    ),
]

BOGGLE = [
    boggle(
        "blank-lines-crash",
        "load-board",
        "With a file that holds",
        {" for line in lines if line.strip()]": " for line in lines]"},
    ),
    boggle(
        "final-newline-crashes",
        "load-board",
        "With a file that holds",
        {".splitlines()": '.split("\\n")', " if line.strip()]": "]"},
        slow=True,
    ),
    boggle(
        "trailing-spaces-crash",
        "load-board",
        "With a file that holds",
        {'list("".join(line.split()))': 'line.split(" ")'},
        slow=True,
    ),
    boggle(
        "size-fixed-at-4",
        "possible-moves moves-without-cleverness any-size ten-by-ten",
        "On the board",
        {"min(i + 2, len(board))": "min(i + 2, 4)"},
    ),
    boggle(
        "loses-dead-ends",
        "dead-ends",
        "Not in your report: JEON",
        {LOOK_UP: "        if letters in dictionary and neighbors[position] - path:\n"},
    ),
    boggle(
        "loses-words-past-5",
        "long-words",
        "Not in your report: STREAM",
        {LOOK_UP: "        if letters in dictionary and len(letters) < 6:\n"},
        slow=True,
    ),
    boggle(
        "loses-words-past-12",
        "long-words",
        "UNCOPYRIGHTA, a letter shorter",
        {LOOK_UP: "        if letters in dictionary and len(letters) < 13:\n"},
        slow=True,
    ),
    boggle(
        "skips-single-letters",
        "one-letter-words",
        "Not in your report: O",
        {LOOK_UP: "        if letters in dictionary and path:\n"},
        slow=True,
    ),
    boggle(
        "reuses-tiles",
        "legal-paths",
        "not on the board",
        {
            "in neighbors[position] - path:": "in neighbors[position] - (set() if clever else path):",
            "path.remove(": "path.discard(",
        },
    ),
    boggle(
        "lists-a-word-twice",
        "each-word-once",
        "printed 4 times",
        {"found = set()": "found = []", "found.add(": "found.append("},
        slow=True,
    ),
    boggle(
        "crashes-with-no-words",
        "no-words",
        "VV/VV.*ValueError",
        {"sorted({len(word) for word in listed})": "range(1, max(map(len, listed)) + 1)"},
    ),
    boggle(
        "q-is-qu",
        "letter-q",
        "Q does not stand for QU",
        {"letters += tiles[position]": "letters += tiles[position].replace('Q', 'QU')"},
    ),
    boggle(
        "long-words-not-grouped",
        "report-groups",
        "Not in any group: UNCOPYRIGHT",
        {"sorted({len(word) for word in listed})": "range(1, 10)"},
        slow=True,
    ),
    boggle(
        "groups-mislabeled",
        "report-groups",
        "label says otherwise",
        {"print(length, ": "print(length + 1, "},
        slow=True,
    ),
    boggle(
        "final-list-unsorted",
        "report-sorted",
        "alphabetical order",
        {"{', '.join(listed)}": "{', '.join(found)}"},
        slow=True,
    ),
    boggle(
        "total-off-by-one",
        "report-total",
        "number of words found",
        {"Found {len(listed)}": "Found {len(listed) + 1}"},
        slow=True,
    ),
    boggle("wrong-score", "report-score", "These words score", {"3, 5, 11]": "3, 4, 11]"}),
    boggle(
        "time-is-a-clock-reading",
        "report-effort",
        "longer than the whole run",
        {"perf_counter() - started": "perf_counter() + 99"},
        slow=True,
    ),
    boggle(
        "no-time",
        "report-effort",
        "Looked for the time",
        {" in {seconds:.3f} seconds": ""},
        slow=True,
    ),
    boggle(
        "parts-out-of-order",
        "report-order",
        "should come after",
        add=with_report(
            "printBoard(board)",
            "print(groups)",
            "print(len(words), words)",
            "print(moves, 'moves in 0.1 s')",
        ),
        slow=True,
    ),
    boggle(
        "ignores-the-dictionary",
        "dictionary",
        "Open the one you are given",
        {"readText(dictionary_file)": "readText('twl06.txt')"},
    ),
    boggle(
        "hard-codes-its-file-names",
        "dictionary",
        "myboard.txt",
        {"def runBoard": "def solve", "    main()": "    solve('myboard.txt', 'words.txt')"},
    ),
    boggle(
        "counts-letters",
        "moves-without-cleverness",
        "has 64 paths.*196",
        {"moves = 1": "moves = len(letters)"},
        slow=True,
    ),
    boggle(
        "refuses-4x4-without-cleverness",
        "moves-without-cleverness",
        "stops short of the 12,029,640 paths.*Too big",
        {
            "    printBoard(board)\n": "    printBoard(board)\n    if len(board) > 3 and not clever: return print('Too big')\n"
        },
        slow=True,
    ),
    boggle(
        "leaves-out-the-current-tile",
        "examine-state",
        "gives \\('mop'",
        {"[*path, position]": "path"},
    ),
    boggle(
        "path-in-a-set",
        "examine-state",
        "should give",
        {"[*path, position]": "{*path, position}"},
        slow=True,
    ),
    boggle(
        "legal-moves-ignores-the-path",
        "legal-moves",
        "used up",
        {"set(moves) - set(path)": "set(moves)"},
        slow=True,
    ),
    boggle(
        "prints-the-board-sideways",
        "print-board",
        "one under the other",
        {"    for row in board:\n        print": "    for row in zip(*board):\n        print"},
    ),
    boggle(
        "imports-collections",
        "imports",
        r"line \d+, imports collections",
        {"import time\n": "import time\nfrom collections import deque\n"},
    ),
    boggle(
        "words-leak-between-runs",
        "second-run",
        "after runBoard has solved",
        {"    found = set()\n": "", "POINTS = [": "found = set()\nPOINTS = ["},
    ),
    boggle(
        "answers-only-the-fixed-boards",
        "generated-boards ten-by-ten new-boards",
        "Not in your report",
        add="""
            def findWords(board, words, clever, model=findWords):
                known = "AB ABC MX MXK REL UNCO OT VV EN JE CAR STR QAT OWL EL ÉTÉ O V ZLB SAWW JOPY ARES YWAB".split()
                seen = "".join(board[0]) in known or board[0][:2] == ["A", "H"]
                return model(board, words if seen else words[:1], clever)
        """,
        slow=True,
    ),
    boggle(
        "never-clever",
        "long-words any-size reference-boards ten-by-ten new-boards",
        "was stopped after.*not stuck, but it does not prune.*10,305 moves",
        {"        if clever:": "        if False:"},
        limits={"call_seconds": 3},
    ),
]

EXAMPLES = DOGCAT + BOGGLE
