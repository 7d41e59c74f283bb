"""Names drafts, the temporary files that outputs are written to, and finds those left behind.

A draft is named `.lifegen-MACHINE-PID-RANDOM.part`, so its name says which process owns it.
`files.py` uses that to remove the drafts of a run that was killed.
"""

import os
import re
import socket
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path

# Drafts of lifegen 1.1 and earlier have only the random part.
_DRAFT = re.compile(r"\.lifegen-(?:(?P<machine>[0-9a-f]{8})-(?P<pid>\d{1,9})-)?[0-9a-f]{12}\.part")
_SECONDS_UNTIL_ABANDONED = 24 * 60 * 60


def make_draft_name() -> str:
    """Return an unused name for a draft that this process owns."""
    return f".lifegen-{_identify_machine()}-{os.getpid()}-{os.urandom(6).hex()}.part"


def find_abandoned_drafts(folder: Path) -> list[Path]:
    """Return the drafts in a folder that no running process owns."""
    drafts = []
    with suppress(OSError):  # A folder can allow writing without allowing a listing.
        drafts = [folder / name for name in os.listdir(folder) if _DRAFT.fullmatch(name)]  # noqa: PTH208
    return [draft for draft in drafts if _is_abandoned(draft)]


def _is_abandoned(draft: Path) -> bool:
    owner = _DRAFT.fullmatch(draft.name)
    if owner and owner["machine"] == _identify_machine():
        import psutil

        return not psutil.pid_exists(int(owner["pid"]))
    # The owner may be running on another machine that shares the folder, so only age can tell.
    try:
        return time.time() - draft.lstat().st_mtime > _SECONDS_UNTIL_ABANDONED
    except OSError:
        return False


def _identify_machine() -> str:
    """Return a tag that is the same for processes that can see each other's process ids."""
    identity = [socket.gethostname(), sys.platform]
    with suppress(OSError):  # A Linux container can have its host's name, but has its own ids.
        identity.append(str(Path("/proc/self/ns/pid").readlink()))
    return f"{zlib.crc32(ascii(identity).encode()):08x}"
