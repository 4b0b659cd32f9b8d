"""Format 2 had today's record, and a listing of each deliverable as it was last graded."""

from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import msgspec

from searchlab.instructor.facts.people import Person
from searchlab.instructor.store.upgrade.earlier import Earlier, Listing, StoredResult


def is_of_this_format(out: Path) -> bool:
    was_graded = any(out.glob("submissions/*.json")) and (out / "seed.txt").is_file()
    was_collected = (out / "people.json").is_file() and (out / "record.db").is_file()
    return was_graded or was_collected


def read(out: Path) -> Earlier:
    found = Earlier(2, [], {}, {}, {}, [])
    with suppress(OSError, msgspec.DecodeError):  # the listings and the roster rebuild it
        found.people.extend(
            msgspec.json.decode((out / "people.json").read_bytes(), type=list[Person])
        )
    for path in sorted(out.glob("submissions/*.json")):
        try:
            found.listings[path.stem] = msgspec.json.decode(path.read_bytes(), type=Listing)
        except msgspec.DecodeError:
            found.problems.append(f"What was kept of {path.stem} is damaged. Grade it again.")
            continue
        found.looked[path.stem] = datetime.fromtimestamp(path.stat().st_mtime, UTC)
        for _, stored in stored_results(out / "results" / path.stem):
            found.results.update(stored.others | {stored.fingerprint: stored.result})
    return found


def stored_results(folder: Path) -> Iterator[tuple[Path, StoredResult]]:
    """One that is damaged is left out, and graded again."""
    for path in sorted(folder.glob("*.json")):
        with suppress(OSError, msgspec.DecodeError):
            yield path, msgspec.json.decode(path.read_bytes(), type=StoredResult)


def settings_used(earlier: Earlier) -> dict[str, Any]:
    """The course.toml that its listings were graded under, with only their assignments."""
    table: dict[str, Any] = {}
    for key in sorted(earlier.listings, key=earlier.looked.__getitem__):
        course = _without_blanks(earlier.listings[key].course)
        assignments = table.get("assignments", {}) | course.get("assignments", {})
        table |= course | {"assignments": assignments}
    for assignment in table.get("assignments", {}).values():
        assignment.pop("part", None)
    return table


def _without_blanks(table: dict[str, Any]) -> dict[str, Any]:
    """TOML has no null, and JSON no dates."""
    found: dict[str, Any] = {}
    for key, value in table.items():
        if isinstance(value, dict):
            found[key] = _without_blanks(value)
        elif value is not None:
            found[key] = datetime.fromisoformat(value) if key == "due" else value
    return found
