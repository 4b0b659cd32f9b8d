"""The search kit's checks. Checks of your own can go below them, as plain functions."""

from searchlab.kits.search.checks import Checks


class TestSearch(Checks):
    """Each runs if course.toml has a row for it."""
