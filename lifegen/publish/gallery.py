"""Building a gallery's media, and keeping its folder in step with its sources.

Each item has a record, `media/<name>.json`, written after its other files. It holds the facts, so
an unchanged item needs no work, and it marks those files as the gallery's own to remove.
"""

import json
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from lifegen.config.model import Config, assembly_of, origin_of, with_default_size
from lifegen.config.output import Target
from lifegen.config.writing import standalone
from lifegen.errors import LifegenError
from lifegen.files import write_whole, writing
from lifegen.fingerprint import MARK, bears, stamp_of
from lifegen.publish import batch, site
from lifegen.publish.batch import Options, Report, Reports
from lifegen.publish.jobs import Job
from lifegen.publish.sources import Source, url_safe

MEDIA = "media"
DEFAULT_SIZE = (480, 360)  # the shape of a card
_SUFFIXES = ("png", "gif", "mp4", "rle", "mc", "yaml")
_LONGEST_INLINE_PATTERN = 20_000
_SEED = 12  # cells

Record = dict[str, Any]


class Gallery:
    def __init__(self, folder: Path, sources: Sequence[Source], options: Options) -> None:
        self._folder, self._sources, self._options = folder, sources, options
        self._reports: dict[str, Report] = {}
        self._records: dict[str, Record] = {}
        site.check_ownership(folder)

    def _path(self, source: Source, suffix: str) -> Path:
        return self._folder / MEDIA / f"{url_safe(source.stem)}.{suffix}"

    def render(self) -> Reports:
        """Bring every item's files up to date."""
        jobs = []
        for source in self._sources:
            if not source.config:
                yield self._noted(batch.failure(source, source.error))
            elif job := self._job_for(source, with_default_size(source.config, DEFAULT_SIZE)):
                jobs.append((source, job))
            else:
                yield self._noted(Report(source, "unchanged"))
        jobs.sort(key=lambda pair: _urgency(pair[1].config), reverse=True)
        with closing(batch.run(jobs, self._options)) as reports:
            for report in reports:
                try:
                    recorded = self._recorded(report) if report.status == "rendered" else report
                except LifegenError as error:
                    recorded = batch.failure(report.source, error)
                yield self._noted(recorded)

    def _noted(self, report: Report) -> Report:
        self._reports[report.source.stem] = report
        return report

    def _targets(self, source: Source, config: Config) -> list[Target]:
        formats = ["png", "gif", "mp4"] if config.style.is_opaque else ["png", "gif"]
        return [Target(self._path(source, name), name, is_poster=name == "png") for name in formats]

    def _job_for(self, source: Source, config: Config) -> Job | None:
        stale = batch.stale_among(config, self._targets(source, config), self._options.force)
        record, stamp = _read_record(self._path(source, "json")), _stamp(config)
        texts = [self._path(source, s) for s in (record.get("suffix", "rle"), "yaml")]
        if stale or record.get("stamp") != stamp or not all(bears(path, stamp) for path in texts):
            return Job(config, stale, is_exhibit=True)
        self._records[source.stem] = record
        return None

    def _recorded(self, report: Report) -> Report:
        """Write the pattern, the config and the record that go with newly rendered media."""
        source, exhibit = report.source, dict(report.outcome.exhibit)
        assert source.config
        config, pattern = with_default_size(source.config, DEFAULT_SIZE), exhibit.pop("pattern")
        stamp, pattern_path = _stamp(config), self._path(source, exhibit["suffix"])
        is_short = len(pattern) <= _LONGEST_INLINE_PATTERN
        settings = standalone(config, pattern if is_short else pattern_path.name)
        first, _, rest = pattern.partition("\n")
        write_whole(pattern_path, f"{first}\n#C {stamp}\n{rest}".encode())
        write_whole(self._path(source, "yaml"), f"{settings}# {stamp}\n".encode())
        width, height = site.picture_size(self._path(source, "png"))
        texts = {"pattern": pattern if is_short else None, "config": settings}
        record = {"stamp": stamp, **exhibit, **texts, "width": width, "height": height}
        write_whole(self._path(source, "json"), json.dumps(record).encode())
        self._records[source.stem] = record
        return replace(report, outcome=replace(report.outcome, exhibit={}))

    def publish(self) -> list[Path]:
        """Write the pages and remove orphans. In a check, give what that would change instead."""
        entries = [self._entry(source) for source in self._sources]
        pages = site.pages(self._folder, entries)
        if self._options.check:
            return [path for path, text in pages.items() if not site.is_current(path, text)] + [
                *self._orphans()
            ]
        for path, text in pages.items():
            site.write(path, text)
        for orphan in self._orphans():
            with writing(orphan):
                orphan.unlink()
        return list(pages)

    def _entry(self, source: Source) -> site.Entry:
        report, record = self._reports[source.stem], self._records.get(source.stem)
        files = self._files(source, record) if record and report.status != "failed" else {}
        return site.Entry(
            source, report.status, report.outcome.error, record if files else None, files
        )

    def _files(self, source: Source, record: Record) -> dict[str, str]:
        assert source.config
        suffixes = [target.format for target in self._targets(source, source.config)]
        paths = {
            suffix: self._path(source, suffix) for suffix in [*suffixes, record["suffix"], "yaml"]
        }
        return {suffix: f"{MEDIA}/{path.name}" for suffix, path in paths.items()}

    def _orphans(self) -> list[Path]:
        """Stamped files that belong to a record but to no source. A failed item keeps its files."""
        current = {url_safe(source.stem).casefold(): source for source in self._sources}
        orphans = []
        for path in sorted((self._folder / MEDIA).glob("*.json")):
            source = current.get(path.stem.casefold())
            record = self._records.get(source.stem) if source else None
            if (source and not record) or not (record or _read_record(path)):
                continue
            wanted = self._files(source, record) if source and record else {}
            spare = (path.with_suffix(f".{suffix}") for suffix in _SUFFIXES if suffix not in wanted)
            orphans += [file for file in spare if bears(file, MARK)] + [path] * (not source)
        return orphans


def _urgency(config: Config) -> tuple[bool, int]:
    """Long jobs go first, so that none is left running alone at the end.

    Those are the large patterns, and the tiny ones, which may be seeds that run for ages.
    """
    cells = assembly_of(config).weight
    return cells <= _SEED, cells


def _stamp(config: Config) -> str:
    assembly = assembly_of(config)
    typed = origin_of(config).tree.without("colony"), origin_of(config).themed_style
    told = config.name, config.description, assembly.credits
    return stamp_of(assembly.description, told, json.dumps(typed, default=str))


def _read_record(path: Path) -> Record:
    with suppress(OSError, ValueError):
        record = json.loads(path.read_bytes())
        is_ours = isinstance(record, dict) and str(record.get("stamp")).startswith(MARK)
        if is_ours and record.get("suffix") in _SUFFIXES:
            return dict(record)
    return {}
