"""Writes settings as YAML that `parse.py` reads back to the same values. `export.py` uses it."""

from collections.abc import Mapping
from typing import Any

import yaml

from lifegen.config.yaml.parse import NULL_SPELLINGS


def dump_yaml(tree: Mapping[str, Any]) -> str:
    return yaml.dump(tree, Dumper=_Dumper, allow_unicode=True, sort_keys=False, width=100)


class _Dumper(yaml.SafeDumper):
    """Writes scalars as they were typed, and a list on one line unless it holds a mapping.

    PyYAML would quote a text such as `12` or `no`, to keep it a string. That is needless here, as
    lifegen reads a scalar according to its key and not according to its look.
    """

    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_data(self, data: Any) -> yaml.Node:
        if isinstance(data, Mapping):
            return self.represent_mapping("tag:yaml.org,2002:map", data, flow_style=False)
        if isinstance(data, list | tuple):
            is_flat = not any(isinstance(item, Mapping) for item in data)
            return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=is_flat)
        if not isinstance(data, str):
            return super().represent_data(data)
        # PyYAML leaves out the quotes if a scalar has the tag that it would be given without them.
        implicit = (data not in NULL_SPELLINGS, False)
        tag = self.resolve(yaml.ScalarNode, data, implicit)  # type: ignore[no-untyped-call]
        text = data.encode(errors="replace").decode()  # A shell can pass bytes that are no text.
        return yaml.ScalarNode(tag, text, style="|" if "\n" in data else None)
