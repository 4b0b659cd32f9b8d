"""Reads a Boggle report by its content, whatever its labels, spacing and separators."""

import itertools
import re
import unicodedata
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from searchlab.errors import Failure

from . import oracle, probe
from .oracle import Game

LETTERS = re.compile(r"[^\W\d_]+")
NUMBER = re.compile(r"(?:\d{1,3}(?:,\d{3})+(?!\d)|\d+)(?:\.\d+)?(?:e[-+]?\d+)?")
NOISE = re.compile(
    rf"\x1b\[[\d;]*[mK]|{probe.BOARD_FILE}|{probe.DICTIONARY}|{probe.OTHER_DICTIONARY}"
)
DECIMAL_COMMA = re.compile(r"(?<=\d),(?=\d+ ?s(\b|ec))")
UNIT = re.compile(r" ?([mnuµ]?s\b|(milli|micro|nano)?sec)")
MOST_LABELS = 300
SCORE = re.compile(r"\b(scor|points?\b|pts\b)")
# Labels that a report may use only now and then. Its regular ones are learned from a trial run.
OCCASIONAL_LABELS = frozenset(
    """no none nothing not any empty set list word words letter letters point points move moves
    found there is are was were on off of in the with ms sec second seconds
    one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen""".split()  # noqa: SIM905
)


Slot = tuple[str, int]  # a line with its numbers blanked, and which of those blanks


class Token(NamedTuple):
    text: str
    start: int
    end: int
    line: str

    @property
    def value(self) -> float:
        return float(self.text.replace(",", ""))


def board_pattern(game: Game, in_rows: bool = False) -> re.Pattern[str]:
    """The board's letters in order with no others between; with in_rows, a row at a time."""
    gap = r"[\W\d_]{0,200}"
    across = r"(?:[^\w\n]|[\d_]){0,20}" if in_rows else gap
    down = rf"(?=[\W\d_]{{0,200}}?[\n\])]){gap}" if in_rows else gap
    letters = down.join(across.join(row) for row in game.board.lower().split("/"))
    return re.compile(rf"(?<![^\W\d_]){letters}(?![^\W\d_])")


def tidy(printed: str) -> str:
    return DECIMAL_COMMA.sub(".", NOISE.sub("", on_screen(printed)).lower())


def on_screen(printed: str) -> str:
    """What is left to see, when a line has been printed over and over after a carriage return."""
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in printed.split("\n"))


class Style(NamedTuple):
    """How one student's reports are worded."""

    labels: frozenset[str] = OCCASIONAL_LABELS
    times_board_is_shown: int = 1
    thinks_aloud: bool = False  # it prints strings as it searches, before the report proper
    constants: frozenset[Slot] = frozenset()  # where it has numbers that the board does not change

    @classmethod
    def learn(cls, printed: str, nonsense: Game) -> "Style":
        text, shown = board_pattern(nonsense).subn(" ", tidy(printed))
        tiles = set(nonsense.board.lower())
        labels = {token for token in LETTERS.findall(text) if not set(token) <= tiles}
        if len(labels) > MOST_LABELS:  # labels are taken on trust, so there cannot be many
            raise Failure(
                f"The report has {len(labels):,} different words that are not on the board."
            )
        style = cls(OCCASIONAL_LABELS | labels, shown, thinks_aloud=True)
        proper = Report(printed, nonsense, style)
        return style._replace(thinks_aloud=bool(proper.groups and proper.alphabetical))

    def with_constants(self, *reports: "Report") -> "Style":
        """Given reports for one dictionary on different boards."""
        first, second = (report.slots for report in reports)
        texts = [
            {slot: [n.text for n in slots[slot]] for slot in slots} for slots in (first, second)
        ]
        return self._replace(
            constants=frozenset(s for s in first if texts[0][s] == texts[1].get(s))
        )


class Report:
    """A word that is also a label, such as ON, cannot be told from it, and is taken as right."""

    def __init__(self, printed: str, game: Game, style: Style, seconds: float = 0) -> None:
        self.printed, self.game, self.style = printed, game, style
        self.seconds = seconds  # how long the run really took
        self.text = tidy(printed)
        self.board = board_pattern(game, in_rows=True).search(self.text)
        if shown := style.times_board_is_shown:
            self.text = board_pattern(game).sub(lambda m: " " * len(m[0]), self.text, shown)
        self.numbers = [token for line in self._tokens(NUMBER) for token in line]
        search_ended = self.times[0].start if style.thinks_aloud and self.times else 0
        self.words = [word for word in self._words() if word.start >= search_ended]
        self.listed = {word.text for word in self.words} | (oracle.words_on(game) & style.labels)

    @cached_property
    def alphabetical(self) -> list[Token] | None:
        """The last stretch that holds every word once, in order. Accents may sort either way."""
        texts = [word.text for word in self.words]
        for key in (str, str.upper, _without_accents):
            wanted = sorted(sorted(set(texts)), key=key)
            for i in reversed(range(len(texts) - len(wanted) + 1)):
                if texts[i : i + 1] == wanted[:1] and texts[i : i + len(wanted)] == wanted:
                    return self.words[i : i + len(wanted)]
        return None

    @cached_property
    def groups(self) -> list[list[Token]] | None:
        """Another stretch that holds every word once, with the words of each length together."""
        count, taken = len({word.text for word in self.words}), set(self.alphabetical or ())
        rest = [word for word in self.words if word not in taken]
        starts = reversed(range(min(len(rest) - count + 1, 2000)))
        stretches = (_by_length(rest[i : i + count]) for i in starts)
        best: tuple[tuple[bool, ...], list[list[Token]] | None] = (), None
        for groups in (groups for groups in stretches if groups is not None):
            lengths = [len(group[0].text) for group in groups]
            rises, falls = lengths == sorted(lengths), lengths == sorted(lengths, reverse=True)
            likeness = rises or falls, self.are_apart(groups), rises
            best = max(best, (likeness, groups), key=lambda rated: rated[0])
            if all(likeness):
                break
        return best[1]

    def gaps(self, groups: list[list[Token]]) -> list[str]:
        return [self.text[a[-1].end : b[0].start] for a, b in itertools.pairwise(groups)]

    def are_apart(self, groups: list[list[Token]]) -> bool:
        return all(re.search(r"[\n\d\])]", gap) for gap in self.gaps(groups))

    @cached_property
    def slots(self) -> dict[Slot, list[Token]]:
        found: dict[Slot, list[Token]] = {}
        for numbers in filter(None, self._tokens(NUMBER)):
            blanked = NUMBER.sub("#", numbers[0].line)
            for i, number in enumerate(numbers):
                found.setdefault((blanked, i), []).append(number)
        return found

    @cached_property
    def totals(self) -> list[Token]:
        """The numbers that equal the count of words."""
        counts = [n for n in self.numbers if "." not in n.text and n.value == len(self.listed)]
        return [n for n in counts if not SCORE.search(n.line) or "word" in n.line]

    @cached_property
    def move_counts(self) -> list[Token]:
        """The numbers that could be the count of moves: whole, varying, and above the words'."""
        whole = [n for n in self.numbers if n.text.replace(",", "").isdecimal()]
        others = {*self.scores, *(n for s in self.style.constants for n in self.slots.get(s, ()))}
        others |= {n for n in whole if UNIT.match(self.text, n.end)}
        return [n for n in whole if n.value > len(self.listed) and n not in others]

    @property
    def moves(self) -> int | None:
        """The likeliest of those."""
        labeled = [n for n in self.move_counts if re.search("move|check|explor|search", n.line)]
        return max((int(n.value) for n in labeled or self.move_counts), default=None)

    @cached_property
    def times(self) -> list[Token]:
        """The numbers that could be the time: with a fraction, or with a unit."""

        def is_time(n: Token) -> bool:
            before = self.text[max(n.start - 30, 0) : n.start]
            labeled = re.search(r"(time|elapsed|took|sec)[^\d\n]*$", before)
            unit = UNIT.match(self.text, n.end)
            plausible = n.value < 1e9 and not before.endswith(" -")
            return plausible and bool(re.search("[.e]", n.text) or labeled or unit)

        return list(filter(is_time, self.numbers))

    @cached_property
    def scores(self) -> list[Token]:
        """The numbers on lines about the score, other than a group's or a word's own points."""
        word_lines = {word.line for word in self.words}
        found = []
        for n in self.numbers:
            before = self.text[max(n.start - 40, 0) : n.start]
            about = n.line if LETTERS.search(n.line) else before.rstrip().rpartition("\n")[2]
            partial = n.line in word_lines or re.search(r"letter|length|each|\bper\b", about)
            if SCORE.search(about) and not partial:
                found.append(n)
        return found

    def _words(self) -> Iterator[Token]:
        """A line lists words if, labels aside, at least half of it uses the board's letters."""
        tiles = set(self.game.board.lower().replace("q", "qu"))
        dictionary = set(self.game.dictionary or ())
        for line in self._tokens(LETTERS):
            tokens = [t for t in line if t.text not in self.style.labels]
            tokens = [t for t in tokens if len(t.text) > 1 or t.text in dictionary]
            if 2 * sum(set(t.text) <= tiles for t in tokens) >= len(tokens):
                yield from tokens

    def _tokens(self, pattern: re.Pattern[str]) -> Iterator[list[Token]]:
        for line in re.finditer(".+", self.text):
            text = line[0][:300]
            yield [Token(m[0], *m.span(), text) for m in pattern.finditer(self.text, *line.span())]


def _by_length(words: list[Token]) -> list[list[Token]] | None:
    """The words in groups, or None if a word or a length comes round again."""
    groups: dict[int, dict[str, Token]] = {}
    for word in words:
        group = groups.setdefault(len(word.text), {})
        if word.text in group or len(word.text) != next(reversed(groups)):
            return None
        group[word.text] = word
    return [list(group.values()) for group in groups.values()]


def _without_accents(word: str) -> bytes:
    return unicodedata.normalize("NFD", word).encode("ascii", "ignore")
