"""What people read. The marking app serves these pages, and grade-class writes them as files."""

from searchlab.instructor.classroom.pages.overview import MOST_FAILURES_SHOWN, Summary
from searchlab.instructor.classroom.pages.read_only import write
from searchlab.instructor.classroom.pages.site import TEMPLATES

__all__ = ["MOST_FAILURES_SHOWN", "TEMPLATES", "Summary", "write"]
