"""Find and Break questions, whose keys come from running the code with one line changed."""

import random

from searchlab.quiz.answers import same_value
from searchlab.quiz.laboratory import Laboratory, Observation
from searchlab.quiz.program import Change
from searchlab.quiz.sheet import LETTERS, Proof, Question
from searchlab.quiz.text import smallest_edit
from searchlab.quiz.topics import Purpose
from searchlab.worker.inside.experiments import RAISES

MOST_KNOCKOUTS = 90
MOST_LINES_TO_SEARCH = 60
SLIPS_AT_ONCE = 4
MOST_STEPS = 22  # in each of a Break question's calls
LONGEST_LINE = 140


def find(
    lab: Laboratory,
    second: Laboratory,
    purpose: Purpose,
    seen: Observation,
    other_lines: set[int],
    rng: random.Random,
) -> Question | None:
    """`seen` is the symptom's own run. `other_lines` have run elsewhere, and may be options too."""
    program, symptom = lab.program, [purpose.symptom]
    if not seen.outcome or seen.outcome == "True":
        return None
    knockouts = program.knockouts(seen.lines)
    if len(knockouts) > MOST_KNOCKOUTS:
        return None
    outcomes = lab.outcomes(symptom, [change.source for change in knockouts]) if knockouts else []
    telling = [change for change, outcome in zip(knockouts, outcomes) if outcome == ["True"]]
    if not telling or len(outcomes) < len(knockouts):
        return None
    # A line that takes part in the job, or calls one that does, must not be a wrong option.
    change = min(telling, key=lambda one: (one.becomes not in ("True", "False"), rng.random()))
    involved = {program.name_of(program.function_with(one.line)) for one in telling}
    # Nor may a branch that this run did not take, which could do the same job for other inputs.
    entered = set(map(program.function_with, seen.lines))
    elsewhere = {line for line in other_lines if program.function_with(line) not in entered}
    innocent = [
        line
        for line in sorted((seen.lines | elsewhere) - {0})
        if not any(program.are_related(line, one.line) for one in telling)
        if not (line in seen.lines and program.feeds(line, [one.line for one in telling], involved))
    ]
    home = program.function_with(change.line)
    innocent.sort(
        key=lambda line: (
            program.function_with(line) != home,
            abs(line - change.line) // 8,
            rng.random(),
        )
    )
    lines = options_around(change.line, innocent, rng)
    asked_about = next((note.line for note in seen.notes if note.kind == "called"), home)
    functions = tuple(sorted({asked_about, *map(program.function_with, lines)}))
    if len(lines) < len(LETTERS) or len(program.listing(functions)) > MOST_LINES_TO_SEARCH:
        return None
    if second.outcomes(symptom, [program.source, change.source]) != [[seen.outcome], ["True"]]:
        return None
    edit = "taken out" if change.becomes == "pass" else f"replaced by `{change.becomes}`"
    return Question(
        "Find",
        f"Which one of these lines {purpose.wording}?",
        LETTERS[lines.index(change.line)],
        working=f"It is line {change.line}. With `{change.was[:80]}` {edit}, {purpose.otherwise}.",
        follow_up="How else could that have been done, and why did you do it this way?",
        options=tuple(f"line {line}" for line in lines),
        functions=functions,
        proof=Proof((purpose.symptom.wire,), line=change.line, changed_source=change.source),
    )


def options_around(key: int, innocent: list[int], rng: random.Random) -> list[int]:
    """The key's place is drawn first: among its nearest lines it would mostly be in the middle."""
    above, below = [n for n in innocent if n < key], [n for n in innocent if n > key]
    others = len(LETTERS) - 1
    places = [n for n in range(len(LETTERS)) if n <= len(above) and others - n <= len(below)]
    if not places:
        return []
    place = rng.choice(places)
    return sorted([*above[:place], key, *below[: others - place]])


def breakage(
    lab: Laboratory,
    second: Laboratory,
    observations: list[Observation],
    spared: set[int],
    rng: random.Random,
) -> Question | None:
    """A slip on a line other than the `spared`, which changes some of four calls but not all."""
    small = [
        seen
        for seen in observations
        if seen.statements and not seen.experiment.wording
        if lab.stretch(seen.notes, MOST_STEPS)
    ]
    lines = set().union(*(seen.lines for seen in small)) - spared
    slips = [one for one in lab.program.slips(lines) if len(one.new_line) <= LONGEST_LINE]
    slips = rng.sample(slips, min(len(slips), 3 * SLIPS_AT_ONCE))
    experiments = [seen.experiment for seen in small]
    for first in range(0, len(slips), SLIPS_AT_ONCE):
        some = slips[first : first + SLIPS_AT_ONCE]
        for change, after in zip(some, lab.outcomes(experiments, [one.source for one in some])):
            calls = _some_of_each(lab, change, list(zip(small, after)), rng)
            if calls and (question := _break_question(second, change, calls)):
                return question
    return None


def _some_of_each(
    lab: Laboratory, change: Change, calls: list[tuple[Observation, str]], rng: random.Random
) -> list[tuple[Observation, str]]:
    """Calls that the change alters and calls that it does not, all through the changed function."""
    home = lab.program.function_with(change.line)
    through = [
        (seen, after)
        for seen, after in rng.sample(calls, len(calls))
        if after and any(note.kind == "called" and note.line == home for note in seen.notes)
    ]
    altered = [(seen, after) for seen, after in through if not same_value(seen.outcome, after)]
    same = [(seen, after) for seen, after in through if seen.outcome == after]
    same.sort(key=lambda call: change.line not in call[0].lines)
    if not (altered and same) or len(altered) + len(same) < len(LETTERS) - 1:
        return []
    count = max(rng.randint(1, len(LETTERS) - 1), len(LETTERS) - len(same))
    chosen = [*altered[:count], *same][: len(LETTERS)]
    return rng.sample(chosen, len(chosen))


def _entries_of_tables(facts: list[list[str]]) -> list[str]:
    """Those that all the calls agree on. Beside one call, they would show which way it goes."""
    everything = sorted({fact for own in facts for fact in own})
    names = [fact.partition(" is ")[0] for fact in everything]
    return [
        fact
        for fact, name in zip(everything, names)
        if name.endswith(("]", ")")) and names.count(name) == 1
    ]


def _break_question(
    second: Laboratory, change: Change, calls: list[tuple[Observation, str]]
) -> Question | None:
    experiments = [seen.experiment for seen, _ in calls]
    before, after = second.observe(experiments), second.observe(experiments, change.source)
    again = [(old.outcome, new.outcome) for old, new in zip(before, after)]
    if again != [(seen.outcome, outcome) for seen, outcome in calls]:
        return None
    facts, functions = [], set[int]()
    for old, new in zip(before, after):
        stretches = [second.stretch(one.notes, MOST_STEPS + 8) for one in (old, new)]
        same_start = [n for n in old.notes if n.kind == "variable"] == [
            n for n in new.notes if n.kind == "variable"
        ]
        if not (stretches[0] and stretches[1] and same_start):
            return None
        functions.update(stretches[0].functions, stretches[1].functions)
        facts.append(list(dict.fromkeys([*stretches[0].given, *stretches[1].given])))
    shared = _entries_of_tables(facts)
    options = [
        "\n".join(["; ".join(old.statements), *(fact for fact in own if fact not in shared)])
        for old, own in zip(before, facts)
    ]
    altered = {letter: pair for letter, pair in zip(LETTERS, again) if pair[0] != pair[1]}
    told = (
        f"{letter} {new}" if new.startswith(RAISES) else f"{letter} goes from {old} to {new}"
        for letter, (old, new) in altered.items()
    )
    was, becomes = smallest_edit(second.program.lines[change.line - 1].strip(), change.new_line)
    return Question(
        "Break",
        f"In line {change.line}, `{was}` is changed to `{becomes}`. Which of these calls now give "
        "another result than before, or raise an error? Name all that do.",
        ", ".join(altered),
        working=f"The line becomes `{change.new_line}`. {'; '.join(told)}.",
        follow_up="Why does the change leave the others as they were?",
        given=tuple(shared),
        options=tuple(options),
        functions=tuple(sorted(functions)),
        proof=Proof(
            tuple(one.wire for one in experiments), line=change.line, changed_source=change.source
        ),
    )
