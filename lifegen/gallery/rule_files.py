"""Rule files, which are copied beside the patterns that need them."""

from collections.abc import Sequence
from pathlib import Path

from lifegen.base.errors import RenderError
from lifegen.base.files import Inputs, write_whole
from lifegen.batch.sources import Source
from lifegen.config.loaded import panels_of
from lifegen.config.schema.model import Config
from lifegen.gallery import records


def needed_by(config: Config) -> dict[str, bytes]:
    """By file name. A rule that is built in needs none."""
    panels = panels_of(config)
    rules = [*(p.keys.rule for p in panels), *(p.builder.rule for p in panels if p.builder)]
    return {f"{r.name}.rule": r.file.data for r in rules if r and r.file and r.file.path}


class RuleFiles:
    """Items share them, so one is the gallery's own if any item's record has its digest."""

    def __init__(self, media: Path, sources: Sequence[Source], inputs: Inputs) -> None:
        self._media = media
        self._wanted: dict[str, bytes] = {}
        for config in filter(None, (source.config for source in sources)):
            self._wanted = needed_by(config) | self._wanted
        present = [path for path in media.glob("*.rule") if path not in inputs]
        found = map(records.read, media.glob("*.json") if present else ())
        known = {digest for record in found for digest in record.get("rules", {}).values()}
        self._own = {path for path in present if _digest(path.read_bytes()) in known}

    def are_current(self, config: Config) -> bool:
        return all(self._holds(name, data) for name, data in needed_by(config).items())

    def copy_for(self, config: Config) -> dict[str, str]:
        """Gives their digests."""
        for name, data in needed_by(config).items():
            path = self._media / name
            if _digest(data) != _digest(self._wanted[name]):
                raise RenderError(f"another source has a different {name}; rename one of them")
            if self._holds(name, data):
                continue
            if path.exists() and path not in self._own:
                raise RenderError(f"{path} was not written by this gallery; move it")
            write_whole(path, data)
        return {name: _digest(data) for name, data in needed_by(config).items()}

    def _holds(self, name: str, data: bytes) -> bool:
        path = self._media / name
        return path.is_file() and _digest(path.read_bytes()) == _digest(data)

    def orphans(self) -> list[Path]:
        return sorted(path for path in self._own if path.name not in self._wanted)


def _digest(data: bytes) -> str:
    return records.digest_of(data, ".rule")
