"""Building a gallery's media, and keeping its folder in step with its sources.

It replaces or removes a file only if it can show that it wrote it, and never if it is a source.
"""

import json
import struct
from collections.abc import Collection, Sequence
from contextlib import closing
from pathlib import Path

from lifegen.base.errors import RenderError
from lifegen.base.files import write_whole, writing
from lifegen.batch import runs
from lifegen.batch.jobs import Job, Outcome
from lifegen.batch.pool import Pool
from lifegen.batch.runs import Options, Report, Reports
from lifegen.batch.sources import Source, inputs_of, url_safe
from lifegen.config.schema.model import Config, assembly_of, is_opaque, origin_of, with_default_size
from lifegen.config.schema.output import Target
from lifegen.config.writing import standalone
from lifegen.gallery import pages, records
from lifegen.gallery.records import Record
from lifegen.gallery.rule_files import RuleFiles
from lifegen.pipeline.fingerprint import stamp_for, stamp_of, without_version

MEDIA = "media"
DEFAULT_SIZE = (480, 360)  # the shape of a card
_LONGEST_INLINE_PATTERN = 20_000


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
    def __init__(self, folder: Path, sources: Sequence[Source], options: Options) -> None:
        self._folder = folder
        self._sources = sources
        self._options = options
        self._inputs = inputs_of(sources)
        self._reports: dict[str, Report] = {}
        self._records: dict[str, Record] = {}
        pages.check_ownership(folder, self._inputs)
        self._rule_files = RuleFiles(folder / MEDIA, sources, self._inputs)

    def _path(self, source: Source, suffix: str) -> Path:
        return self._folder / MEDIA / f"{url_safe(source.stem)}.{suffix}"

    def render(self, pool: Pool) -> Reports:
        """Bring every item's files up to date."""
        jobs = []
        for source in self._sources:
            if not source.config:
                yield self._noted(runs.failure(source, source.error))
                continue
            config = with_default_size(source.config, DEFAULT_SIZE)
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
        return [Target(self._path(source, name), name, is_poster=name == "png") for name in formats]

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
        return bool(found == wanted)

    def _has_texts(self, source: Source, record: Record) -> bool:
        paths = [self._path(source, record["suffix"]), self._path(source, "yaml")]
        return all(records.is_unchanged(path, record) for path in paths)

    def _collect(self, source: Source, made: dict[Target, Target], outcome: Outcome) -> list[Path]:
        """Write an item's files, once it is known that none is in the way. The record is last."""
        assert source.config
        config = with_default_size(source.config, DEFAULT_SIZE)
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
        settings = standalone(config, inline or pattern_path.name)
        first, _, rest = pattern.partition("\n")
        files[pattern_path] = f"{first}\n#C {stamp}\n{rest}".encode()
        files[self._path(source, "yaml")] = f"{settings}# {stamp}\n".encode()
        width, height = struct.unpack_from(">16x2I", files[self._path(source, "png")])
        digests = {path.suffix: records.digest_of(files[path], path.suffix) for path in files}
        texts = {"pattern": inline, "config": settings}
        picture = {"width": width, "height": height}
        return {"stamp": stamp, **summary, **texts, **picture, "digests": digests}

    def _must_write(self, path: Path, data: bytes) -> bool:
        """Whether a file differs from this. It is an error if replacing it would lose anything."""
        with writing(path):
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
            return pages.stale_among(self._folder, entries, title) + self._orphans()
        texts = pages.texts_of(self._folder, entries, title)
        for path, text in texts.items():
            pages.write(path, text)
        _remove(self._orphans())
        return list(texts)

    def _entry(self, source: Source) -> pages.Entry:
        report = self._reports[source.stem]
        record = self._records.get(source.stem)
        if not (source.config and record) or report.status == "failed":
            return pages.Entry(source, report.status, report.outcome.error, None, {})
        media = [target.format for target in self._targets(source, source.config)]
        suffixes = [*media, record["suffix"], "yaml"]
        files = {suffix: f"{MEDIA}/{self._path(source, suffix).name}" for suffix in suffixes}
        if rule_file := next(iter(record.get("rules", ())), None):
            files["rule"] = f"{MEDIA}/{rule_file}"
        return pages.Entry(source, report.status, report.outcome.error, record, files)

    def _orphans(self) -> list[Path]:
        """The files of items that have no source any more. A failed item keeps its files."""
        current = {url_safe(source.stem).casefold() for source in self._sources}
        has_failures = any(not source.config for source in self._sources)
        orphans = [] if has_failures else self._rule_files.orphans()
        for record in sorted((self._folder / MEDIA).glob("*.json")):
            if record.stem.casefold() not in current:
                orphans += self._own_files(record)
        return orphans

    def _own_files(self, record: Path, but: Collection[Path] = ()) -> list[Path]:
        paths = (record.with_suffix(f".{suffix}") for suffix in (*records.SUFFIXES, "json"))
        others = (path for path in paths if path not in but and path not in self._inputs)
        return [path for path in others if records.is_own(path)]


def _remove(paths: Sequence[Path]) -> None:
    for path in paths:
        with writing(path):
            path.unlink()


def _stamp(config: Config) -> str:
    assembly = assembly_of(config)
    typed = origin_of(config).tree.without("colony"), origin_of(config).themed_style
    picture = without_version(stamp_for(config, Target(Path(), "mp4")))
    told = config.name, config.description, assembly.credits
    return stamp_of(picture, told, json.dumps(typed, default=str))
