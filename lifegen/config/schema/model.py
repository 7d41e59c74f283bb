"""Defines `Config`, the model of a whole config, which `lifegen.load_config` returns."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import Field

from lifegen.config.schema import values
from lifegen.config.schema.output import Output
from lifegen.config.schema.section import key
from lifegen.config.schema.settings import Scene, Settings
from lifegen.life.colony import Colony

if TYPE_CHECKING:
    from lifegen.config.loaded import ConfigDetails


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
    poster: values.OrAuto[values.Generation] = key(
        None,
        "The generation that a gallery or a printed page shows in place of the animation.",
        "auto",
    )

    _details: "ConfigDetails"  # The loader sets it, and `config/loaded.py` reads it.

    @property
    def colony(self) -> Colony:
        """Generation 0 of the config's colony.

        If `scene` picks a scene, this is the colony that the scene begins or carries on. Otherwise
        it is the top level's, or else that of the first scene with cells. It is empty if that
        has `boards`.
        """
        return self._details.colony_of_scene(self.scene)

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
