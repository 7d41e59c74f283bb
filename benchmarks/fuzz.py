"""Fuzzes the pattern readers, the config loader, and rules and their files, guided by coverage.

Usage: python -m benchmarks.fuzz patterns|configs|rules [libFuzzer's options and seed folders]
Needs `pip install atheris`. Anything but a LifegenError is a fault.
"""

import sys
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["lifegen"]):
    from lifegen import LifegenError, parse_pattern
    from lifegen.config.load import loader, sources
    from lifegen.config.targets import targets_of
    from lifegen.patterns import macrocell, rle
    from lifegen.rules import files
    from lifegen.rules.rule import Rule


def fuzz_patterns(data: bytes) -> None:
    with suppress(LifegenError):
        colony = parse_pattern(data)
        if colony.population < 10_000:
            for format in (rle, macrocell):
                assert parse_pattern(format.write(colony)) == colony


def fuzz_configs(data: bytes) -> None:
    with suppress(LifegenError):
        snippet = sources.Snippet(data.decode(errors="replace"), "fuzz.yaml", Path("nowhere"), 1)
        config = loader.load(sources.parse_snippet(snippet))
        targets_of(config)
        builder = config.spec.builder
        if builder.estimated_population < 10_000 and all(
            part.advance < 50 for part in builder.parts
        ):
            assert config.colony.population >= 0


def fuzz_rules(data: bytes) -> None:
    with suppress(LifegenError):
        rule = Rule(data.decode(errors="replace"))
        assert Rule(str(rule)) == rule
    with suppress(LifegenError):
        files.read(data)


if __name__ == "__main__":
    target = {"patterns": fuzz_patterns, "configs": fuzz_configs, "rules": fuzz_rules}[
        sys.argv.pop(1)
    ]
    atheris.Setup(sys.argv, atheris.instrument_func(target))
    atheris.Fuzz()
