"""Defines `Routes`, which answers each of the page's requests about the config.

Each route is served at the address `/NAME`, and each request has a thread of its own. Its query
says which version and which frame it is about. The routes are private to the page.
"""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pydantic import BaseModel, FiniteFloat
from starlette.responses import FileResponse, Response

from lifegen.base.errors import InputError
from lifegen.base.geometry import Box
from lifegen.base.progress import CANCELLATION_CHECK, listen_to
from lifegen.life.cells import Orientation
from lifegen.patterns.catalogue import find as find_classic
from lifegen.patterns.catalogue import load_classics
from lifegen.preview.media import PictureMaker, SoundMaker
from lifegen.preview.outline import Json, describe_status
from lifegen.preview.parts import TrialPart
from lifegen.preview.plots import ShownPlot, list_plots, step_by_generation
from lifegen.preview.session import Session, Version
from lifegen.preview.trials import find_safe_places, run_trial

_LONGEST_WAIT = 20  # seconds that a request for the status is kept waiting
_PATIENCE = 0.5  # seconds for a job to end, when the preview stops


class Superseded(BaseException):
    """Ends a job that is no longer wanted. Like Ctrl-C, it passes handlers of `Exception`."""


class Turns:
    """Runs slow jobs one at a time. A newer job cancels an older one that has the same key."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._newest: dict[str, object] = {}  # a ticket for each key
        self._is_closed = False

    @contextmanager
    def take(self, key: str, subject: object = None) -> Iterator[None]:
        """Wait for a turn. `Superseded` may be raised then, or from deep inside the work.

        Jobs that give equal subjects are all wanted, so one does not cancel another.
        """
        ticket = self._newest[key] = object() if subject is None else subject

        def raise_if_superseded() -> None:
            if self._is_closed or self._newest[key] != ticket:
                raise Superseded

        with self._lock, listen_to(CANCELLATION_CHECK, raise_if_superseded):
            raise_if_superseded()
            yield

    def close(self, patience: float) -> None:
        """Cancel every job, and wait up to so many seconds for the one in hand to end."""
        self._is_closed = True
        if self._lock.acquire(timeout=patience):
            self._lock.release()


class Query(BaseModel):
    """Holds whatever a request may say. Each route reads the fields that it needs."""

    page: str = ""  # tells one open page from another
    changes: int = -1  # `Status.changes` of the last status that the page got
    version: int = 0  # `Version.number`, which goes up with each good save of the config
    frame: int = 0
    serial: int = 0  # of the last picture that the page got, so that only changes need be sent
    forward: bool = True
    # A pixel of the picture, and the one at which a drag began:
    x: FiniteFloat = 0
    y: FiniteFloat = 0
    from_x: FiniteFloat | None = None
    from_y: FiniteFloat | None = None
    # A part that is being tried:
    name: str = ""
    panel: int = 0
    cell_x: int = 0
    cell_y: int = 0
    flipped: bool = False
    turns: int = 0  # quarter turns
    at_scene_start: bool = False


class Routes:
    """Answers requests from a session. `folder` is for temporary files."""

    def __init__(self, session: Session, folder: Path) -> None:
        self._session = session
        self._pictures = PictureMaker()
        self._sounds = SoundMaker(folder)
        # Each kind of work has turns of its own, so that a slow search never holds up a picture.
        self._drawing = Turns()
        self._mixing = Turns()
        self._pointing = Turns()
        self._trying = Turns()

    def list_routes(self) -> list[Callable[[Query], Response]]:
        playing = [self.status, self.picture, self.png, self.sound, self.step]
        return [*playing, self.cell, self.object, self.catalogue, self.part, self.fate, self.places]

    def close(self) -> None:
        for turns in (self._mixing, self._drawing, self._pointing, self._trying):
            turns.close(_PATIENCE)

    def status(self, query: Query) -> Response:
        """Answer as soon as the status differs from the page's."""
        status = self._session.wait_for_change(query.changes, _LONGEST_WAIT)
        return make_json_response(describe_status(status))

    def picture(self, query: Query) -> Response:
        with self._drawing.take(query.page):
            patch = self._pictures.make_patch(self._find_version(query), query.frame, query.serial)
        headers = {"X-Facts": json.dumps(patch.facts)}
        return Response(patch.pixels, headers=headers, media_type="application/octet-stream")

    def png(self, query: Query) -> Response:
        with self._drawing.take(f"{query.page} png"):  # so that the next picture does not cancel it
            png = self._pictures.make_png(self._find_version(query), query.frame)
        return Response(png, media_type="image/png")

    def sound(self, query: Query) -> Response:
        plan = self._find_version(query).plan
        if not plan.soundtrack:
            raise InputError("this config has no sound")
        with self._mixing.take(query.page):
            return FileResponse(self._sounds.mix(plan), media_type="audio/wav")

    def step(self, query: Query) -> Response:
        plan = self._find_version(query).plan
        return make_json_response({"frame": step_by_generation(plan, query.frame, query.forward)})

    def cell(self, query: Query) -> Response:
        """Say which cell is at a pixel, or which box of cells a drag has covered."""
        pixel = start = query.x, query.y
        is_drag = False
        if query.from_x is not None and query.from_y is not None:
            start, is_drag = (query.from_x, query.from_y), True
        for plot in self._list_plots(query):
            if plot.contains(start):
                (x, y), (start_x, start_y) = plot.cell_at(pixel), plot.cell_at(start)
                box = Box.of_cell(x, y).union(Box.of_cell(start_x, start_y))
                return make_json_response(_describe_cells(plot, x, y, box, is_drag))
        return make_json_response(None)

    def object(self, query: Query) -> Response:
        """Say which object is at a cell, or else what the cell holds."""
        plot = self._find_plot(query)
        cell = query.cell_x, query.cell_y
        with self._pointing.take(query.page):
            sighting = plot.find_object(cell)
            if not sighting:
                text = plot.describe_cell(cell)
                return make_json_response(text and {"text": text})
        return make_json_response(
            {"text": sighting.species.describe(), "outline": plot.outline(sighting.box)}
        )

    def catalogue(self, query: Query) -> Response:
        """List the catalogue's parts for the rules of a version's panels."""
        panels = self._find_version(query).plan.panels
        rules = {panel.source.rule_name.partition(":")[0] for panel in panels}  # without a grid
        classics = [each for each in load_classics() if each.rule in rules]
        return make_json_response([{"key": c.key, "family": c.family} for c in classics])

    def part(self, query: Query) -> Response:
        """Say where a part's cells are in the picture, and name its trial."""
        part = self._make_part(query)
        outlines = (part.plot.outline(Box.of_cell(x, y)) for x, y in part.cells)
        trial = repr([query.version, part.plot.scene, query.panel, part.generation, part.keys])
        facts = {"trial": trial, "canChooseTime": not part.is_beside_other_panels}
        return make_json_response(facts | {"outlines": list(filter(None, outlines))})

    def fate(self, query: Query) -> Response:
        """Give the YAML that adds a part, and say what becomes of the part in that film."""
        with self._trying.take(query.page, subject=query):
            part = self._make_part(query)
            part.read_colony()  # It raises an error if no part can be tried there.
            yaml, advice, panels = run_trial(part, self._find_version(query))
            verdict, text = part.describe_fate(panels)
        return make_json_response(
            {"verdict": verdict, "text": text, "yaml": yaml, "advice": advice}
        )

    def places(self, query: Query) -> Response:
        """List the nearby places at which a part is hit and survives."""
        with self._trying.take(query.page, subject=query):
            places = find_safe_places(self._make_part(query), self._find_version(query))
        return make_json_response([_describe_place(place) for place in places])

    def _find_version(self, query: Query) -> Version:
        """Return the version that a request is about, or end a request about an earlier one."""
        version = self._session.status.version
        if not version or version.number != query.version:
            raise Superseded
        if not 0 <= query.frame < version.plan.frames:
            raise InputError(f"there is no frame {query.frame}")
        return version

    def _list_plots(self, query: Query) -> list[ShownPlot]:
        return list_plots(self._find_version(query).plan, query.frame)

    def _find_plot(self, query: Query) -> ShownPlot:
        plots = self._list_plots(query)
        if not 0 <= query.panel < len(plots):  # The page has moved on to a scene without it.
            raise Superseded
        return plots[query.panel]

    def _make_part(self, query: Query) -> TrialPart:
        classic = find_classic(query.name)
        if not classic:
            raise InputError("the catalogue has no such part")
        return TrialPart(
            classic=classic,
            orientation=Orientation(query.flipped, query.turns % 4),
            centre=(query.cell_x, query.cell_y),
            plot=self._find_plot(query),
            joins_at_scene_start=query.at_scene_start,
        )


def make_json_response(content: object, status: int = 200) -> Response:
    """Return JSON in ASCII. Starlette's own would fail on a file's name that is not UTF-8."""
    return Response(json.dumps(content), status, media_type="application/json")


def _describe_cells(plot: ShownPlot, x: int, y: int, box: Box, is_drag: bool) -> Json:
    return {
        "panel": plot.index,
        "x": str(x),  # JavaScript's numbers could not hold every coordinate.
        "y": str(y),
        "text": str([[box.x0, box.x1], [box.y0, box.y1]] if is_drag else [x, y]),
        "size": f"{box.width:,} × {box.height:,} cells" if is_drag else None,
        "outline": plot.outline(box),
    }


def _describe_place(part: TrialPart) -> Json:
    x, y = part.centre
    return {
        "x": str(x),
        "y": str(y),
        "flipped": part.orientation.is_flipped,
        "turns": part.orientation.quarter_turns,
        "text": str(list(part.at)),
        "outline": part.plot.outline(Box.of_cell(x, y)),
    }
