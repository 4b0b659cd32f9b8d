"""What can be wrong with a report. Each function raises a Failure if its own part is.

All but `words` judge the report against the words that it lists, so that a solver which loses
a word still earns the points for its report.
"""

import re
from collections.abc import Container

from searchlab.errors import Failure
from searchlab.judge.checks import some

from . import oracle, rules
from .report import NUMBER, Report, Token


class WrongWords(Failure):
    loses = invents = False


def words(report: Report, hint: str = "", among: Container[str] | None = None) -> None:
    """With `among`, other words are no concern of this check."""
    expected = oracle.words_on(report.game)
    wrong = {word for word in expected ^ report.listed if among is None or word in among}
    missing, extra = wrong & expected, wrong - expected
    if wrong:
        strangers = extra.difference(report.game.words) if extra else extra
        failure = WrongWords(
            f"Not in your report: {_shown(missing)}." if missing else "",
            f"In your report, but not in the dictionary: {_shown(strangers)}." if strangers else "",
            f"In your report, but not on the board: {_shown(extra - strangers)}."
            if extra - strangers
            else "",
            hint=hint,
        )
        failure.loses, failure.invents = bool(missing), bool(extra)
        raise failure


def groups(report: Report) -> None:
    if report.groups is None:
        last = set(report.alphabetical or ())
        left_out = report.listed - {word.text for word in report.words if word not in last}
        raise Failure(
            "Looked for groups that hold each word once, a length at a time. They are not there.",
            f"Not in any group: {_shown(left_out - report.style.labels)}."
            if last and left_out
            else "",
            hint="print a group for each length that has words.",
        )
    found = report.groups
    if not found:
        return
    first, last_word = found[0][0], found[-1][-1]
    between = report.gaps(found)
    before = [report.text[: first.start].rstrip().rpartition("\n")[2], *between]
    after = [*between, report.text[last_word.end :].partition("\n")[0]]
    if not report.are_apart(found):
        raise Failure("The groups run together.", hint="give each length a line of its own.")
    if _mislabeled(found, before) and _mislabeled(found, after, or_bare=False):
        word = _mislabeled(found, before)[0].text
        raise Failure(
            f"{word.upper()} has {len(word)} letters, but its group's label says otherwise."
        )


def total(report: Report) -> None:
    says_none = not report.listed and re.search(r"\b(no|none|nothing|zero)\b", report.text)
    if not report.totals and not says_none:
        raise Failure(
            f"Looked for the number of words found, {len(report.listed)}, and it is not there.",
            hint="count each different word once, short ones too.",
        )


def alphabetical(report: Report) -> None:
    if report.alphabetical is None:
        wanted = sorted(word.upper() for word in report.listed)
        raise Failure(
            "Looked for one list of all the words in alphabetical order. It is not there.",
            f"It should run: {some(wanted)}.",
        )


def score(report: Report) -> None:
    expected = oracle.score(report.listed)
    if report.scores and expected not in [number.value for number in report.scores]:
        table = (f"{points} for {lengths}" for lengths, points in rules.scoring_table().items())
        raise Failure(
            f"These words score {expected}, but your report says {report.scores[-1].text[:20]}.",
            hint=f"the points by length are {'; '.join(table)}.",
        )


def order(report: Report, needs_board: bool = True) -> None:
    """A part that is missing altogether is for its own check to report, except the board."""
    if needs_board and not report.board:
        raise Failure("Looked for the board, row by row, and it is not there.")
    grouped = [word for group in report.groups or () for word in group]
    if (lengths := [len(word.text) for word in grouped]) != sorted(lengths):
        raise Failure("The groups should go from the shortest words to the longest.")
    effort = {"the number of moves": report.move_counts, "the time": report.times}
    stages = [
        {"the board": [Token("", *report.board.span(), "")] if report.board else []},
        effort,
        {"the groups by length": grouped[:1]},
        {"the number of words": report.totals},
        {"the alphabetical list": (report.alphabetical or [])[:1]},
    ]
    reached, previous = -1, ""
    for stage in stages:
        starts = []
        for part, candidates in stage.items():
            later = [token.start for token in candidates if token.start > reached]
            if candidates and not later:
                raise Failure(
                    f"{part.capitalize()} should come after {previous}.",
                    hint="the order is: board; moves and time; groups; count; alphabetical list.",
                )
            starts += [(start, part) for start in later[:1]]
        reached, previous = max(starts, default=(reached, previous))


def _mislabeled(found: list[list[Token]], gaps: list[str], or_bare: bool = True) -> list[Token]:
    """A word from each group whose label has numbers, but neither its length nor its size."""
    wrong = []
    for group, gap in zip(found, gaps):
        numbers = set(NUMBER.findall(gap))
        is_bare = or_bare and numbers <= {str(len(group))}
        if str(len(group[0].text)) not in numbers and not is_bare:
            wrong.append(group[0])
    return wrong


def _shown(found: set[str] | frozenset[str]) -> str:
    ordered = sorted(found, key=lambda word: (len(word), word))
    return some(word[:30].upper() for word in ordered) if found else ""
