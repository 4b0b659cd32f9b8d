"""Writes the exports and the pages. It knows which files it made, and changes no others."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import msgspec

from searchlab.files import write_whole
from searchlab.instructor.store.folder import TermFolder


class Output(NamedTuple):
    make: Callable[[], bytes]
    inputs: str = ""  # a fingerprint of what it is made from, if making it is slow


def write_outputs(folder: TermFolder, batch: str, outputs: Mapping[str, Output]) -> list[str]:
    """Write these files, and delete what the same batch made before but no longer has.

    Returns a sentence on each file that could not be written.
    """
    everything = _read(folder)
    made, problems = everything.get(batch, {}), []
    foreign = [name for name in outputs if name not in made and (folder.path / name).exists()]
    if foreign and folder.outputs.exists():  # without that list, ours cannot be told from others
        problems += [f"{folder.path / name} is not ours. Move it away." for name in foreign]
        outputs = {name: output for name, output in outputs.items() if name not in foreign}
    # Claimed before they are written, so that after a kill none is taken for somebody else's.
    current = {name: made[name] for name, own in outputs.items() if made.get(name) == own.inputs}
    _save(folder, everything | {batch: dict.fromkeys([*made, *outputs], "") | current})
    for name, output in outputs.items():
        if not (output.inputs and name in current and (folder.path / name).exists()):
            try:
                write_whole(folder.path / name, output.make())
            except PermissionError:
                problems.append(f"{folder.path / name} cannot be updated. Close it, and try again.")
                output = output._replace(inputs="")
        current[name] = output.inputs
    for name in made.keys() - outputs.keys():
        (folder.path / name).unlink(missing_ok=True)
    _save(folder, everything | {batch: current})
    return problems


def adopt_outputs(folder: TermFolder, batches: Mapping[str, list[str]]) -> None:
    """Start the list, with any files that an earlier format made."""
    _save(folder, {batch: dict.fromkeys(names, "") for batch, names in batches.items()})


def _read(folder: TermFolder) -> dict[str, dict[str, str]]:
    try:
        return msgspec.json.decode(folder.outputs.read_bytes(), type=dict[str, dict[str, str]])
    except (OSError, msgspec.DecodeError):
        folder.outputs.unlink(missing_ok=True)
        return {}


def _save(folder: TermFolder, everything: dict[str, dict[str, str]]) -> None:
    write_whole(folder.outputs, msgspec.json.encode(everything))
