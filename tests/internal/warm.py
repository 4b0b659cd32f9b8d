"""What each fork inherits: the libraries, a proved sandbox, the oracles' tables and the pages."""

import gc
import importlib

from searchlab.course import load_course
from searchlab.deliverable import deliverables
from searchlab.instructor.grading.pool import warm_up
from searchlab.instructor.web.pages.templates import TEMPLATES
from searchlab.options import Options

MODULES = [
    "alembic.script",
    "matplotlib.figure",
    "searchlab.cli.instructor.course",
    "searchlab.cli.instructor.term",
    "searchlab.cli.program",
    "searchlab.instructor.release.command",
    "searchlab.instructor.term.sync",
    "searchlab.instructor.web.serve",
    "searchlab.reports.platforms",
    "sqlalchemy.dialects.sqlite",
]

for name in MODULES:
    importlib.import_module(name)
for name in TEMPLATES.list_templates():
    TEMPLATES.get_template(name)
for deliverable in deliverables(load_course()):
    warm_up(deliverable, Options())
gc.freeze()
