"""Makes plain `pytest` grade this folder's work, just as `searchlab grade` does."""

from searchlab.judge.plugin import attach


def pytest_configure(config):
    attach(config)
