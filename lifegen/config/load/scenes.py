"""Reads and validates a config's scenes, and resolves each to a `SceneSpec`.

A config with a `scenes` key is a *film*. Each of its scenes is merged over what it inherits from
the top level, and is one of three kinds: a *card*, which shows only text; a scene that begins a new
colony; or a scene that *carries on* with the colony of the scene before.

A config with no `scenes` key is a *clip*, and its top level becomes its only scene.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from lifegen.base import limits
from lifegen.base.errors import (
    InputError,
    Problem,
    did_you_mean,
    error_location,
    errors_at,
    quote_value,
)
from lifegen.config.assets.builder import ColonyBuilder
from lifegen.config.assets.formulas import FORMULA, Formula
from lifegen.config.assets.series import Series, merge_series
from lifegen.config.fields import CAPTION_FIELDS, fill_fields
from lifegen.config.load.panels import (
    all_give_cells,
    fit_columns_to_titles,
    gives_cells,
    list_panel_trees,
    make_builder,
    read_panel,
    resolve_panel,
    resolve_style,
)
from lifegen.config.load.sources import TreeReader
from lifegen.config.model import Config
from lifegen.config.schema import values
from lifegen.config.schema.output import Output
from lifegen.config.schema.pace import USUAL_FPS
from lifegen.config.schema.section import validate_as
from lifegen.config.schema.settings import Scene, Settings, pace_of
from lifegen.config.spec import Narration, PanelSpec, SceneSpec
from lifegen.config.timing import FilmClock, resolve_timing
from lifegen.config.tree import LocatedDict, Places, as_tree, input_error_at, locate, merge_trees

_MOST_NAMES_TO_LIST = 8
_TOP_LEVEL_ONLY = ("output", "scenes", "scene", "poster", "vary")
_INHERITED_BY_EVERY_SCENE = ("style", "layout", "engine", "memory")
# A scene that carries on gets these from the scene before, and not from the top level.
_INHERITED_BY_NEW_COLONY = ("rule", "start", "plot_range", "panels")
_NOT_FOR_CARDS = (
    "colony",
    "boards",
    "series",
    "add",
    "remove",
    "generations",
    "speed",
    "step",
    "expect",
    *_INHERITED_BY_NEW_COLONY,
)


class ReadScene(NamedTuple):
    """Holds a scene's keys, which are public as an item of `Config.scenes`, and its spec."""

    keys: Scene
    spec: SceneSpec


def link_scenes(scenes: Sequence[SceneSpec], top_series: Sequence[Series]) -> tuple[SceneSpec, ...]:
    """Return the scenes with each panel that carries on joined to one in the scene before.

    If the two scenes have different numbers of panels, all carry on from the first. A panel's
    series are merged over those of the panel that it carries on from, or else over the top level's.
    """
    linked = []
    earlier: tuple[PanelSpec, ...] = ()  # the panels of the last scene that had any

    def link(panel: PanelSpec, index: int) -> PanelSpec:
        if panel.builder:
            return replace(panel, series=merge_series(top_series, panel.series))
        series = merge_series(earlier[index].series, panel.series)
        return replace(panel, continues=index, series=series)

    for scene, following in pairwise([*scenes, None]):
        assert scene
        pairs_up = len(scene.panels) == len(earlier)
        panels = tuple(link(panel, n if pairs_up else 0) for n, panel in enumerate(scene.panels))
        earlier = panels or earlier
        is_continued = bool(
            following and following.timing.carries_on and following.panels[0].start is None
        )
        linked.append(replace(scene, panels=panels, is_continued=is_continued))
    return tuple(linked)


class SceneReader:
    """Reads a config's scenes in order, and remembers what each hands on to the next.

    `top_level` is None if it has mistakes. The scenes are then still read, so that theirs are
    reported too. `label` names the config in messages.
    """

    def __init__(
        self, reader: TreeReader, top_tree: LocatedDict, top_level: Config | None, label: str
    ) -> None:
        self._reader = reader
        self._top_tree = top_tree
        self._top_level = top_level
        self._label = label
        self._has_shown_cells = False  # in any scene so far
        self._carried_keys = LocatedDict()  # what the last scene with cells hands on
        self._fields = set(CAPTION_FIELDS)  # that a caption may have, going by the series so far
        if top_level:
            self._fields.update(series.name for series in top_level.series)

    def read_scenes(self, top_builder: ColonyBuilder | None) -> list[ReadScene]:
        """Return the scenes that could be read, and add all mistakes to the reader's problems."""
        is_film = self._top_tree.has_value("scenes")
        scenes = list(self._read_film()) if is_film else [self._read_clip(top_builder)]
        self._check_timing([scene and scene.spec for scene in scenes], is_film)
        self._check_voice_count([scene.spec for scene in scenes if scene and scene.keys.voice])
        return list(filter(None, scenes))

    def _read_clip(self, builder: ColonyBuilder | None) -> ReadScene | None:
        """Return the only scene of a clip, or None if the top level has mistakes."""
        tree, top_level = self._top_tree, self._top_level
        panel_trees = list_panel_trees(self._reader, tree, self._top_tree)
        if not gives_cells(tree) and not all_give_cells(panel_trees):
            raise InputError(Problem("'colony' is required", locate(tree, [])))
        names = Settings.model_fields.keys() - {"name", "expect"} if top_level else ()
        keys = Scene.model_construct(**{name: getattr(top_level, name) for name in names})
        # The panels are read even under a top level with mistakes, so that theirs are reported too.
        scene = self._resolve(keys, tree.without("colony"), builder, panel_trees)
        return scene if top_level else None

    def _read_film(self) -> Iterator[ReadScene | None]:
        """Yield each scene, or None for one whose mistakes stopped it being read."""
        typed = self._top_tree["scenes"]
        place = locate(self._top_tree, ["scenes"])
        items = list(typed) if values.is_list(typed) else []
        if not 1 <= len(items) <= limits.SCENES:
            wanted = f"a list of 1 to {limits.SCENES:,} scenes, each starting with -"
            raise InputError(Problem(f"scenes: expected {wanted}", place))
        for number, item in enumerate(items, 1):
            scene = None
            # Scenes that came from Python have no line, so messages give their number.
            file = place.file if place.line else f"scene {number}"
            with self._reader.collect_problems(), error_location(file, place.line):
                scene = self._read_scene(self._read_own_tree(item))
            yield scene

    def _read_own_tree(self, item: Any) -> LocatedDict:
        """Return a scene's keys after its `extends`. Report and drop any that are for the film."""
        if not isinstance(item, Mapping):
            raise values.wrong_value_error(item, "a scene, such as {colony: glider, duration: 4}")
        own_tree = as_tree(item)
        misplaced = own_tree.only(*_TOP_LEVEL_ONLY, *Output.key_names())
        for name, place in misplaced.key_places.items():
            where = "at the top level" if name in _TOP_LEVEL_ONLY else "in the top level's `output`"
            message = f"`{name}` is for the whole film, so it belongs {where}"
            self._reader.problems.append(Problem(message, place))
        extended = self._reader.apply_extends(own_tree.without(*misplaced))
        if extended.has_value("scenes"):
            raise InputError(Problem("a scene cannot extend a film", locate(own_tree, ["extends"])))
        return extended.without(*_TOP_LEVEL_ONLY)

    def _read_scene(self, own_tree: LocatedDict) -> ReadScene:
        """Merge a scene's own keys over those that it inherits, and validate it and its panels."""
        is_card = own_tree.has_value("card")
        has_colony = gives_cells(own_tree)
        carries_on = not is_card and not has_colony and self._has_shown_cells
        begins_colony = not is_card and not carries_on
        if not is_card:
            self._has_shown_cells = True

        tree = self._inherit_keys(own_tree, begins_colony=begins_colony, carries_on=carries_on)
        panel_trees = list_panel_trees(self._reader, tree, self._top_tree)
        if is_card:
            self._check_card(own_tree)
        else:
            self._save_carried_keys(tree, panel_trees)
        needs_top_colony = begins_colony and not has_colony
        if needs_top_colony:
            self._check_colony_is_given(own_tree, panel_trees)

        keys: Scene = validate_as(Scene, self._reader.apply_theme(tree), self._reader.context)
        if needs_top_colony and (top := self._top_level):
            keys = keys.model_copy(update={"boards": top.boards, "parts": top.parts})
        builder = make_builder(keys, tree, self._label) if begins_colony else None
        return self._resolve(keys, tree, builder, panel_trees)

    def _inherit_keys(
        self, own_tree: LocatedDict, begins_colony: bool, carries_on: bool
    ) -> LocatedDict:
        """Return a scene's own keys, merged over those of the top level and the scene before."""
        names = list(_INHERITED_BY_EVERY_SCENE)
        if begins_colony:
            names += _INHERITED_BY_NEW_COLONY
        if own_tree.has_value("colony"):
            names.append("colony")  # so that `colony: {rotate: 90}` can change the top level's
        inherited = self._top_tree.only(*names)
        if carries_on:
            inherited = merge_trees(inherited, self._carried_keys)
        if "panels" in own_tree:
            inherited = inherited.without("panels")
            if isinstance(layout := inherited.get("layout"), LocatedDict):
                inherited["layout"] = layout.without("row_titles", "column_titles")
        inherited.place = own_tree.place
        return merge_trees(inherited, own_tree)

    def _save_carried_keys(self, tree: LocatedDict, panel_trees: Sequence[LocatedDict]) -> None:
        """Keep a scene's layout, and its panels' styles and names, for a scene that carries on."""
        self._carried_keys = tree.only("layout")
        if panel_trees:
            self._carried_keys.put("panels", [panel.only("style", "name") for panel in panel_trees])

    def _check_card(self, own_tree: LocatedDict) -> None:
        for name in _NOT_FOR_CARDS:
            if own_tree.has_value(name):
                message = f"a card shows no cells, so it takes no `{name}`; begin another scene"
                self._reader.problems.append(Problem(message, own_tree.key_places[name]))

    def _check_colony_is_given(
        self, own_tree: LocatedDict, panel_trees: Sequence[LocatedDict]
    ) -> None:
        """Report a first scene without a `colony`, unless its panels or the top level give one."""
        if not (all_give_cells(panel_trees) or gives_cells(self._top_tree)):
            cause = "there is no colony to carry on; give one here or at the top level"
            self._reader.problems.append(Problem(cause, own_tree.place))

    def _resolve(
        self,
        keys: Scene,
        tree: LocatedDict,
        builder: ColonyBuilder | None,
        panel_trees: Sequence[LocatedDict],
    ) -> ReadScene:
        """Return a scene with its panels. A panel that has mistakes is left out."""
        self._record_formulas(keys, tree)
        whole = resolve_panel(keys, tree, builder)
        top_name = self._top_level.name if self._top_level else None
        # The top level's name stands for any colony but one that a scene or a panel gives itself.
        name = keys.name or (None if tree.has_value("colony") else top_name)
        panel_keys, panels = [], []
        for own_tree in panel_trees:
            place = own_tree.place if own_tree.place.file else locate(tree, ["panels"])
            with self._reader.collect_problems(), errors_at(place):
                own_keys, panel = read_panel(self._reader, whole, own_tree, self._label)
                self._record_formulas(own_keys, panel.place_of.tree)
                inherited_name = keys.name if gives_cells(own_tree) else name
                panels.append(replace(panel, name=panel.name or inherited_name))
                panel_keys.append(own_keys)
        is_card = keys.card is not None
        carries_on = not (is_card or builder or all_give_cells(panel_trees))
        arrangement = keys.layout
        if panel_trees or not self._top_tree.has_value("scenes"):
            arrangement = fit_columns_to_titles(arrangement, len(panel_trees), tree)
        spec = SceneSpec(
            name=keys.name,
            style=resolve_style(keys.style),
            timing=resolve_timing(keys, self._top_level, carries_on, Places(tree)),
            narration=Narration(keys.voice, keys.says),
            place_of=Places(tree),
            panels=() if is_card else tuple(panels or [replace(whole, name=name)]),
            card=keys.card or "",
            subtitle=keys.subtitle or "",
            arrangement=arrangement,
            is_grid=bool(panels),
        )
        return ReadScene(keys.model_copy(update={"panels": tuple(panel_keys)}), spec)

    def _record_formulas(self, keys: Scene, tree: LocatedDict) -> None:
        """Have the formulas in a scene or a panel checked, along with its colours and fonts."""
        self._fields.update(series.name for series in keys.series)
        for path, text in _list_texts(keys, self._fields) if keys.style.math else ():
            key = ".".join(step for step in path if isinstance(step, str))
            for formula in FORMULA.findall(text or ""):
                self._reader.context.unchecked_names.append(
                    Formula(formula, key, locate(tree, path))
                )

    def _check_timing(self, scenes: Sequence[SceneSpec | None], is_film: bool) -> None:
        """Report the mistakes in timing that show without running anything."""
        top_level = self._top_level
        clock = FilmClock(USUAL_FPS)
        if top_level:
            top_pace = pace_of(top_level)
            clock = FilmClock(top_level.output.fps or (USUAL_FPS if is_film else top_pace.fps))
            if fault := top_pace.find_contradiction(clock.fps):
                place = locate(self._top_tree, [fault.key])
                clock.problems.append(Problem(f"{fault.key}: {fault.cause}", place))
        for scene in scenes:
            if not scene:
                clock.forget_speed()
                continue
            pace = clock.pace_for(scene.timing)
            if fault := pace.find_fault(clock.fps):
                clock.problems.append(scene.timing.problem(fault.key, fault.cause))
            elif frames := pace.frames(clock.fps):
                clock.add_frames(scene.timing, frames)
            if clock.is_past_limit:
                break
            if scene.panels:
                clock.end_at_speed(scene.timing, pace.final_speed(clock.fps))
        self._reader.problems += clock.problems

    def _check_voice_count(self, spoken: Sequence[SceneSpec]) -> None:
        if len(spoken) > limits.VOICES:
            count = f"{len(spoken):,} in the film, and the limit is {limits.VOICES:,}"
            place = spoken[limits.VOICES].place_of("voice")
            self._reader.problems.append(Problem(f"voice: there are {count}", place))


def _list_texts(keys: Scene, fields: set[str]) -> Iterator[tuple[list[str | int], str | None]]:
    """Yield each text that may be drawn, with the path of its key."""
    yield ["card"], keys.card
    yield ["subtitle"], keys.subtitle
    for name in ("row_titles", "column_titles"):
        for index, text in enumerate(getattr(keys.layout, name)):
            yield ["layout", name, index], text
    for index, title in enumerate(keys.style.titles):
        yield ["style", "title", index], title.text
    for index, caption in enumerate(keys.style.captions):
        filled = fill_fields(caption.text, dict.fromkeys(fields, 1))
        yield ["style", "caption", index], filled
    for index, label in enumerate(keys.style.labels):
        yield ["style", "labels", index, "text"], label.text
    yield ["style", "legend"], keys.style.legend_title
    yield ["style", "graph_series"], keys.style.graph_series
    for state, text in keys.style.state_names:
        yield ["style", "state_names", str(state)], text
    for name, parts in [("colony", keys.parts), ("add", keys.add)]:
        for index, part in enumerate(parts):
            yield [name, index, "label"], part.label


def find_unmatched_keys(scenes: Sequence[SceneSpec]) -> Iterator[Problem]:
    """Yield a problem for each style key that is about a series or a state that is not there."""
    panels = [panel for scene in scenes for panel in scene.panels]
    has_boards = any(panel.boards for panel in panels)
    for panel in panels:
        style = panel.style
        names = ["population", *(series.name for series in panel.series)]
        if style.graph and style.graph_series not in names:
            hint = did_you_mean(style.graph_series, names, f"there is only {', '.join(names)}")
            cause = f"there is no series {quote_value(style.graph_series)}{hint}"
            yield Problem(f"style.graph_series: {cause}", panel.place_of("style", "graph_series"))
        for state, _ in () if has_boards else style.state_colors:
            if state not in range(1, limits.STATES):
                wanted = f"a state from 1 to {limits.STATES - 1}"
                cause = f"expected {wanted}, not {state}; for a colony, 0 is the `background`"
                yield Problem(
                    f"style.state_colors: {cause}", panel.place_of("style", "state_colors")
                )


def find_selected_scene(scenes: Sequence[SceneSpec], tree: LocatedDict) -> int | None:
    """Return the number, from 1, of the scene that the `scene` key picks by number or by name."""
    if not tree.has_value("scene"):
        return None
    wanted = values.parse_text(tree["scene"])
    typed_number = values.as_number(wanted)
    if typed_number is not None and typed_number in range(1, len(scenes) + 1):
        return int(typed_number)
    names = [(scene.name or "").casefold() for scene in scenes]
    matches = [number for number, name in enumerate(names, 1) if name == wanted.casefold()]
    if len(matches) == 1:
        return matches[0]
    if matches:
        first, second = matches[:2]
        cause = f"scenes {first} and {second} are both called {quote_value(wanted)}; give a number"
    else:
        given = [quote_value(scene.name) for scene in scenes if scene.name][:_MOST_NAMES_TO_LIST]
        choices = " or ".join(filter(None, [", ".join(given), f"a number from 1 to {len(scenes)}"]))
        hint = did_you_mean(wanted, filter(None, names), f"give {choices}")
        cause = f"there is no scene {quote_value(wanted)}{hint}"
    raise input_error_at(tree["scene"], cause)
