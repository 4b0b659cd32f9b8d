"""What only instructors get: releasing an assignment, and grading a class."""
