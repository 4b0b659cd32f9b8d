"""Opens an output folder of format 1, which had no record and no listings.

Its results, answer pages and grades.csv say what was handed in. Its sheets and its gradebook are
then read like any that have no tokens, so each mark belongs to the text that the marker saw.
"""

import html
import re
from datetime import datetime
from pathlib import Path
from urllib.parse import unquote

from searchlab.course import Course
from searchlab.instructor.classroom import listing, results, sheets
from searchlab.instructor.classroom.listing import Listing, Version, Work
from searchlab.instructor.classroom.roster import Directory, Person
from searchlab.instructor.classroom.sheets import Row

ANSWER = re.compile(r'<h3>(.*?) <span class="quiet">.*?</h3>\s*(?:<pre>(.*?)</pre>)?', re.S)


def is_needed(out: Path) -> bool:
    return (out / "grades.csv").exists() and not (out / listing.FOLDER).exists()


def migrate(
    out: Path, course: Course, people: Directory, store: results.Store
) -> dict[str, Listing]:
    """The listings that its last runs would have left. Everyone in them is added to the people."""
    rows = {}
    for row in sheets.read(out / "grades.csv", ["student", "status"], 2, "student").rows:
        rows[row.first("student"), row.first("assignment")] = row
        enrolled = not row.first("status").startswith("not on roster")
        people.add(Person(row.first("student"), row.first("name"), enrolled=enrolled))
    listings: dict[str, Listing] = {}
    for name, assignment in course.assignments.items():
        pages = {
            key: _answers(out / "answers" / f"{name}-{key}.html") for key in assignment.written
        }
        for path in sorted((out / "results" / name).glob("*.json")):
            if not (stored := results.read(path)) or not stored.result.assignments:
                continue
            student, result = unquote(path.stem), stored.result
            last = rows.get((student, name))
            if last and last.first("status").endswith("no submission"):
                continue
            people.add(people.people.get(student) or Person(student))
            parts = (course.choose([name], part) for part in assignment.parts)
            chosen = next(
                (c for c in parts if c.heading(name) == result.assignments[0].title),
                course.choose([name]),
            )
            found = Listing(
                chosen, name, {check.id: check.max_score for check in result.checks}, []
            )
            found = listings.setdefault(found.key, found)
            answers = {id: pages[id.partition("/")[2]].get(student, "") for id in found.questions}
            work = _work(student, Version(stored.fingerprint, answers), last)
            found.works.append(work)
            store.put(found, work, work.versions[0], result)
    return listings


def _answers(page: Path) -> dict[str, str]:
    text = page.read_text(encoding="utf-8") if page.exists() else ""
    return {
        html.unescape(student): html.unescape(answer) for student, answer in ANSWER.findall(text)
    }


def _work(student: str, version: Version, row: Row | None) -> Work:
    if not row:
        return Work(
            student, [student], [version], may_be_late="It has not been graded since the upgrade."
        )
    version.commit, _, changes = row.first("commit").partition(" ")
    version.uncommitted = bool(changes)
    version.time = (
        datetime.fromisoformat(row.first("submitted")) if row.first("submitted") else None
    )
    return Work(student, [student], [version])
