"""`searchlab grade-class`: match folders to students, grade, add marks and lateness, export."""
