"""The result for Gradescope: results/results.json, beside the submission folder."""

import json
from pathlib import Path
from typing import Any

from searchlab.files import write_whole
from searchlab.result import Result
from searchlab.writers import text


def publish(result: Result, folder: Path) -> None:
    print(text.render(result))  # only the instructor sees this log
    to_come = [
        line for section in result.assignments for line in text.still_to_come(result, section)
    ]
    record: dict[str, Any] = {"output_format": "text", "stdout_visibility": "hidden"}
    if result.errors:  # with no score, Gradescope reports a failed run rather than a zero
        record["output"] = text.total(result)
    else:
        record["output"] = "\n".join(text.notes(result) + to_come)
        record["score"] = result.score
        record["tests"] = [
            {
                "name": check.title,
                "score": check.score,
                "max_score": check.max_score,
                "status": "passed" if check.status == "passed" else "failed",
                "output": check.message,
                "output_format": "text",
                "visibility": "hidden" if check.hidden else "visible",
            }
            for check in result.for_student().checks
        ]
    results = folder.resolve().parent / "results" / "results.json"
    write_whole(results, json.dumps(record, indent=2).encode())
