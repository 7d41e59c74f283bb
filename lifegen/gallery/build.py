"""Building a gallery's media, and keeping its folder in step with its sources.

It replaces or removes a file only if it can show that it wrote it, and never if it is a source.
"""

import json
import re
import struct
from collections.abc import Collection, Mapping, Sequence
from contextlib import closing
from pathlib import Path

from lifegen.base.errors import RenderError
from lifegen.base.files import reporting_write_errors, write_whole
from lifegen.base.formats import FORMATS
from lifegen.batch import runs
from lifegen.batch.jobs import Job, Outcome
from lifegen.batch.pool import Pool
from lifegen.batch.runs import Options, Report, Reports
from lifegen.batch.sources import Source, inputs_of, key_of, url_safe
from lifegen.config.export import write_standalone
from lifegen.config.loaded import builder_of, is_opaque, origin_of, with_default_size
from lifegen.config.schema.model import Config
from lifegen.config.schema.output import Target
from lifegen.gallery import pages, records
from lifegen.gallery.records import Record
from lifegen.gallery.rule_files import RuleFiles
from lifegen.pipeline.fingerprint import stamp_for, stamp_of, without_version

MEDIA = "media"
DEFAULT_SIZE = (480, 360)  # the shape of a card
_LONGEST_INLINE_PATTERN = 20_000
# Windows takes these for devices, whatever suffixes follow. Python 3.13 has `ntpath.isreserved`.
_DEVICE_NAME = re.compile(r"(?i)^(con|prn|aux|nul|(?:com|lpt)[0-9¹²³])(?=\.|$)")


def is_output(folder: Path, path: Path) -> bool:
    """Whether this is the gallery's folder, or a file that it wrote."""
    if path.is_dir():
        return path.resolve() == folder.resolve()
    if path.name in pages.NAMES:
        return path.resolve().parent == folder.resolve()
    is_in_media = path.resolve().parent == (folder / MEDIA).resolve()
    # A file that is damaged or edited is no longer the gallery's own, but nor is it a new source.
    record = records.read(path.with_suffix(".json")) if is_in_media else {}
    return is_in_media and (records.is_own(path) or path.suffix in record.get("digests", ()))


class Gallery:
    def __init__(
        self,
        folder: Path,
        sources: Sequence[Source],
        options: Options,
        earlier_names: Mapping[str, str],
    ) -> None:
        """`earlier_names` is what `index.read_names` found in this folder."""
        self._folder = folder
        self._sources = sources
        self._options = options
        self._earlier_names = earlier_names
        self._inputs = inputs_of(sources)
        self._reports: dict[str, Report] = {}
        self._records: dict[str, Record] = {}
        pages.check_ownership(folder, self._inputs)
        self._rule_files = RuleFiles(folder / MEDIA, sources, self._inputs)

    def _name(self, source: Source) -> str:
        """Return the stem of an item's files. A device's name gets a `_`, as in `con_`."""
        name = url_safe(source.stem)
        if self._options.check and self._earlier_names.get(key_of(source.label)) == name:
            return name  # Release 1.1.0 added no `_`, and an upgrade must not fail a check.
        return _DEVICE_NAME.sub(r"\1_", name)

    def _path(self, source: Source, suffix: str) -> Path:
        return self._folder / MEDIA / f"{self._name(source)}.{suffix}"

    def _config_to_show(self, source: Source) -> Config:
        """Return the config at a card's size, and held at one generation if it is a still."""
        assert source.config
        config = source.still or source.config
        if source.still and self._options.check:
            record = records.read(self._path(source, "json"))
            if records.is_outdated(record):  # Release 1.1.0 animated it, which must pass a check.
                config = source.config
        return with_default_size(config, DEFAULT_SIZE)

    def render(self, pool: Pool) -> Reports:
        """Bring every item's files up to date."""
        jobs = []
        for source in self._sources:
            if not source.config:
                yield self._noted(runs.failure(source, source.error))
                continue
            config = self._config_to_show(source)
            if job := self._job_for(source, config):
                jobs.append((source, job))
            else:
                targets = self._targets(source, config)
                yield self._noted(runs.unchanged(source, config, targets, self._options))
        with closing(runs.run(jobs, self._options, pool, self._collect)) as reports:
            yield from map(self._noted, reports)

    def _noted(self, report: Report) -> Report:
        self._reports[report.source.stem] = report
        return report

    def _targets(self, source: Source, config: Config) -> list[Target]:
        formats = ["png", "gif", "mp4" if is_opaque(config) else "webm"]
        return [
            Target(self._path(source, name), FORMATS[name], is_poster=name == "png")
            for name in formats
        ]

    def _job_for(self, source: Source, config: Config) -> Job | None:
        targets = self._targets(source, config)
        stale = runs.stale_among(config, targets, self._options)
        record = records.read(self._path(source, "json"))
        is_described = self._is_stamped(record, config) and self._has_texts(source, record)
        if stale or not (is_described and self._rule_files.are_current(config)):
            video = [] if self._options.check else targets[-1:]  # The record tells of its frames.
            return Job(config, list(dict.fromkeys([*stale, *video])), wants_summary=True)
        self._records[source.stem] = record
        return None

    def _is_stamped(self, record: Record, config: Config) -> bool:
        found, wanted = record.get("stamp", ""), _stamp(config)
        if self._options.check:
            return without_version(found) == without_version(wanted)
        return found == wanted and not records.is_outdated(record)

    def _has_texts(self, source: Source, record: Record) -> bool:
        paths = [self._path(source, record["suffix"]), self._path(source, "yaml")]
        return all(records.is_unchanged(path, record) for path in paths)

    def _collect(self, source: Source, made: dict[Target, Target], outcome: Outcome) -> list[Path]:
        """Write an item's files, once it is known that none is in the way. The record is last."""
        config = self._config_to_show(source)
        files = {
            target.path: made.get(target, target).path.read_bytes()
            for target in self._targets(source, config)
        }
        record = self._describe(source, config, outcome.summary, files)
        record["rules"] = self._rule_files.copy_for(config)
        files[self._path(source, "json")] = records.sealed(record)
        changed = [path for path, data in files.items() if self._must_write(path, data)]
        spare = self._own_files(self._path(source, "json"), but=files)
        for path in changed:
            write_whole(path, files[path])
        _remove(spare)
        self._records[source.stem] = record
        return changed

    def _describe(
        self, source: Source, config: Config, summary: Record, files: dict[Path, bytes]
    ) -> Record:
        """Add the pattern and the config to an item's media, and give the record of them all."""
        stamp = _stamp(config)
        pattern = summary["pattern"]
        pattern_path = self._path(source, summary["suffix"])
        inline = pattern if len(pattern) <= _LONGEST_INLINE_PATTERN else None
        settings = write_standalone(config, inline or pattern_path.name)
        first, _, rest = pattern.partition("\n")
        files[pattern_path] = f"{first}\n#C {stamp}\n{rest}".encode()
        files[self._path(source, "yaml")] = f"{settings}# {stamp}\n".encode()
        width, height = struct.unpack_from(">16x2I", files[self._path(source, "png")])
        digests = {path.suffix: records.digest_of(files[path], path.suffix) for path in files}
        texts = {"pattern": inline, "config": settings}
        picture = {"width": width, "height": height}
        item = {"format": records.FORMAT, "is_still": bool(source.still), "tags": list(config.tags)}
        return {"stamp": stamp, **item, **summary, **texts, **picture, "digests": digests}

    def _must_write(self, path: Path, data: bytes) -> bool:
        """Whether a file differs from this. It is an error if replacing it would lose anything."""
        with reporting_write_errors(path):
            old = path.read_bytes() if path.is_file() else None
        if old == data:
            return self._options.force and path not in self._inputs
        if path in self._inputs:
            raise RenderError(f"{path} is a source; move it, or choose another folder")
        was_cut_short = data.startswith(old or b"")
        if not (was_cut_short or records.is_own(path)):
            raise RenderError(
                f"{path} was not written by this gallery, or has been changed since; "
                "move it, or choose another folder"
            )
        return True

    def publish(self, title: str) -> list[Path]:
        """Write the pages and remove orphans. In a check, give what that would change instead."""
        entries = [self._entry(source) for source in self._sources]
        if self._options.check:
            return pages.stale_among(self._folder, entries, title) + self._orphans(entries)
        texts = pages.texts_of(self._folder, entries, title)
        for path, text in texts.items():
            pages.write(path, text)
        _remove(self._orphans(entries))
        return list(texts)

    def _entry(self, source: Source) -> pages.Entry:
        report = self._reports[source.stem]
        if report.status == "failed":
            name, record = self._find_earlier_record(source)
        else:
            name, record = self._name(source), self._records.get(source.stem, {})
        files = _list_files(name, record) if record else {}
        return pages.Entry(source, report.status, report.outcome.error, record or None, files)

    def _find_earlier_record(self, source: Source) -> tuple[str, Record]:
        """Return the stem and the record that a failed item had when it was last rendered."""
        name = self._name(source)
        earlier = self._earlier_names.get(key_of(source.label), name)
        # An item's stem changes when another source with the same stem comes or goes.
        if earlier != name and earlier.casefold() not in self._current_names():
            name = earlier
        return name, records.read(self._folder / MEDIA / f"{name}.json")

    def _current_names(self) -> set[str]:
        return {self._name(source).casefold() for source in self._sources}

    def _orphans(self, entries: Sequence[pages.Entry]) -> list[Path]:
        """The files of items that have no source any more. A failed item keeps its files."""
        failed = [entry.source for entry in entries if entry.has_failed]
        kept = {self._find_earlier_record(source)[0].casefold() for source in failed}
        current = self._current_names() | kept
        orphans = [] if failed else self._rule_files.orphans()
        for record in sorted((self._folder / MEDIA).glob("*.json")):
            if record.stem.casefold() not in current:
                orphans += self._own_files(record)
        return orphans

    def _own_files(self, record: Path, but: Collection[Path] = ()) -> list[Path]:
        paths = (record.with_suffix(f".{suffix}") for suffix in (*records.SUFFIXES, "json"))
        others = (path for path in paths if path not in but and path not in self._inputs)
        return [path for path in others if records.is_own(path)]


def _list_files(name: str, record: Record) -> dict[str, str]:
    """Return an item's files by suffix, as paths relative to the gallery."""
    files = {suffix[1:]: f"{MEDIA}/{name}{suffix}" for suffix in record["digests"]}
    if rule_file := next(iter(record.get("rules", ())), None):
        files["rule"] = f"{MEDIA}/{rule_file}"
    return files


def _remove(paths: Sequence[Path]) -> None:
    for path in paths:
        with reporting_write_errors(path):
            path.unlink()


def _stamp(config: Config) -> str:
    builder = builder_of(config)
    typed = origin_of(config).tree.without("colony"), origin_of(config).themed_style
    picture = without_version(stamp_for(config, Target(Path(), FORMATS["mp4"])))
    told = config.name, config.description, builder.metadata
    return stamp_of(picture, told, json.dumps(typed, default=str))
