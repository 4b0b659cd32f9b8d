"""Reads a Boggle report by its content, whatever its labels, spacing and separators."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property

from searchlab.errors import Failure

from ..truth import oracle
from ..truth.oracle import Game
from .style import OCCASIONAL_LABELS, Slot, Style
from .text import NUMBER, WORD, Token, board_pattern, tidy, tokens_by_line

Groups = list[list[Token]]  # the words of each length
TIME_UNIT = re.compile(r" ?([mnuµ]?s\b|(milli|micro|nano)?sec)")
ENDS_IN_TIME_LABEL = re.compile(r"(time|elapsed|took|sec)[^\d\n]*$")
MOVES_LABEL = re.compile("move|check|explor|search")
SCORE_LABEL = re.compile(r"\b(scor|points?\b|pts\b)")
GROUP_LABEL = re.compile(r"letter|length|each|\bper\b")
MOST_LABELS = 300  # labels are taken on trust, so there cannot be many
MOST_STARTS = 2000  # places at which to look for the start of the groups


class Report:
    """What a solver printed for a game, taken apart.

    A word that is also a label, such as ON, cannot be told from the label, and is taken as right.
    """

    def __init__(self, printed: str, game: Game, style: Style, seconds: float = 0) -> None:
        self.printed = printed
        self.game = game
        self.style = style
        self.seconds = seconds  # how long the run really took

        self.text = tidy(printed)
        self._blank_out_the_board()
        self.numbers = [number for line in tokens_by_line(NUMBER, self.text) for number in line]

        start = self.times[0].start if style.prints_while_searching and self.times else 0
        self.words = [word for word in self._printed_words() if word.start >= start]
        taken_as_right = oracle.words_on(game) & style.labels
        self.listed = {word.text for word in self.words} | taken_as_right

    @cached_property
    def board(self) -> re.Match[str] | None:
        """Where the board is first shown, in rows."""
        return board_pattern(self.game, in_rows=True).search(tidy(self.printed))

    # The words

    @cached_property
    def alphabetical(self) -> list[Token] | None:
        """The last stretch that holds every word once, in order. Accents may sort either way."""
        texts = [word.text for word in self.words]
        for key in (str, str.upper, _without_accents):
            wanted = sorted(sorted(set(texts)), key=key)  # the inner sort settles ties
            start = _last_start_of(wanted, texts)
            if start is not None:
                return self.words[start : start + len(wanted)]
        return None

    @cached_property
    def groups(self) -> Groups | None:
        """Another stretch that holds every word once, with the words of each length together."""
        count = len({word.text for word in self.words})
        in_alphabetical_list = set(self.alphabetical or ())
        others = [word for word in self.words if word not in in_alphabetical_list]
        best = None
        best_signs: tuple[bool, ...] = ()
        for start in reversed(range(min(len(others) - count + 1, MOST_STARTS))):
            groups = _by_length(others[start : start + count])
            if groups is None:
                continue
            signs = self._signs_of_being_meant(groups)
            if all(signs):
                return groups
            if signs > best_signs:
                best, best_signs = groups, signs
        return best

    def gaps(self, groups: Groups) -> list[str]:
        """The text between each group and the next."""
        pairs = itertools.pairwise(groups)
        return [self.text[group[-1].end : following[0].start] for group, following in pairs]

    def are_apart(self, groups: Groups) -> bool:
        """Whether a newline, a number or a bracket comes between each group and the next."""
        return all(re.search(r"[\n\d\])]", gap) for gap in self.gaps(groups))

    # The numbers

    @cached_property
    def slots(self) -> dict[Slot, list[Token]]:
        """The numbers, by where they are printed."""
        slots: dict[Slot, list[Token]] = {}
        for numbers in tokens_by_line(NUMBER, self.text):
            if numbers:
                line = NUMBER.sub("#", numbers[0].line)
                for place, number in enumerate(numbers):
                    slots.setdefault((line, place), []).append(number)
        return slots

    @cached_property
    def totals(self) -> list[Token]:
        """The numbers that could be the count of words."""

        def is_total(number: Token) -> bool:
            if "." in number.text or number.value != len(self.listed):
                return False
            return "word" in number.line or not SCORE_LABEL.search(number.line)

        return list(filter(is_total, self.numbers))

    @cached_property
    def move_counts(self) -> list[Token]:
        """The numbers that could be the count of moves: whole, varying, and above the words'."""
        ruled_out = set(self.scores)
        for slot in self.style.constants:
            ruled_out.update(self.slots.get(slot, ()))

        def is_move_count(number: Token) -> bool:
            is_whole = number.text.replace(",", "").isdecimal()
            if not is_whole or number in ruled_out or self._has_time_unit(number):
                return False
            return number.value > len(self.listed)

        return list(filter(is_move_count, self.numbers))

    @property
    def moves(self) -> int | None:
        """The likeliest count of moves: the largest, among those with a fitting label if any."""
        labeled = [number for number in self.move_counts if MOVES_LABEL.search(number.line)]
        return max((int(number.value) for number in labeled or self.move_counts), default=None)

    @cached_property
    def times(self) -> list[Token]:
        """The numbers that could be the time: those with a fraction, a label or a unit."""

        def is_time(number: Token) -> bool:
            before = self._text_before(number, 30)
            is_clock_reading = number.value >= 1e9
            is_negative = before.endswith(" -")
            if is_clock_reading or is_negative:
                return False
            has_fraction = "." in number.text or "e" in number.text
            has_label = bool(ENDS_IN_TIME_LABEL.search(before))
            return has_fraction or has_label or self._has_time_unit(number)

        return list(filter(is_time, self.numbers))

    @cached_property
    def scores(self) -> list[Token]:
        """The numbers on lines about the score, other than a group's or a word's own points."""
        lines_of_words = {word.line for word in self.words}
        scores = []
        for number in self.numbers:
            label = number.line
            if not WORD.search(label):  # a number on a line of its own is labeled above
                label = self._text_before(number, 40).rstrip().rpartition("\n")[2]
            is_for_some_words = number.line in lines_of_words or GROUP_LABEL.search(label)
            if SCORE_LABEL.search(label) and not is_for_some_words:
                scores.append(number)
        return scores

    def _blank_out_the_board(self) -> None:
        """Put spaces in its place, so that its rows are not read as words."""
        times = self.style.times_board_is_shown
        if times:
            pattern = board_pattern(self.game)
            self.text = pattern.sub(lambda board: " " * len(board[0]), self.text, count=times)

    def _printed_words(self) -> Iterator[Token]:
        """The words of each line on which, labels aside, half or more use the board's letters."""
        tiles = set(self.game.board.lower().replace("q", "qu"))
        dictionary = set(self.game.dictionary or ())
        for line in tokens_by_line(WORD, self.text):
            words = [word for word in line if word.text not in self.style.labels]
            words = [word for word in words if len(word.text) > 1 or word.text in dictionary]
            made_of_tiles = sum(set(word.text) <= tiles for word in words)
            if 2 * made_of_tiles >= len(words):
                yield from words

    def _signs_of_being_meant(self, groups: Groups) -> tuple[bool, ...]:
        """What suggests that these are the report's groups and no accident, strongest first."""
        lengths = [len(group[0].text) for group in groups]
        rises = lengths == sorted(lengths)
        falls = lengths == sorted(lengths, reverse=True)
        return rises or falls, self.are_apart(groups), rises

    def _text_before(self, token: Token, characters: int) -> str:
        return self.text[max(token.start - characters, 0) : token.start]

    def _has_time_unit(self, number: Token) -> bool:
        return bool(TIME_UNIT.match(self.text, number.end))


def learn_style(printed: str, nonsense: Game) -> Style:
    """The style of a report on a game of nonsense words, in which every real word is a label."""
    text, times_board_is_shown = board_pattern(nonsense).subn(" ", tidy(printed))
    tiles = set(nonsense.board.lower())
    labels = {word for word in WORD.findall(text) if not set(word) <= tiles}
    if len(labels) > MOST_LABELS:
        raise Failure(f"Your report has {len(labels):,} different words that are not on the board.")
    style = Style(OCCASIONAL_LABELS | labels, times_board_is_shown, prints_while_searching=True)
    # What comes before the time can be passed over only if a whole report comes after it.
    after_the_time = Report(printed, nonsense, style)
    is_whole = bool(after_the_time.groups and after_the_time.alphabetical)
    return style._replace(prints_while_searching=is_whole)


def constant_slots(first: Report, second: Report) -> frozenset[Slot]:
    """Where two reports have the same numbers. They are for one dictionary on different boards."""

    def numbers_at(slot: Slot, report: Report) -> list[str]:
        return [number.text for number in report.slots.get(slot, ())]

    return frozenset(
        slot for slot in first.slots if numbers_at(slot, first) == numbers_at(slot, second)
    )


def _last_start_of(stretch: list[str], texts: list[str]) -> int | None:
    """The last index at which `texts` goes on with all of `stretch`."""
    if not stretch:
        return len(texts)
    for start in reversed(range(len(texts) - len(stretch) + 1)):
        if texts[start] == stretch[0] and texts[start : start + len(stretch)] == stretch:
            return start
    return None


def _by_length(words: list[Token]) -> Groups | None:
    """The words in groups, or None if a word or a length comes round again."""
    groups: dict[int, dict[str, Token]] = {}
    previous_length = 0
    for word in words:
        length = len(word.text)
        if length in groups and (length != previous_length or word.text in groups[length]):
            return None
        groups.setdefault(length, {})[word.text] = word
        previous_length = length
    return [list(group.values()) for group in groups.values()]


def _without_accents(word: str) -> bytes:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore")
