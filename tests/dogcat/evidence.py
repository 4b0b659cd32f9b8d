"""The kit's table for markers, under each cost."""

from functools import partial

from searchlab.kits.search.evidence import along_a_path

from .rules import COSTS

TABLES = {f"h under the {cost} cost": partial(along_a_path, cost) for cost in COSTS}
