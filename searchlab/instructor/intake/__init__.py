"""Rosters, downloads and commits in, submissions out."""
