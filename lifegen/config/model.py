"""Defines `Config`, the model of a whole config, which `lifegen.load_config` returns."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import Field

from lifegen.base.errors import Place
from lifegen.config.adapt import adapt_to_target
from lifegen.config.schema import values
from lifegen.config.schema.output import Output, Target
from lifegen.config.schema.section import ValidationContext, key
from lifegen.config.schema.settings import Scene, Settings
from lifegen.config.spec import FilmSpec
from lifegen.config.tree import LocatedDict, Places
from lifegen.life.colony import Colony


@dataclass(frozen=True)
class Origin:
    """Records where a config came from, so that its outputs can be named and it can be changed."""

    source: str  # the file or name that messages call it by
    stem: str  # what its outputs are called by default
    is_file: bool  # a YAML file, as opposed to a pattern, a name or Python objects
    tree: LocatedDict  # its keys as typed, after `extends` and overrides
    context: ValidationContext
    fields: dict[str, str]  # if it is a variant, its values as typed
    as_typed: LocatedDict | None = None  # its keys with `vary`, which `tree` has had applied

    @property
    def is_sweep(self) -> bool:
        """Whether it is the first variant of a config with `vary`, and stands for them all."""
        return bool(self.fields and self.as_typed)

    @property
    def inputs(self) -> list[Path]:
        """Every file that was read to load the config."""
        return self.context.inputs

    @property
    def place_of(self) -> Places:
        """Where each key was typed, or else just the config's name."""
        return Places(self.tree, Place(self.source))


class Config(Settings):
    """A lifegen config. It needs a `colony` or `boards`, here or in its `scenes` or `panels`."""

    output: Output = Field(default_factory=Output.model_construct, description="What is written.")
    # The loader reads the scenes itself, as each is merged over the keys here.
    scenes: Annotated[tuple[Scene, ...], values.parsed_by(lambda _: (), list[Scene])] = key(
        (), "A list of scenes, which make a film."
    )
    scene: Annotated[int | None, values.parsed_by(values.parse_text, int | str)] = key(
        None, "The only scene to render. Give its name, or its number counting from 1."
    )
    # The loader applies `vary` before validation, so the field is only for the schema.
    vary: Annotated[None, values.parsed_by(lambda _: None, dict[str, Any])] = key(
        None,
        "Keys, spelled as for `--set`, each with a list of values or a range such as `1..4`. Every "
        "combination is rendered.",
    )
    poster: values.OrAuto[values.Generation] = key(
        None,
        "The generation that a gallery or a printed page shows in place of the animation.",
        "auto",
    )

    _origin: Origin
    _spec: FilmSpec
    _dark_spec: FilmSpec | None

    @property
    def colony(self) -> Colony:
        """Generation 0 of the config's colony.

        If `scene` picks a scene, this is the colony that the scene begins or carries on. Otherwise
        it is the top level's, or else that of the first scene with cells. It is empty if that
        has `boards`.
        """
        builder = self.spec.builder
        for scene in self.spec.scenes[: self.scene or 0]:
            if scene.panels and scene.panels[0].builder:
                builder = scene.panels[0].builder
        return builder.colony

    # The rest is for lifegen's own use, and is not in the manual.

    @property
    def origin(self) -> Origin:
        return self._origin

    @property
    def spec(self) -> FilmSpec:
        """What the keys come to, once all inheritance and every default has been applied."""
        return self._spec

    def spec_for(self, target: Target) -> FilmSpec:
        """Return the spec of one output's picture."""
        film = self._dark_spec if target.is_dark else self._spec
        assert film
        return adapt_to_target(film, target)

    def with_specs(self, origin: Origin, spec: FilmSpec, dark_spec: FilmSpec | None) -> Self:
        """Return a copy that has what the loader worked out from its keys."""
        copy = self.model_copy()
        copy._origin, copy._spec, copy._dark_spec = origin, spec, dark_spec
        return copy

    def with_default_size(self, size: int | tuple[int, int]) -> Self:
        """Return a config with this `output.size`, unless it gives its own."""
        if "size" in self.output.model_fields_set:
            return self
        resized = self.model_copy(update={"output": self.output.model_copy(update={"size": size})})
        dark_spec = self._dark_spec and replace(self._dark_spec, size=size)
        return resized.with_specs(self.origin, replace(self.spec, size=size), dark_spec)

    def without_cells(self) -> Self:
        """Free the cells, so that a batch can hold thousands of configs at once.

        The cells are read again from their text when they are wanted.
        """
        for builder in [self.spec.builder, *(panel.builder for panel in self.spec.panels)]:
            if builder:
                builder.release()
        origin = replace(self.origin, tree=self.origin.tree.without("colony"))
        return self.with_specs(origin, self.spec, self._dark_spec)

    def __repr__(self) -> str:
        return f"<Config {self.name!r}>"

    __str__ = __repr__


def make_json_schema() -> dict[str, Any]:
    """Return the JSON Schema that `lifegen schema` prints."""
    schema = Config.model_json_schema()
    needed = "colony", "boards", "scenes", "panels", "extends"
    schema["anyOf"] = [{"required": [name]} for name in needed]
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, **schema, "title": "lifegen config"}
