"""How each check ended, and which of them explains a fault that several share."""

import re
from dataclasses import dataclass, field

from searchlab.errors import Fault


@dataclass(eq=False)
class Outcome:
    """If it ran and neither passed, nor has a fault, nor waits, then the grader failed."""

    assignment: str
    name: str
    title: str
    hidden: bool = False
    after_any: bool = False
    about: str = ""  # the student's function that it tests, if its name does not say
    needs: list[str] = field(default_factory=list)
    ran: bool = False
    passed: bool = False
    fault: Fault | None = None
    waits_for: "Outcome | None" = None
    allows_for: "list[Outcome]" = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)
    figures: dict[str, float] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"{self.assignment}/{self.name}"

    def is_about(self, function: str) -> bool:
        """By default a check is named for its function, as load-board is for loadBoard."""
        dashed = re.sub("(?=[A-Z])|_", "-", function.strip("_")).lower()
        if function in (self.name, self.about):
            return bool(function)
        return not self.about and f"{self.name}-".startswith(f"{dashed}-")

    def is_settled(self, everything: "list[Outcome]") -> bool:
        """Whether no check that has yet to run can change this one's verdict."""
        if self.waits_for:
            return self.waits_for.is_settled(everything)
        if self.fault:
            return not (self.fault.cause or self.fault.follows)
        return self.ran and (not self.after_any or is_started(everything))

    def first_to_fix(self) -> "Outcome":
        return self.waits_for.first_to_fix() if self.waits_for else self


def is_started(outcomes: list[Outcome]) -> bool:
    """Whether any check that an empty file would fail has earned something."""
    real = [outcome for outcome in outcomes if not outcome.after_any]
    return not real or any(o.passed or (o.fault and o.fault.share) for o in real)


def explain_once(outcomes: dict[str, Outcome]) -> None:
    """Make each check that failed through another's fault wait for that one."""
    by_cause: dict[str, list[Outcome]] = {}
    for outcome in outcomes.values():
        if not (fault := outcome.fault) or fault.share:
            continue
        earlier = outcomes.get(fault.follows)
        if earlier and earlier.fault and earlier.first_to_fix() is not outcome:
            outcome.waits_for = earlier
        elif fault.cause:
            by_cause.setdefault(fault.cause, []).append(outcome)
    for alike in by_cause.values():
        culprit = alike[0].fault.culprit if alike[0].fault else ""
        owner = min(alike, key=lambda outcome: (outcome.hidden, not outcome.is_about(culprit)))
        for outcome in alike:
            if outcome is not owner:
                outcome.waits_for = owner
