"""Converts a `CameraTarget` from cell coordinates to the plane, for a hexagonal lattice.

A box of cells is a parallelogram there, which has far more room than a round colony needs. So
wherever it can, this looks at the cells themselves.
"""

from collections.abc import Sequence
from fractions import Fraction

from lifegen.analysis.species import Velocity
from lifegen.base.geometry import Box, bounding_box
from lifegen.plan.camera.lattice import Lattice
from lifegen.plan.camera.targets import CameraTarget
from lifegen.plan.sources.base import FrameSource, Snapshot
from lifegen.plan.sources.hints import Hints
from lifegen.plan.timing.timeline import Timeline

_SAMPLES = 120  # generations of a run that one still view must hold


def project_target(
    target: CameraTarget, lattice: Lattice, hints: Hints, timeline: Timeline, source: FrameSource
) -> CameraTarget:
    if not (lattice.is_hex and target.boxes):
        return target
    # The box of a ship moves on, and that of a gun has room for a stream that is yet to come.
    if any(target.velocity) or hints.emits_stream:
        boxes = {frame: lattice.project_box(box) for frame, box in target.boxes.items()}
    elif len(target.boxes) == 1:
        generations = timeline.sample_generations(_SAMPLES)
        boxes = {0: _project_contents(target.boxes[0], lattice, generations, source)}
    else:
        snapshots = source.visit([timeline.generation(frame) for frame in target.boxes])
        boxes = {
            frame: _project_cells_in(box, lattice, snapshot) or lattice.project_box(box)
            for (frame, box), snapshot in zip(target.boxes.items(), snapshots, strict=True)
        }
    return target._replace(
        boxes=boxes,
        velocity=_project_vector(target.velocity, lattice),
        offset=_project_vector(target.offset, lattice),
        grid=target.grid and lattice.project_box(target.grid).grown(1),
    )


def _project_contents(
    box: Box, lattice: Lattice, generations: Sequence[int], source: FrameSource
) -> Box:
    """Return the box of the plane around whatever is in a box of cells in these generations."""
    found = (_project_cells_in(box, lattice, snapshot) for snapshot in source.visit(generations))
    return bounding_box(*found) or lattice.project_box(box)


def _project_cells_in(box: Box, lattice: Lattice, snapshot: Snapshot) -> Box | None:
    cells = snapshot.cells_within(box)
    return lattice.project_box(box) if cells is None else lattice.project_cells(cells)


def _project_vector(vector: Velocity, lattice: Lattice) -> Velocity:
    across, up = lattice.to_plane(*vector)
    return Fraction(across), Fraction(up)
