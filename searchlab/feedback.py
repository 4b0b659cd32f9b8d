"""What a student is told about one check, in parts that stay apart until they are shown."""

from msgspec import Struct

MOST_LINES = 20


class Feedback(Struct, frozen=True, omit_defaults=True):
    given: tuple[str, ...] = ()  # the case that was tried
    what: str = ""  # what happened
    example: tuple[str, ...] = ()
    where: tuple[str, ...] = ()  # the student's own lines, as in a traceback
    printed: tuple[str, ...] | None = None  # the end of what their code printed, if that matters
    hint: str = ""
    try_it: str = ""  # a command that shows it
    waits_for: str = ""  # the title of the check to fix first
    allows_for: tuple[str, ...] = ()  # the titles of checks whose faults were not charged again
    see_it: str = ""  # a command that draws it

    def __str__(self) -> str:
        lines = [*self.given, self.what, *self.example, *self.where]
        if self.printed is not None:
            lines.append("Your code printed:" if self.printed else "Your code printed nothing.")
            lines += [f"  | {line}" for line in self.printed]
        lines += [f'Not charged again: the fault under "{title}".' for title in self.allows_for]
        lines.append(self.waits_for and f'Fix "{self.waits_for}" first.')
        lines.append(self.hint and f"Hint: {self.hint}")
        lines.append(self.see_it and f"See it: {self.see_it}")
        lines.append(self.try_it and f"Try it: {self.try_it}")
        return "\n".join(filter(None, lines))


def printable(text: str, limit: int = 4000) -> str:
    """Text from a student, cut to length, with anything that could steer a terminal spelled out."""
    shown = "".join(c if c.isprintable() or c == "\n" else ascii(c)[1:-1] for c in text[:limit])
    return shown + ("..." if len(text) > limit else "")


def both_ends(printed: str) -> list[str]:
    """The start and the end of some output, short enough to show."""
    lines = [line[:100] for line in printed.splitlines() if line.strip()]
    return [*lines[:4], "...", *lines[-5:]] if lines[10:] else lines


def last_lines(printed: str) -> list[str]:
    """The end of some output, short enough to show."""
    lines = [line[:100] for line in printed[-20_000:].splitlines() if line.strip()]
    return ["..."] * (len(lines) > MOST_LINES) + lines[-MOST_LINES:]
