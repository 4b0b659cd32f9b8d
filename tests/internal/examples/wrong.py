"""Wrong work. Each fault loses the checks that name it or follow from it, and no others."""

from .right import boggle, dogcat, with_report


def h_is(expression, when):
    """An edit that makes h this expression away from the goal, whenever `when` holds."""
    last_lines = "        if estimate and self.cost"
    return {
        last_lines: f"        if estimate and {when}:\n            return {expression}\n{last_lines}"
    }


def h_plus(extra, when):
    """An edit that adds this to the right h away from the goal, whenever `when` holds."""
    return h_is(f"estimate + (self.cost == 'frequency') * dictionary[self.goal] + {extra}", when)


SCRABBLE = "self.cost == 'scrabble'"
FREQUENCY = "self.cost == 'frequency'"
SEARCHES = "optimal-* new-ladders-*"
LOOK_UP = "        if letters in dictionary:\n"

DOGCAT = [
    dogcat(
        "j-and-x-cost-8",
        loses="path-cost-scrabble",
        says="should give 6, but path_cost gives 8",
        swap={'6: "jx"': '8: "jx"'},
    ),
    dogcat(
        "one-letter-too-cheap",
        loses="path-cost-scrabble",
        says="brings in V",
        swap={'"fhvwy"': '"fhwy"', '"bcmp"': '"bcmpv"'},
    ),
    dogcat(
        "drops-the-running-total",
        loses="path-cost-steps",
        says="c = 10.25",
        swap={"return c + 1\n": "return 1\n"},
    ),
    dogcat(
        "frequency-lacks-the-1",
        loses="path-cost-frequency",
        says="1 plus the rarity",
        swap={"c + 1 + dictionary": "c + dictionary"},
    ),
    dogcat(
        "own-neighbor",
        loses="actions",
        says="Should not be there: and",
        swap={"return NEIGHBORS[state]": "return [state, *NEIGHBORS[state]]"},
    ),
    dogcat(
        "keeps-letters-that-match",
        loses="actions",
        says="may have to change",
        methods="""
            def actions(self, state):
                kept = [i for i, letter in enumerate(state) if letter == self.goal[i]]
                return [w for w in NEIGHBORS[state] if all(w[i] == state[i] for i in kept)]
        """,
    ),
    dogcat(
        "one-step-missing",
        loses="actions",
        says="Missing: cwm",
        swap={
            "return NEIGHBORS[state]": "return [w for w in NEIGHBORS[state] if (state, w) != ('cam', 'cwm')]"
        },
        rare=True,
    ),
    dogcat(
        "result-is-a-list",
        loses=f"actions result path-cost-* deltas-* {SEARCHES}",
        says="not a string like 'and'",
        swap={"return str(action)": "return list(action)"},
    ),
    dogcat(
        "goal-test-uses-is",
        loses=f"goal-test deltas-* {SEARCHES}",
        says="not `is`",
        swap={"state == self.goal": "state is self.goal"},
    ),
    dogcat(
        "path-cost-uses-is",
        loses="path-cost-steps",
        says="not `is`",
        shows=r"\[\[1\], \[2\.\d+\]\]",
        swap={
            'if self.cost == "steps":\n            return c': 'if self.cost is "steps":\n            return c'
        },
    ),
    dogcat(
        "path-cost-is-wrong-only-for-a-typed-cost",
        loses="path-cost-steps",
        says="should give 1, but path_cost gives 2.*not `is`",
        shows=r"\[\[2\], \[1\]\]",
        swap={"return c + 1\n": "return c + (2 if self.cost is COSTS[0] else 1)\n"},
    ),
    dogcat(
        "h-is-too-high-only-for-a-typed-cost",
        loses="h-admissible-scrabble",
        says="not `is`. Your code does one thing when 'scrabble' is typed",
        never_says="See it",
        shows=r"\[14, 4\]",
        swap=h_is("estimate + 10", "self.cost is 'scrabble'"),
    ),
    dogcat(
        "h-is-too-high-and-an-is-does-no-harm",
        loses="h-admissible-scrabble",
        says="See it",
        never_says="`is`",
        swap=h_is("estimate + 10", f"type(word) is str and {SCRABBLE}"),
    ),
    dogcat(
        "h-charges-the-current-word",
        loses="h-admissible-frequency",
        says="which word's rarity",
        swap=h_is("estimate + dictionary[word]", FREQUENCY),
    ),
    dogcat(
        "h-uses-an-average",
        loses="h-admissible-scrabble",
        says=r"= 3\.19",
        swap=h_is("3.19 * sum(map(str.__ne__, word, self.goal))", SCRABBLE),
    ),
    dogcat(
        "h-is-a-difference-of-scores",
        loses="h-admissible-scrabble",
        says="costs only",
        swap=h_is(
            "abs(sum(map(LETTER_VALUE.get, word)) - sum(map(LETTER_VALUE.get, self.goal)))",
            SCRABBLE,
        ),
    ),
    dogcat(
        "frequency-h-uses-letter-values",
        loses="h-admissible-frequency",
        says="costs only",
        swap={'if cost == "scrabble" else': 'if cost != "steps" else'},
    ),
    dogcat(
        "h-above-0-at-the-goal",
        loses="h-zero-at-goal-frequency",
        says="should be 0",
        swap={"if estimate and ": "if "},
    ),
    dogcat(
        "h-is-always-0",
        loses="h-not-trivial-steps",
        says=r"\+\+n",
        swap=h_is("++0", "self.cost == 'steps'"),
    ),
    dogcat(
        "h-over-at-one-word",
        loses="h-admissible-*",
        says=r"h\('cwm'\) = 1.01, .* Hint: its one step costs 1. Work out h\('cwm'\) by hand",
        swap=h_plus(0.01, "word == 'cwm'"),
        rare=True,
    ),
    dogcat(
        "h-over-for-one-goal",
        loses="h-admissible-*",
        says="goal 'yurt'",
        swap=h_plus(0.01, "self.goal == 'yurt'"),
        rare=True,
    ),
    dogcat(
        "h-over-for-one-length",
        loses="h-admissible-*",
        says=r"= 1\.01",
        swap=h_plus(0.01, "len(word) == 3"),
    ),
    dogcat(
        "h-over-only-far-away",
        loses="h-admissible-steps",
        says="costs only 4",
        swap=h_plus(
            0.5,
            "word == 'yurt' and self.cost == 'steps' and estimate == 4",
        ),
        rare=True,
    ),
    dogcat(
        "h-is-nan",
        loses="h-admissible-*",
        says="= nan",
        swap=h_plus("float('nan')", "word == 'aqua'"),
        rare=True,
    ),
    dogcat(
        "h-is-negative",
        loses="h-admissible-steps",
        says="from 0 up",
        swap=h_plus(-1.5, "self.cost == 'steps'"),
    ),
    dogcat(
        "h-returns-none",
        loses="h-admissible-scrabble h-not-trivial-scrabble optimal-scrabble deltas-scrabble new-ladders-scrabble",
        says="h returned None",
        swap=h_is("None", SCRABBLE),
    ),
    dogcat(
        "accepts-any-initial-word",
        loses="arguments",
        says="not in the dictionary",
        swap={"for word in (initial, goal):": "for word in (goal,):"},
    ),
    dogcat(
        "accepts-unequal-lengths",
        loses="arguments",
        says="differ in length",
        swap={"len(initial) != len(goal)": "len(initial) > len(goal)"},
    ),
    dogcat(
        "repr-raises",
        loses="repr",
        says=r"AttributeError.*dc\.py, line \d+",
        swap={"{self.cost})": "{self.costs})"},
    ),
    dogcat(
        "path-from-a-laptop",
        loses="loads",
        says="C:/Users/me/words34",
        swap={"Path(__file__).parent / dict_file": "'C:/Users/me/words34.txt.gz'"},
    ),
    dogcat(
        "mixed-tabs-and-spaces",
        loses="*",
        says=r"TabError.*dc\.py, line \d+",
        swap={"        self.cost = cost": "\tself.cost = cost"},
    ),
    dogcat(
        "cost-kept-on-the-class",
        loses="independent",
        says="keep what belongs to one problem",
        swap={"self.cost = cost": "DC.cost = cost"},
    ),
    dogcat(
        "cache-that-ignores-the-goal",
        loses="independent",
        says="has been used too",
        methods="""
            def h(self, node, known={}):
                return known.setdefault((node.state, self.cost), super().h(node))
        """,
    ),
    dogcat(
        "h-only-for-the-visible-goals",
        loses="h-not-trivial-*",
        says="at least 5%",
        methods="""
            def h(self, node):
                seen = "cat duck zap why pill aqua poop kook zoom murk".split()
                return super().h(node) if self.goal in seen else 0
        """,
    ),
]

BOGGLE = [
    boggle(
        "blank-lines-crash",
        loses="load-board",
        says="With a file that holds",
        swap={" for line in lines if line.strip()]": " for line in lines]"},
    ),
    boggle(
        "final-newline-crashes",
        loses="load-board",
        says="With a file that holds",
        swap={".splitlines()": '.split("\\n")', " if line.strip()]": "]"},
    ),
    boggle(
        "trailing-spaces-crash",
        loses="load-board",
        says="With a file that holds",
        swap={'list("".join(line.split()))': 'line.split(" ")'},
    ),
    boggle(
        "size-fixed-at-4",
        loses="possible-moves moves-without-cleverness any-size ten-by-ten",
        says="On the board",
        swap={"min(i + 2, len(board))": "min(i + 2, 4)"},
    ),
    boggle(
        "loses-dead-ends",
        loses="dead-ends",
        says="Not in your report: JEON",
        swap={LOOK_UP: "        if letters in dictionary and neighbors[position] - path:\n"},
    ),
    boggle(
        "loses-words-past-5",
        loses="long-words",
        says="Not in your report: STREAM",
        swap={LOOK_UP: "        if letters in dictionary and len(letters) < 6:\n"},
    ),
    boggle(
        "loses-words-past-12",
        loses="long-words",
        says="UNCOPYRIGHTA, a letter shorter",
        swap={LOOK_UP: "        if letters in dictionary and len(letters) < 13:\n"},
    ),
    boggle(
        "skips-single-letters",
        loses="one-letter-words",
        says="Not in your report: O",
        swap={LOOK_UP: "        if letters in dictionary and path:\n"},
    ),
    boggle(
        "reuses-tiles",
        loses="legal-paths",
        says="not on the board",
        swap={
            "in neighbors[position] - path:": "in neighbors[position] - (set() if clever else path):",
            "path.remove(": "path.discard(",
        },
    ),
    boggle(
        "lists-a-word-twice",
        loses="each-word-once",
        says="printed 4 times",
        swap={"found = set()": "found = []", "found.add(": "found.append("},
    ),
    boggle(
        "crashes-with-no-words",
        loses="no-words",
        says="VV/VV.*ValueError",
        swap={"sorted({len(word) for word in listed})": "range(1, max(map(len, listed)) + 1)"},
    ),
    boggle(
        "q-is-qu",
        loses="letter-q",
        says="Q does not stand for QU",
        swap={"letters += tiles[position]": "letters += tiles[position].replace('Q', 'QU')"},
    ),
    boggle(
        "long-words-not-grouped",
        loses="report-groups",
        says="Not in any group: UNCOPYRIGHT",
        swap={"sorted({len(word) for word in listed})": "range(1, 10)"},
    ),
    boggle(
        "groups-mislabeled",
        loses="report-groups",
        says="label says otherwise",
        swap={"print(length, ": "print(length + 1, "},
    ),
    boggle(
        "final-list-unsorted",
        loses="report-sorted",
        says="alphabetical order",
        swap={"{', '.join(listed)}": "{', '.join(found)}"},
    ),
    boggle(
        "total-off-by-one",
        loses="report-total",
        says="number of words found",
        swap={"Found {len(listed)}": "Found {len(listed) + 1}"},
    ),
    boggle(
        "wrong-score",
        loses="report-score",
        says="These words score",
        swap={"3, 5, 11]": "3, 4, 11]"},
    ),
    boggle(
        "time-is-a-clock-reading",
        loses="report-effort",
        says="longer than the whole run",
        swap={"perf_counter() - started": "perf_counter() + 99"},
    ),
    boggle(
        "no-time",
        loses="report-effort",
        says="Looked for the time",
        swap={" in {seconds:.3f} seconds": ""},
    ),
    boggle(
        "parts-out-of-order",
        loses="report-order",
        says="should come after",
        add=with_report(
            "printBoard(board)",
            "print(groups)",
            "print(len(words), words)",
            "print(moves, 'moves in 0.1 s')",
        ),
    ),
    boggle(
        "ignores-the-dictionary",
        loses="dictionary",
        says="Open the one you are given",
        swap={"readText(dictionary_file)": "readText('twl06.txt')"},
    ),
    boggle(
        "hard-codes-its-file-names",
        loses="dictionary",
        says="myboard.txt",
        swap={"def runBoard": "def solve", "    main()": "    solve('myboard.txt', 'words.txt')"},
    ),
    boggle(
        "counts-letters",
        loses="moves-without-cleverness",
        says="has 64 paths.*196",
        swap={"moves = 1": "moves = len(letters)"},
    ),
    boggle(
        "refuses-4x4-without-cleverness",
        loses="moves-without-cleverness",
        says="stops short of the 12,029,640 paths.*Too big",
        swap={
            "    printBoard(board)\n": "    printBoard(board)\n    if len(board) > 3 and not clever: return print('Too big')\n"
        },
    ),
    boggle(
        "leaves-out-the-current-tile",
        loses="examine-state",
        says="gives \\('mop'",
        swap={"[*path, position]": "path"},
    ),
    boggle(
        "path-in-a-set",
        loses="examine-state",
        says="should give",
        swap={"[*path, position]": "{*path, position}"},
    ),
    boggle(
        "legal-moves-ignores-the-path",
        loses="legal-moves",
        says="used up",
        swap={"set(moves) - set(path)": "set(moves)"},
    ),
    boggle(
        "prints-the-board-sideways",
        loses="print-board",
        says="one under the other",
        swap={"    for row in board:\n        print": "    for row in zip(*board):\n        print"},
    ),
    boggle(
        "imports-collections",
        loses="imports",
        says=r"line \d+, imports collections",
        swap={"import time\n": "import time\nfrom collections import deque\n"},
    ),
    boggle(
        "words-leak-between-runs",
        loses="second-run",
        says="after runBoard has solved",
        swap={"    found = set()\n": "", "POINTS = [": "found = set()\nPOINTS = ["},
    ),
    boggle(
        "answers-only-the-fixed-boards",
        loses="generated-boards ten-by-ten new-boards",
        says="Not in your report",
        add="""
            def findWords(board, words, clever, model=findWords):
                known = "AB ABC MX MXK REL UNCO OT VV EN JE CAR STR QAT OWL EL ÉTÉ O V ZLB SAWW JOPY ARES YWAB".split()
                seen = "".join(board[0]) in known or board[0][:2] == ["A", "H"]
                return model(board, words if seen else words[:1], clever)
        """,
    ),
    boggle(
        "never-clever",
        loses="long-words any-size reference-boards ten-by-ten new-boards",
        says="was stopped after.*not stuck, but it does not prune.*10,305 moves",
        swap={"        if clever:": "        if False:"},
        limits={"call_seconds": 3},
    ),
]

EXAMPLES = DOGCAT + BOGGLE
