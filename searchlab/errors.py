"""The ways things go wrong: the user's mistakes, the student's, and the grader's own."""


class UsageError(Exception):
    """Bad arguments or a bad input file. The command prints the message and exits with 2."""


class GraderError(Exception):
    """The grader itself is at fault, so no score may be given."""


class Fault(BaseException):
    """Something wrong with the student's work, in words for the student.

    Checks that fail with the same `cause` are explained once, under the check that `culprit`
    names if there is one. `place` is the student's file and line.
    """

    def __init__(
        self,
        *lines: str,
        hint: str = "",
        try_it: str = "",
        cause: str = "",
        culprit: str = "",
        place: tuple[str, int] | None = None,
    ) -> None:
        super().__init__()
        self.lines = list(lines)
        self.hint = hint
        self.try_it = try_it
        self.cause = cause
        self.culprit = culprit
        self.place = place

    def __str__(self) -> str:
        hint = self.hint and f"Hint: {self.hint}"
        try_it = self.try_it and f"Try it: {self.try_it}"
        return "\n".join(filter(None, [*self.lines, hint, try_it]))


class Failure(Fault, Exception):
    """A wrong answer or an exception. This is what a check raises."""


class Stopped(Fault):
    """The worker died or passed a limit. Not an Exception, so hypothesis does not retry it."""
