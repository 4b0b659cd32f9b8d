"""Checks that students never get."""
