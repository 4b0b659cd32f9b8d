"""The checks that students never see."""

from searchlab.kits.search.checks import HiddenChecks


class TestHidden(HiddenChecks):
    """A* from starts that the term's secret seed chooses."""
