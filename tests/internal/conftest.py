"""The fixtures that several areas share, and the order in which the tests run."""

import gc
import os
import pickle
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import settings

from searchlab.course import ROOT, load_course
from searchlab.deliverable import deliverables
from searchlab.files import write_tree
from searchlab.instructor.store import gradebook_file

from .browser import chromium, open_page  # noqa: F401 (fixtures)
from .helpers import (
    copy_of_the_project,
    handouts_with_fixed_samples,
    quick_copy,
    quick_course,
    short_word_lists,
)
from .hosting import Host
from .quick_start import sitecustomize  # noqa: F401 (for this process too)
from .school import School, without_grading

QUICK_START = Path(__file__).with_name("quick_start")  # on the path of each Python that is started
# These have the longest tests. Begun last, one of them would keep the other workers waiting.
FIRST = ["internal", "platforms", "authoring", "grading"]

settings.register_profile("internal", derandomize=True, database=None, deadline=None)
settings.load_profile("internal")


def pytest_configure(config):
    config.option.maxschedchunk = 1  # or xdist deals a run of long tests to one worker
    config.addinivalue_line("markers", "slow: another seed, or one more example of its kind")
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    os.environ["PYTHONPATH"] = os.pathsep.join(
        dict.fromkeys(filter(None, [*paths, str(QUICK_START)]))
    )
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # or each import of NumPy spins on every core


def pytest_collection_modifyitems(items):
    places = {folder: place for place, folder in enumerate(FIRST)}
    items.sort(key=lambda item: places.get(item.path.parent.name, len(FIRST)))


def pytest_collection_finish():
    gc.freeze()  # or pytest would search the libraries' objects for garbage, many times over


@pytest.fixture(scope="session")
def made_once(tmp_path_factory):
    """Gives the path that `make(path)` has filled. Only the first worker to ask does the work."""
    shared = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        shared = shared.parent

    def made(name, make):
        path, finished = shared / name, shared / f"{name}.finished"
        with FileLock(shared / f"{name}.lock"):
            if not finished.exists():
                make(path)
                finished.touch()
        return path

    return made


@pytest.fixture
def master(made_once, tmp_path):
    """A copy of the project, for a test to change as an instructor would."""
    return quick_copy(made_once("project", copy_of_the_project), tmp_path / "master")


@pytest.fixture
def small_master(master):
    """That copy with few words and the checks of `quick_course`, and nothing yet due."""
    write_tree(master, short_word_lists() | handouts_with_fixed_samples())
    quick_course(master / "course.toml", year=2099)
    return master


@pytest.fixture(scope="session")
def students_copy(made_once):
    """The files of a release of both assignments."""

    def make(path):
        from searchlab.instructor.release import build  # which imports nbgrader

        files = build.students_copy(deliverables(load_course()), ROOT / "course.toml")
        path.write_bytes(pickle.dumps(files))

    return pickle.loads(made_once("students-copy", make).read_bytes())


@pytest.fixture(scope="session")
def empty_gradebook(made_once):
    return made_once("gradebook.db", gradebook_file.create)


@pytest.fixture
def school(tmp_path, monkeypatch, empty_gradebook):
    without_grading(monkeypatch, empty_gradebook)
    return School(tmp_path, monkeypatch)


@pytest.fixture
def host(school):
    return Host(school)
