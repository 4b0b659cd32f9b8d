"""Runs the checks with pytest, and turns what they find into a result."""
