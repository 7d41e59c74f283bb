"""Copies Golly `.rule` files into a gallery's media folder, beside the patterns that need them.

`build.py` keeps one `RuleFiles` for a build.
"""

from collections.abc import Sequence
from pathlib import Path

from lifegen.base.errors import RenderError
from lifegen.base.writing import InputFiles, write_atomically
from lifegen.batch.sources import Source
from lifegen.config.model import Config
from lifegen.gallery import records


def _list_rule_files(config: Config) -> dict[str, bytes]:
    """Return the contents of a config's rule files, by file name. A built-in rule needs none."""
    panels = config.spec.panels
    rules = [panel.rule for panel in panels]
    rules += [panel.builder.rule for panel in panels if panel.builder]
    return {
        f"{rule.name}.rule": rule.file.data
        for rule in rules
        if rule and rule.file and rule.file.path
    }


def _find_own_copies(media: Path, inputs: InputFiles) -> set[Path]:
    """Return the rule files in the media folder that the gallery wrote.

    Items share them, so one is the gallery's own if any item's record has its digest.
    """
    present = [path for path in media.glob("*.rule") if path not in inputs]
    if not present:
        return set()
    recorded_digests: set[str] = set()
    for record_path in media.glob("*.json"):
        recorded_digests.update(records.read(record_path).get("rules", {}).values())
    return {path for path in present if _digest_of(path.read_bytes()) in recorded_digests}


class RuleFiles:
    """Keeps the rule files in a gallery's media folder in step with its sources."""

    def __init__(self, media: Path, sources: Sequence[Source], inputs: InputFiles) -> None:
        self._media = media
        self._wanted: dict[str, bytes] = {}  # If two sources use one name, the first has it.
        for source in sources:
            if source.config:
                self._wanted = _list_rule_files(source.config) | self._wanted
        self._own = _find_own_copies(media, inputs)

    def are_current(self, config: Config) -> bool:
        """Return whether the folder has an exact copy of each rule file that a config needs."""
        return all(self._has_copy(name, data) for name, data in _list_rule_files(config).items())

    def digests_of(self, config: Config) -> dict[str, str]:
        """Return the digests of the rule files that a config needs, by file name."""
        return {name: _digest_of(data) for name, data in _list_rule_files(config).items()}

    def copy_for(self, config: Config) -> None:
        """Copy the rule files that a config needs. If anything is in the way, copy none."""
        copies = {}
        for name, data in _list_rule_files(config).items():
            path = self._media / name
            if _digest_of(data) != _digest_of(self._wanted[name]):
                raise RenderError(f"another source has a different {name}; rename one of them")
            if self._has_copy(name, data):
                continue
            if path.exists() and path not in self._own:
                raise RenderError(f"{path} was not written by this gallery; move it")
            copies[path] = data
        for path, data in copies.items():
            write_atomically(path, data)

    def _has_copy(self, name: str, data: bytes) -> bool:
        path = self._media / name
        return path.is_file() and _digest_of(path.read_bytes()) == _digest_of(data)

    def find_orphans(self) -> list[Path]:
        """Return the copies that the gallery made, but that no source needs any more."""
        return sorted(path for path in self._own if path.name not in self._wanted)


def _digest_of(data: bytes) -> str:
    return records.digest_of(data, ".rule")
