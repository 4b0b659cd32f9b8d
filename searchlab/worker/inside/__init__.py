"""The code that runs in the worker, beside the student's. Standard library only."""
