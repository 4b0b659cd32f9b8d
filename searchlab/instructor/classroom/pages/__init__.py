"""What people read. The marking app serves these pages, and grade-class writes them as files."""

from searchlab.instructor.classroom.pages.read_only import write

__all__ = ["write"]
