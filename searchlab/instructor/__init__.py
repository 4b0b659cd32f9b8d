"""What only instructors get: releasing an assignment, and grading a class."""

import sys

# nbgrader imports jsonschema, which would spend seconds building this optional parser of IRIs.
sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
